#include "lab/dpo_calculator.h"

#include "lab/decimal_slider.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>

namespace lamella {
namespace {

/// Finer towards 0, where a step changes the log the most.
std::vector<double> probabilityStops() {
    std::vector<double> stops;
    for (int thousandths = 1; thousandths < 1000; thousandths += thousandths < 10    ? 1
                                                                 : thousandths < 100 ? 2
                                                                 : thousandths < 300 ? 10
                                                                                     : 20) {
        stops.push_back(thousandths / 1000.0);
    }
    return stops;
}

} // namespace

DecimalSlider* betaSlider(const QString& name) {
    auto* slider =
        new DecimalSlider(name, QObject::tr("β, the margin’s scale"),
                          {0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25,
                           0.3,  0.4,   0.5,  0.6,  0.8,  1,    1.2,  1.5,  2,   2.5,  3,    4,   5},
                          largestBeta);
    slider->setToolTip(
        QObject::tr("With a high β a small step from the reference already lowers the loss, so "
                    "the policy stays close to it."));
    return slider;
}

DpoCalculator::DpoCalculator() {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    auto* about = new Label(tr("How likely is each whole answer, before training and after it? No model is "
                               "involved."),
                            Label::Role::Quiet);
    about->setWordWrap(true);
    column->addWidget(about);
    const auto addModel = [&](const QString& name, const QString& heading, DpoExample::Probabilities& model) {
        column->addSpacing(gridUnit);
        column->addWidget(new Label(heading, Label::Role::Heading));
        column->addWidget(
            addProbability(name + "Chosen", tr("Preferred answer"), model.chosen, model.rejected));
        column->addWidget(
            addProbability(name + "Rejected", tr("Rejected answer"), model.rejected, model.chosen));
    };
    addModel("reference", tr("Reference, before"), example_.reference);
    addModel("policy", tr("Policy, after"), example_.policy);

    DecimalSlider* beta = betaSlider("calculatorBeta");
    beta->onChange = [this](double number) {
        example_.beta = number;
        showExample();
    };
    sliders_.emplace_back(beta, &example_.beta);
    auto* again = new QPushButton(tr("Back to the example"));
    connect(again, &QAbstractButton::clicked, this, &DpoCalculator::reset);
    column->addSpacing(gridUnit);
    column->addWidget(beta);
    column->addStretch();
    column->addWidget(again, 0, Qt::AlignLeft);
    showExample();
}

void DpoCalculator::reset() {
    example_ = {};
    showExample();
}

DecimalSlider* DpoCalculator::addProbability(const QString& name, const QString& caption, double& own,
                                             double& other) {
    constexpr double likeliest = 0.999;
    auto* slider = new DecimalSlider(name, caption, probabilityStops(), likeliest);
    slider->onChange = [this, &own, &other](double number) {
        own = number;
        // Two answers of one model cannot have more than all of its probability.
        other = std::min(other, 1 - number);
        showExample();
    };
    sliders_.emplace_back(slider, &own);
    return slider;
}

void DpoCalculator::showExample() {
    for (const auto& [slider, number] : sliders_) {
        slider->setNumber(*number);
    }
    if (onChanged) {
        onChanged();
    }
}

} // namespace lamella
