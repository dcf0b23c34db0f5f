#include "lab/best_of_tool.h"

#include "lab/best_of_views.h"
#include "lab/scrolled_canvas.h"
#include "lab/second_model.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"

#include <QAction>
#include <QBoxLayout>
#include <QDeadlineTimer>
#include <QStackedWidget>

#include <utility>

namespace lamella {

BestOfTool::BestOfTool(Workbench& bench)
    : bench_(bench), form_(new BestOfForm(bench)), pages_(new QStackedWidget),
      export_(new ExportButton("best-of", *this, bench.reporter())),
      watch_(
          bench.opener, [this] { followModel(); }, [this] { runIfQuick(); }) {
    pages_->addWidget(labInvitation(
        "bestOfInvitation", tr("No answers yet"), tr("Sample several answers, and keep the best"),
        tr("The model reads the prompt once and writes all the answers side by side. Which of "
           "them is best depends on the judge: its own likelihood, a reward, or you.")));
    pages_->addWidget(layOutViews());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    column->addWidget(form_);
    column->addWidget(pages_, 1);
    addExports();

    connect(&form_->strip(), &JobStrip::runWanted, this, [this] {
        // With nothing changed, the same seed would only give the same answers.
        if (BestOfSettings settings = form_->settings(); state_ && settings == state_->settings()) {
            settings.seed += settings.count;
            form_->setSettings(settings);
        }
        run();
    });
    connect(&form_->strip(), &JobStrip::runningChanged, this,
            [this] { form_->strip().isRunning() ? redraw() : endWriting(); });
    connect(&form_->reference(), &SecondModel::changed, this, [this] {
        if (state_ && !state_->isWriting()) {
            form_->strip().cancel();
            state_->forgetReference();
            scoreReference();
        }
    });
    redraw();
}

QWidget* BestOfTool::exportButton() const {
    return export_;
}

QWidget* BestOfTool::layOutViews() {
    const auto view = [this](const QString& name, auto draw) {
        return new ScrolledCanvas(name, [this, draw](Sketch& sketch, QRectF area, ScrolledCanvas& canvas) {
            if (state_) {
                draw(sketch, area, *state_, canvas);
            }
        });
    };
    QWidget* cards =
        named(tr("The judges"),
              view("bestOfJudges", [this](Sketch& sketch, QRectF area, BestOfState& state, ScrolledCanvas&) {
                  const QString lacksReward = form_->strip().isRunning()            ? tr("Scoring…")
                                              : form_->reference().name().isEmpty() ? tr("Choose a reference")
                                                                                    : tr("Click to score");
                  drawJudgeCards(sketch, area, state, lacksReward, [this](Judge judge) { setJudge(judge); });
              }));
    cards->setFixedHeight(62);
    auto* left = new QVBoxLayout;
    left->addWidget(named(tr("The answers"), view("bestOfAnswers", drawAnswerList)), 70);
    left->addWidget(
        named(tr("The selected answer"),
              view("bestOfSelected",
                   [this](Sketch& sketch, QRectF area, BestOfState& state, ScrolledCanvas& canvas) {
                       drawSelectedAnswer(sketch, area, state, canvas, [this] { openInChat(); });
                   })),
        30);
    const auto chart = [&](const QString& name, void (*draw)(Sketch&, QRectF, BestOfState&)) {
        return view(name, [draw](Sketch& sketch, QRectF area, BestOfState& state, ScrolledCanvas&) {
            draw(sketch, area, state);
        });
    };
    auto* right = new QVBoxLayout;
    right->addWidget(named(tr("Places by judge"), chart("bestOfPlaces", drawPlacesByJudge)), 56);
    right->addWidget(named(tr("Score by length"), chart("bestOfLengths", drawScoreByLength)), 44);
    auto* row = new QHBoxLayout;
    row->addLayout(left, 60);
    row->addLayout(right, 40);
    auto* views = new QWidget;
    auto* column = new QVBoxLayout(views);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    column->addWidget(cards);
    column->addLayout(row, 1);
    return views;
}

void BestOfTool::addExports() {
    export_->addTable(tr("Answers and scores"), "best-of", [this] {
        const BestOfState& state = stillShown(state_);
        return answerTable(state.answers(), state.settings().seed, state.judging());
    });
    pairExport_ = export_->addFile(
        tr("Chosen and rejected pairs as JSON Lines"), "pairs.jsonl", [this](const QString& path) {
            return [path, pairs = stillShown(state_).pairs()] { savePairs(pairs, path.toStdString()); };
        });
}

void BestOfTool::prepare(const QString& reference, const std::optional<BestOfSettings>& settings) {
    watch_.whenReady([=, this] {
        if (!reference.isEmpty()) {
            form_->reference().setName(reference);
        }
        form_->setSettings(settings.value_or(bestOfExample(*bench_.opener.current()->model)));
        run();
    });
}

void BestOfTool::setJudge(Judge judge) {
    judge_ = judge;
    if (!state_) {
        return;
    }
    state_->setJudge(judge);
    scrollCanvasesToTop(*pages_);
    if (judge == Judge::Reward && state_->rankingOf(judge) == nullptr && !form_->strip().isRunning()) {
        form_->reference().name().isEmpty() ? form_->reference().click() : scoreReference();
    }
}

void BestOfTool::showEvent(QShowEvent* /*event*/) {
    runIfQuick();
}

void BestOfTool::followModel() {
    // Another device or context leaves the answers, and the picks among them, as good as they were.
    if (state_ && state_->model().folder != bench_.opener.current()->model->folder) {
        form_->strip().cancel();
        state_.reset();
    }
    form_->strip().showProblem({});
    form_->followModel();
    redraw();
}

void BestOfTool::runIfQuick() {
    const JobStrip& strip = form_->strip();
    if (isVisible() && !state_ && watch_.isReady() && form_->reference().isAtHand() && !strip.isRunning() &&
        strip.isQuick()) {
        run();
    }
}

void BestOfTool::run() {
    if (!form_->canRun()) {
        return;
    }
    JobStrip& strip = form_->strip();
    strip.cancel();
    try {
        replaced_ = std::exchange(
            state_, std::make_shared<BestOfState>(bench_.opener.current()->model, form_->settings(), judge_));
    } catch (const Error& error) {
        return strip.showProblem(QString::fromUtf8(error.what()));
    }
    state_->onChange = [this] { redraw(); };
    const auto send = strip.courier<SampledAnswers>(
        [this](const SampledAnswers& answers) { state_->showProgress(answers); });
    const auto write = [send, prompt = state_->prompt(), count = state_->settings().count,
                        options = state_->options()](JobContext& context) {
        Sequence sequence;
        QDeadlineTimer nextReport;
        SampledAnswers answers =
            sampleAnswers(context.session, sequence, prompt, count, options, context.progress,
                          [&](const SampledAnswers& sofar) {
                              if (nextReport.hasExpired()) {
                                  send(sofar);
                                  nextReport.setRemainingTime(std::chrono::milliseconds(100));
                              }
                              context.yield();
                          });
        // The strip ends its run, and so the writing, before it hands over a result.
        send(answers);
        return answers.size();
    };
    strip.run(tr("Writing"), bench_.conversation.transcript(), write,
              [this](const auto&) { scoreReference(); });
}

void BestOfTool::endWriting() {
    if (state_ && state_->isWriting()) {
        if (state_->answers().front().tokens.empty()) {
            state_ = replaced_;
        } else {
            state_->finishWriting();
        }
        replaced_.reset();
        scrollCanvasesToTop(*pages_);
    }
    if (state_ && state_->judge() != judge_) {
        state_->setJudge(judge_);
    }
    redraw();
}

void BestOfTool::scoreReference() {
    if (!state_ || form_->reference().name().isEmpty() || !bench_.conversation.transcript()) {
        return;
    }
    using Scores = BySide<std::vector<AnswerScore>>;
    const auto read = [prompt = state_->prompt(), answers = state_->answers()](ModelPair& pair,
                                                                               const Progress& progress) {
        Scores scores;
        for (const Side side : bothSides) {
            const ModelPair::Loaded loaded = pair.use(side, progress);
            const auto half = [&](std::uint64_t done, std::uint64_t total) {
                progress.report(side == Side::First ? done : total + done, 2 * total);
            };
            scores[side] =
                readAnswers(loaded.session, loaded.sequence, prompt, answers, {half, progress.stop});
        }
        return scores;
    };
    form_->reference().run(form_->strip(), tr("Scoring"), contextFor(state_->prompt(), state_->answers()),
                           read, [state = state_](const std::shared_ptr<const Scores>& scores) {
                               state->setReferenceScores(*scores);
                           });
}

void BestOfTool::openInChat() {
    bench_.conversation.startNew();
    bench_.conversation.addReply(state_->settings().prompt,
                                 QString::fromStdString(state_->answers()[state_->selected()].text));
}

void BestOfTool::redraw() {
    pages_->setCurrentIndex(state_ ? 1 : 0);
    export_->setEnabled(state_ && !state_->isWriting());
    const AnswerRanking* ranking = state_ ? state_->rankingOf(judge_) : nullptr;
    pairExport_->setEnabled(ranking != nullptr && !rejectedAnswers(state_->answers(), *ranking).empty());
    redrawCanvasesIn(*pages_);
    emit changed();
}

} // namespace lamella
