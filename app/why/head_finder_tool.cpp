#include "why/head_finder_tool.h"

#include "analysis/why_tables.h"
#include "base/wording.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"

namespace lamella {

HeadFinderTool::HeadFinderTool(WhyState& state) : WhyTool(state, "heads", tr("Head finder")) {
    addStrip(tr("Find"));
    connect(&strip(), &JobStrip::runWanted, this, &HeadFinderTool::find);
    exportButton()->addTable(tr("Every head’s scores"), "heads", [this] {
        if (!scores()) {
            throw Error(Core::tr("The heads have not been scored yet."), Core::tr("Press Find first."));
        }
        return headScoreTable(*scores());
    });
}

std::shared_ptr<const HeadScores> HeadFinderTool::scores() const {
    return hasSubject() ? state().bench().headRoles.of(*state().open().model) : nullptr;
}

void HeadFinderTool::refresh() {
    const OpenModel& open = state().open();
    if (model_.lock() != open.model) {
        strip().cancel();
        model_ = open.model;
        trials_.clear();
        isComplete_ = tried_ = false;
    }
    strip().setRunnable(hasSubject() && !isComplete_);
    if (!hasSubject() || isComplete_) {
        strip().setSummary(hasSubject() ? tr("Scored on the model itself, without the chat’s edits")
                                        : QString());
        return;
    }
    const std::uint64_t passes = (scores() ? 0 : 1) + copyingTrialCount - trials_.size();
    strip().setSummary(scores() ? tr("Tests what the induction heads do")
                                : tr("Scores every head, then tests the induction heads"),
                       guessSeconds(open, {.readTokens = passes * repeatedRandomLength}));
    if (isVisible() && !tried_ && strip().isQuick()) {
        find();
    }
}

void HeadFinderTool::find() {
    tried_ = true;
    const std::shared_ptr<const Model> model = state().open().model;
    const auto sendScores = strip().courier<std::shared_ptr<const HeadScores>>(
        [this, model](const auto& found) { state().bench().headRoles.keep(model, found); });
    const auto sendTrial = strip().courier<Copying>([this](const Copying& trial) {
        trials_.push_back(trial);
        redraw();
    });
    const auto work = [sendScores, sendTrial, known = scores(), first = trials_.size()](JobContext& job) {
        const std::uint64_t passes = (known ? 0 : 1) + copyingTrialCount - first;
        std::uint64_t done = 0;
        const Progress cancellable{.stop = job.progress.stop};
        const auto advance = [&] {
            job.progress.report(++done, passes);
            job.yield();
        };
        std::shared_ptr<const HeadScores> found = known;
        if (!found) {
            found = std::make_shared<const HeadScores>(
                scoreHeads(job.session, repeatedRandomTokens(job.session.model()), {}, cancellable));
            sendScores(found);
            advance();
        }
        const std::vector<std::vector<Probe>> trials = copyingTrials(*found);
        for (std::size_t index = first; index < trials.size(); ++index) {
            sendTrial(copyingOf(job.session, found->tokens, trials[index], cancellable));
            advance();
        }
        return true;
    };
    strip().run(tr("Reading random tokens"), state().bench().conversation.transcript(), work,
                [this](const auto&) {
                    isComplete_ = true;
                    refresh();
                });
}

} // namespace lamella
