#include "lab/compare_tool.h"

#include "base/wording.h"
#include "lab/compare_controls.h"
#include "lab/scrolled_canvas.h"
#include "lab/second_model.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"

#include <QGridLayout>
#include <QStackedWidget>

#include <utility>

namespace lamella {

CompareTool::CompareTool(Workbench& bench)
    : bench_(bench), controls_(new CompareControls(bench)), pages_(new QStackedWidget),
      export_(new ExportButton("compare", *pages_, bench.reporter())),
      watch_(
          bench.opener, [this] { followModel(); }, [this] { runIfQuick(false); }) {
    state_.select = [this](std::uint32_t position) { select(position); };
    state_.setRepliesOnly = [this](bool repliesOnly) { setRepliesOnly(repliesOnly); };
    state_.lookCloser = [this] { lookCloser(); };
    pages_->addWidget(
        labInvitation("compareInvitation", tr("No comparison yet"), tr("Two models read the same tokens"),
                      tr("Set a base model against its Instruct version, BF16 against Q4, or an f16 cache "
                         "against q8_0. Each token is tinted by how far their predictions lie apart, and a "
                         "click follows it through the layers of both.")));
    pages_->addWidget(layOutResults());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    column->addWidget(controls_);
    column->addWidget(pages_, 1);
    addExports();

    connect(&controls_->strip(), &JobStrip::runWanted, this, &CompareTool::run);
    connect(&controls_->strip(), &JobStrip::runningChanged, this, [this] {
        state_.isLooking = false;
        redraw();
    });
    connect(controls_, &CompareControls::changed, this, [this](bool byUser) {
        if (byUser) {
            forget();
        }
        isOutdated_ = true;
        runIfQuick(byUser);
    });
    redraw();
}

QWidget* CompareTool::exportButton() const {
    return export_;
}

QWidget* CompareTool::layOutResults() {
    auto* results = new QWidget;
    auto* grid = new QGridLayout(results);
    const auto plain = [this](const QString& name, auto draw) {
        return new Canvas(name, [this, draw](Sketch& sketch, QRectF area) {
            if (state_.result) {
                draw(sketch, area, state_);
            }
        });
    };
    const auto scrolled = [this](const QString& name, auto draw) {
        return new ScrolledCanvas(name, [this, draw](Sketch& sketch, QRectF area, ScrolledCanvas& canvas) {
            if (state_.result) {
                draw(sketch, area, state_, canvas);
            }
        });
    };
    QWidget* figures = named(tr("The comparison in figures"), plain("compareFigures", drawCompareFigures));
    figures->setFixedHeight(labFigureHeight);
    grid->setContentsMargins({});
    grid->setSpacing(gridUnit);
    grid->addWidget(figures, 0, 0, 1, 2);
    grid->addWidget(named(tr("The compared tokens"), scrolled("compareTokens", drawComparedText)), 1, 0);
    grid->addWidget(named(tr("What each model predicts"), plain("compareChoices", drawComparedChoices)), 1,
                    1);
    grid->addWidget(named(tr("The difference by layer"), plain("compareDrift", drawDrift)), 2, 0);
    grid->addWidget(named(tr("The two models’ settings"), scrolled("compareSettings", drawComparedSettings)),
                    2, 1);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 2);
    grid->setRowStretch(1, 49);
    grid->setRowStretch(2, 51);
    return results;
}

void CompareTool::addExports() {
    export_->addTable(tr("Each token"), "compare-tokens", [this] {
        const Comparison& comparison = stillShown(state_.result).comparison;
        return tableOf(comparison, state_.tokenizer());
    });
    driftExport_ = export_->addTable(tr("The drift"), "compare-drift",
                                     [this] { return tableOf(stillShown(stillShown(state_.look).drift)); });
    export_->addTable(tr("The configurations"), "compare-settings", [this] {
        const BySide<ModelSetup>& setups = stillShown(state_.result).setups;
        const Core::InEnglish english;
        return tableOf(settingsOf(setups));
    });
}

