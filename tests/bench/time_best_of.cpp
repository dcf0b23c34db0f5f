// Times 8 answers of 128 tokens after a prompt of 32, against one such answer.
#include "analysis/best_of.h"
#include "base/timing.h"
#include "base/units.h"

#include <algorithm>
#include <numeric>

using namespace lamella;

namespace {

void timeBatch(const std::string& path, const std::string& device, std::uint64_t rounds) {
    const auto model = std::make_shared<Model>(*Model::open(path, {}, TokenizerNeed::Optional));
    // Every answer has to run to its full length.
    model->endTokens.clear();
    model->stopStrings.clear();
    Session session(model, {.device = device, .context = 512});
    Tokens prompt(32);
    std::iota(prompt.begin(), prompt.end(), 100);
    const auto timeOf = [&](std::uint32_t count, std::uint32_t length) {
        Sequence sequence;
        return secondsFor([&] { sampleAnswers(session, sequence, prompt, count, {.maxTokens = length}); });
    };
    timeOf(1, 2);
    timeOf(8, 2);
    std::vector<double> one;
    std::vector<double> eight;
    while (one.size() < rounds) {
        one.push_back(timeOf(1, 128));
        eight.push_back(timeOf(8, 128));
    }
    std::ranges::sort(one);
    std::ranges::sort(eight);
    fmt::print("One answer: {:.2f} s. Eight: {:.2f} s, or {:.2f} times as long. Medians of {}.\n",
               one[rounds / 2], eight[rounds / 2], eight[rounds / 2] / one[rounds / 2], rounds);
}

} // namespace

int main(int argc, char** argv) {
    const std::uint64_t rounds = argc == 4 ? parseCount(argv[3]).value_or(0) : 0;
    if (rounds == 0) {
        fmt::print(stderr, "Usage: lamella-time-best-of MODEL_PATH DEVICE ROUNDS\n");
        return 2;
    }
    try {
        timeBatch(argv[1], argv[2], rounds);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
