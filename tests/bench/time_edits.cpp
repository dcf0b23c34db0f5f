// Times each intervention on one model: lamella-time-edits MODEL [DEVICE [SECONDS]].
// A sweep is stopped after SECONDS, and the rest is projected from the share of its work that was done.

#include "analysis/ablation_sweep.h"
#include "analysis/benchmark.h"
#include "analysis/edit_effect.h"
#include "analysis/edits.h"
#include "analysis/patching.h"
#include "hub/hub.h"

#include <chrono>
#include <cstdio>
#include <numeric>

namespace lamella {
namespace {

constexpr std::uint32_t chatTokens = 64;

void printTime(std::string_view what, const std::function<void()>& work) {
    fmt::print("{:<44} {:>10.2f} s\n", what, millisecondsFor(work) / 1000);
}

void printSweepTime(std::string_view what, double longest,
                    const std::function<void(const Progress&)>& sweep) {
    const auto start = std::chrono::steady_clock::now();
    const auto seconds = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    double share = 1;
    try {
        sweep({.onAdvance = [&](std::uint64_t done, std::uint64_t total) {
            share = static_cast<double>(done) / static_cast<double>(total);
            if (seconds() > longest) {
                throw Cancelled();
            }
        }});
        fmt::print("{:<44} {:>10.2f} s\n", what, seconds());
    } catch (const Cancelled&) {
        fmt::print("{:<44} {:>10.2f} s, projected from {:.1f}%\n", what, seconds() / share, 100 * share);
    }
}

void timeEdits(Session& session, const Tokens& chat) {
    const std::uint32_t middle = session.model().spec.layers / 2;
    Sequence unedited;
    session.inspect(unedited, chat, chatTokens - 1);
    Sequence edited = editedSequence(session, {headEdit(middle, 0)});
    printTime("An edit, until the last of 64 tokens is open",
              [&] { session.inspect(edited, chat, chatTokens - 1); });
    printTime("Removing it", [&] { session.inspect(unedited, chat, chatTokens - 1); });
    printTime("Both replies, 4 tokens each", [&] {
        writeReplyPair(session, {unedited, edited}, chat, {.maxTokens = 4}, [](const ReplyPair&) {});
    });
    printTime("A steering direction",
              [&] { probesOf(session, {steeringEdit(middle, "The sea", "The hills", 1)}); });
}

void timeSweeps(Session& session, const Tokens& chat, double longest) {
    // The shape of the window's example: 14 tokens, of which the tenth differs.
    PatchTask task{.clean = Tokens(chat.begin(), chat.begin() + 14)};
    task.corrupt = task.clean;
    task.corrupt[9] = chat.back();
    Patcher patcher(session, task);
    for (const PatchPart part : {PatchPart::Residual, PatchPart::Heads}) {
        printSweepTime(fmt::format("Patching 14 tokens: {}", nameOf(part)), longest,
                       [&](const Progress& progress) {
                           patcher.sweep(
                               std::array{part}, [](const std::vector<PatchCell>&) {}, progress);
                       });
    }
    printSweepTime("Each part off, on 64 tokens", longest, [&](const Progress& progress) {
        sweepAblations(
            session, {}, chat, 0, [](const AblatedLayer&) {}, progress);
    });
}

} // namespace
} // namespace lamella

int main(int argc, char** argv) try {
    if (argc < 2) {
        throw lamella::Error("Usage: lamella-time-edits MODEL [DEVICE [SECONDS]]");
    }
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    lamella::Session session(lamella::Model::open(lamella::locateModel(argv[1])),
                             {.device = argc > 2 ? argv[2] : "auto", .context = 256});
    lamella::Tokens chat(lamella::chatTokens);
    std::iota(chat.begin(), chat.end(), 300);
    lamella::timeEdits(session, chat);
    lamella::timeSweeps(session, chat, argc > 3 ? std::stod(argv[3]) : 600);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