void CompareTool::prepare(const QString& secondModel, const QString& question) {
    watch_.whenReady([=, this] {
        forget();
        controls_->prepare(secondModel, question);
        run();
    });
}

void CompareTool::showEvent(QShowEvent* /*event*/) {
    runIfQuick(false);
}

void CompareTool::followModel() {
    forget();
    controls_->followModel();
    isOutdated_ = true;
}

void CompareTool::forget() {
    controls_->strip().cancel();
    controls_->strip().showProblem({});
    state_.result.reset();
    state_.look.reset();
    redraw();
}

void CompareTool::runIfQuick(bool isAsked) {
    const bool mayStart = isAsked || (controls_->second().isAtHand() && !bench_.conversation.isReplying());
    if (isOutdated_ && watch_.isReady() && isVisible() && mayStart && controls_->strip().isQuick()) {
        run();
    }
}

void CompareTool::run() {
    if (!controls_->canRun()) {
        return;
    }
    isOutdated_ = false;
    try {
        const ComparedText text = controls_->text();
        runOnPair(
            bench_, controls_->strip(), tr("Comparing"), controls_->choice(), text.tokens.size(),
            [text](ModelPair& pair, const Progress& progress) { return compareOn(pair, text, progress); },
            [this](const std::shared_ptr<const CompareResult>& result) { present(result); });
    } catch (const Error& error) {
        controls_->strip().showProblem(QString::fromUtf8(error.what()));
    }
}

void CompareTool::present(std::shared_ptr<const CompareResult> result) {
    state_.result = std::move(result);
    state_.look = {state_.result, &state_.result->firstLook};
    state_.position = state_.look->position;
    scrollCanvasesToTop(*pages_);
    setRepliesOnly(!state_.result->inReply.empty());
}

void CompareTool::setRepliesOnly(bool repliesOnly) {
    state_.repliesOnly = repliesOnly;
    state_.summary =
        summaryOf(state_.comparison(), repliesOnly ? state_.result->inReply : std::vector<bool>());
    state_.countedKl.clear();
    for (const ComparedPosition& at : state_.comparison().positions) {
        state_.countedKl.push_back(state_.counts(state_.countedKl.size()) ? at.kl : 0);
    }
    redraw();
}

void CompareTool::select(std::uint32_t position) {
    constexpr double patience = 3;
    if (std::exchange(state_.position, position) == position) {
        return;
    }
    state_.look.reset();
    const bool isFree = state_.isLooking || !controls_->strip().isRunning();
    if (state_.isLooking) {
        controls_->strip().cancel();
    }
    const double seconds = guessSeconds(
        *bench_.opener.current(), {.readTokens = position * 2ULL, .decodeSteps = closeLookTokens * 2ULL});
    if (isFree && state_.result->loading == Loading::Together && seconds < patience) {
        lookCloser();
    }
    redraw();
}

void CompareTool::lookCloser() {
    const std::shared_ptr<const CompareResult> result = state_.result;
    runOnPair(
        bench_, controls_->strip(), tr("Following the token"), {.setups = result->setups},
        state_.position + 1,
        [result, position = state_.position](ModelPair& pair, const Progress& progress) {
            return lookClosely(pair, result->comparison.tokens, position, progress);
        },
        [this](const std::shared_ptr<const CloseLook>& look) {
            state_.look = look;
            redraw();
        });
    controls_->strip().leaveUntimed();
    state_.isLooking = true;
    redraw();
}

void CompareTool::redraw() {
    pages_->setCurrentIndex(state_.result ? 1 : 0);
    export_->setEnabled(state_.result != nullptr);
    driftExport_->setEnabled(state_.look && state_.look->drift);
    redrawCanvasesIn(*pages_);
    emit changed();
}

} // namespace lamella
