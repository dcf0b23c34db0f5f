#include "lab/pair_job.h"

#include "hub/hub.h"
#include "shell/workbench.h"
#include "tools/job_strip.h"

#include <atomic>
#include <future>

namespace lamella {
namespace {

/// A download can take minutes, and the chat goes on meanwhile.
std::shared_ptr<const Model> openBesideChat(const QString& name, const JobContext& context,
                                            const std::function<void(bool)>& sendIsDownloading) {
    std::atomic_flag hasDownloaded;
    const auto advance = [&](std::uint64_t done, std::uint64_t total) {
        if (!hasDownloaded.test_and_set()) {
            sendIsDownloading(true);
        }
        context.progress.report(done, total);
    };
    auto opening = std::async(std::launch::async, [&] {
        return Model::open(
            locateModel(name.toStdString(), ModelFiles::All, {advance, context.progress.stop}));
    });
    while (opening.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        context.yield();
    }
    if (hasDownloaded.test()) {
        sendIsDownloading(false);
    }
    return opening.get();
}

} // namespace

void startOnPair(Workbench& bench, JobStrip& strip, const QString& title, const PairChoice& choice,
                 std::size_t tokens, const PairWork& work) {
    const auto deliver = [](const std::shared_ptr<const PairDelivery>& delivery) { (*delivery)(); };
    const auto runInTurn = [=, &strip](const BySide<ModelSetup>& setups) {
        const auto alone = [=](const Progress& progress) {
            ModelPair pair(setups, tokens, Loading::InTurn);
            pair.preload(progress);
            return work(pair, progress);
        };
        strip.runAlone(JobStrip::tr("%1, one model at a time").arg(title), alone, deliver);
    };
    const auto sendIsDownloading = strip.courier<bool>([&strip, title, name = choice.secondName](bool is) {
        strip.leaveUntimed();
        strip.setTitle(is ? JobStrip::tr("Downloading %1").arg(name) : title);
    });
    const auto beside = [=](JobContext& context) -> PairDelivery {
        BySide<ModelSetup> setups = choice.setups;
        if (!choice.secondName.isEmpty()) {
            setups.second.model = openBesideChat(choice.secondName, context, sendIsDownloading);
        }
        if (choice.takesChatEdits) {
            setups.first.edits = context.sequence.edits();
        }
        // What cannot work at all is refused here, while the chat still has its Session.
        ModelPair pair(setups, tokens, Loading::Together, &context.session);
        if (loadingFor(setups, tokens, context.sequence.size()) == Loading::InTurn) {
            return [runInTurn, setups] { runInTurn(setups); };
        }
        pair.onPause = context.yield;
        pair.preload(context.progress);
        return work(pair, context.progress);
    };
    strip.run(title, bench.conversation.transcript(), beside, deliver);
}

} // namespace lamella
