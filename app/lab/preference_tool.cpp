#include "lab/preference_tool.h"

#include "lab/dpo_calculator.h"
#include "lab/dpo_views.h"
#include "lab/scrolled_canvas.h"
#include "lab/second_model.h"
#include "memory/captions.h"
#include "shell/text_button.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "widgets/card.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QScrollArea>
#include <QStackedWidget>

#include <algorithm>
#include <cmath>
#include <utility>

namespace lamella {
namespace {

/// Both answers' tints share it.
double largestLogRatio(const Preference& preference) {
    double largest = 0.01;
    for (const BySide<AnswerScore>* answer : {&preference.chosen, &preference.rejected}) {
        for (const double ratio : logRatiosOf(*answer)) {
            largest = std::max(largest, std::abs(ratio));
        }
    }
    return largest;
}

} // namespace

PreferenceTool::PreferenceTool(Workbench& bench)
    : bench_(bench), modes_(new QButtonGroup(this)), calculator_(new DpoCalculator),
      form_(new PreferenceForm(bench)), controls_(new QStackedWidget), views_(new QWidget),
      details_(new QStackedWidget), export_(new ExportButton("preference", *this, bench.reporter())),
      watch_(
          bench.opener, [this] { followModel(); }, [this] { runIfQuick(false); }) {
    layOutViews();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(gridUnit);
    row->addWidget(layOutControls());
    row->addWidget(views_, 1);
    export_->addTable(tr("The sums and the loss"), "preference",
                      [this] { return tableOf(stillShown(terms())); });
    tokenExport_ = export_->addTable(tr("Each token"), "preference-tokens", [this] {
        const Preference& preference = stillShown(preference_);
        return tableOf(preference, policy_->tokenizer);
    });

    calculator_->onChanged = [this] { redraw(); };
    connect(modes_, &QButtonGroup::idClicked, this, [this] {
        redraw();
        runIfQuick(false);
    });
    connect(form_, &PreferenceForm::betaChanged, this, &PreferenceTool::redraw);
    connect(form_, &PreferenceForm::changed, this, [this](bool isComplete) {
        preference_.reset();
        form_->strip().cancel();
        form_->strip().showProblem({});
        redraw();
        if (isComplete) {
            runIfQuick(true);
        }
    });
    connect(&form_->strip(), &JobStrip::runWanted, this, &PreferenceTool::run);
    setMode(Mode::Calculator);
}

QWidget* PreferenceTool::exportButton() const {
    return export_;
}

QWidget* PreferenceTool::layOutControls() {
    auto* tabs = new QHBoxLayout;
    tabs->setSpacing(4);
    for (const QString& caption : {tr("Calculator"), tr("On your models")}) {
        auto* tab = new TextButton(caption, 13);
        tab->setIsTab(true);
        tab->setCheckable(true);
        tab->setFixedHeight(30);
        modes_->addButton(tab, tabs->count());
        tabs->addWidget(tab);
    }
    tabs->addStretch();
    for (QWidget* form : std::initializer_list<QWidget*>{calculator_, form_}) {
        auto* scroller = new QScrollArea;
        scroller->setWidget(form);
        makeBare(*scroller);
        controls_->addWidget(scroller);
    }
    auto* card = new Card;
    card->setFixedWidth(288);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(14, 6, 14, 12);
    column->setSpacing(12);
    column->addLayout(tabs);
    column->addWidget(controls_, 1);
    return card;
}

void PreferenceTool::layOutViews() {
    overview_ = named(tr("The loss and its terms"),
                      new Canvas("preferenceOverview", [this](Sketch& sketch, QRectF area) {
                          if (const auto shown = terms()) {
                              drawDpoOverview(sketch, area, *shown,
                                              mode() == Mode::Calculator ? AnswerUnit::Probability
                                                                         : AnswerUnit::LogProbability);
                          }
                      }));
    const auto answerView = [this](const QString& name, const QString& title,
                                   BySide<AnswerScore> Preference::*answer) {
        return named(title,
                     new ScrolledCanvas(name, [=, this](Sketch& sketch, QRectF area, ScrolledCanvas& canvas) {
                         if (preference_) {
                             drawAnswerTokens(sketch, area, title, (*preference_).*answer, policy_->tokenizer,
                                              largestLogRatio(*preference_), canvas);
                         }
                     }));
    };
    auto* answers = new QWidget;
    auto* row = new QHBoxLayout(answers);
    row->setContentsMargins({});
    row->setSpacing(gridUnit);
    row->addWidget(answerView("preferenceChosenTokens", tr("Preferred answer"), &Preference::chosen));
    row->addWidget(answerView("preferenceRejectedTokens", tr("Rejected answer"), &Preference::rejected));
    details_->addWidget(
        named(tr("The working"), new Canvas("preferenceWorking", [this](Sketch& sketch, QRectF area) {
                  drawDpoWorking(sketch, area, calculator_->example().terms());
              })));
    details_->addWidget(answers);
    details_->addWidget(labInvitation(
        "preferenceInvitation", tr("No scores yet"), tr("Which answer has the policy moved towards?"),
        tr("The open model is the policy. Choose the model that it was tuned from as the "
           "reference, and both will score each token of the two answers.")));
    auto* column = new QVBoxLayout(views_);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    column->addWidget(overview_, 46);
    column->addWidget(details_, 54);
}

PreferenceTool::Mode PreferenceTool::mode() const {
    return static_cast<Mode>(modes_->checkedId());
}

void PreferenceTool::setMode(Mode mode) {
    modes_->button(static_cast<int>(mode))->setChecked(true);
    redraw();
}

std::optional<DpoTerms> PreferenceTool::terms() const {
    if (mode() == Mode::Calculator) {
        return calculator_->example().terms();
    }
    return preference_ ? std::optional(preference_->terms(form_->beta())) : std::nullopt;
}

void PreferenceTool::showCalculator() {
    watch_.dropWaiting();
    calculator_->reset();
    setMode(Mode::Calculator);
}

void PreferenceTool::prepare(const QString& reference, const PreferenceTexts& texts) {
    preference_.reset();
    setMode(Mode::Models);
    watch_.whenReady([=, this] {
        if (!reference.isEmpty()) {
            form_->reference().setName(reference);
        }
        form_->setTexts(texts);
        run();
    });
}

void PreferenceTool::showEvent(QShowEvent* /*event*/) {
    runIfQuick(false);
}

void PreferenceTool::followModel() {
    preference_.reset();
    policy_.reset();
    form_->strip().showProblem({});
    form_->followModel();
    redraw();
}

void PreferenceTool::runIfQuick(bool isAsked) {
    // Unasked, a model is not scored against itself: that can only give ln 2.
    const SecondModel& reference = form_->reference();
    const bool mayStart = isAsked || (reference.isAtHand() && !reference.name().isEmpty());
    if (mode() == Mode::Models && isVisible() && !preference_ && mayStart && !form_->strip().isRunning() &&
        form_->strip().isQuick()) {
        run();
    }
}

void PreferenceTool::run() {
    if (!form_->canRun()) {
        return;
    }
    try {
        const PreferenceInput input = form_->input();
        form_->reference().run(
            form_->strip(), tr("Scoring"), input.length(),
            [input](ModelPair& pair, const Progress& progress) {
                return scorePreference(pair, input, progress);
            },
            [this,
             policy = bench_.opener.current()->model](const std::shared_ptr<const Preference>& preference) {
                policy_ = policy;
                preference_ = preference;
                scrollCanvasesToTop(*views_);
                redraw();
            });
    } catch (const Error& error) {
        form_->strip().showProblem(QString::fromUtf8(error.what()));
    }
}

void PreferenceTool::redraw() {
    const bool usesModels = mode() == Mode::Models;
    const bool isEmpty = usesModels && !preference_;
    controls_->setCurrentIndex(usesModels ? 1 : 0);
    details_->setCurrentIndex(isEmpty ? 2 : usesModels ? 1 : 0);
    overview_->setVisible(!isEmpty);
    export_->setEnabled(!isEmpty);
    tokenExport_->setEnabled(usesModels);
    redrawCanvasesIn(*views_);
    emit changed();
}

} // namespace lamella
