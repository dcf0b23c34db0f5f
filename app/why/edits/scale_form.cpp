#include "why/edits/scale_form.h"

#include "analysis/statistics.h"
#include "why/edits/switchboard.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

#include <algorithm>

namespace lamella {
namespace {

constexpr int sliderStepsInOne = 10;

} // namespace

ScaleForm::ScaleForm(Workbench& bench)
    : EditForm(bench), kind_(new QComboBox), layer_(countBox("scaledLayer", tr("Layer"))),
      unit_(countBox("scaledUnit", tr("Number"))), slider_(new QSlider(Qt::Horizontal)),
      factor_(factorBox("scaleFactor", tr("Factor"))), switch_(new QPushButton(tr("Switch off"))),
      board_(new Switchboard(bench, this)) {
    addControls();
    slider_->setFocusPolicy(Qt::StrongFocus);
    Canvas* picture =
        addPicture("switchboard", tr("Every head, FFN and layer"),
                   [this](Sketch& sketch, QRectF area) { board_->draw(sketch, area, chosen()); });
    column().addWidget(&board_->strip());
    connect(board_, &Switchboard::changed, picture, &Canvas::invalidate);
    connect(board_, &Switchboard::clicked, this, [this](const ModelEdit& part) {
        choose(part);
        switch_->click();
    });
    connect(&bench.selection, &Selection::changed, this,
            [this, selection = &bench.selection, last = headEdit(0, 0)]() mutable {
                const ModelEdit now = headEdit(selection->layer(), selection->head());
                if (std::exchange(last, now) != now) {
                    choose(now);
                }
            });
}

void ScaleForm::addControls() {
    kind_->setObjectName("scaledKind");
    kind_->setAccessibleName(tr("Part"));
    kind_->addItems({tr("Head"), tr("Neuron"), tr("FFN"), tr("Whole layer")});
    slider_->setAccessibleName(tr("Factor"));
    slider_->setRange(-sliderStepsInOne, 3 * sliderStepsInOne);
    slider_->setTracking(false);
    switch_->setObjectName("switchPart");
    switch_->setMinimumWidth(switch_->sizeHint().width());
    auto* part = new QHBoxLayout;
    part->addWidget(captioned(kind_), 3);
    part->addWidget(captioned(layer_), 2);
    part->addWidget(captioned(unit_), 2);
    auto* amount = new QHBoxLayout;
    amount->addWidget(switch_);
    amount->addWidget(slider_, 3);
    amount->addWidget(factor_, 2);
    factor_->setPrefix("× ");
    factor_->setMinimumWidth(84);
    column().addLayout(part);
    column().addLayout(amount);

    connect(kind_, &QComboBox::activated, this, &ScaleForm::chooseKind);
    for (QSpinBox* box : {layer_, unit_}) {
        connect(box, &QSpinBox::valueChanged, this, [this] { isRefreshing() ? void() : refresh(); });
    }
    connect(switch_, &QAbstractButton::clicked, this, [this] { scaleBy(chosen().isNeutral() ? 0 : 1); });
    connect(factor_, &QDoubleSpinBox::valueChanged, this, &ScaleForm::scaleBy);
    connect(slider_, &QSlider::valueChanged, this,
            [this](int steps) { scaleBy(1.0 * steps / sliderStepsInOne); });
    connect(slider_, &QSlider::sliderMoved, this, [this](int steps) {
        const QSignalBlocker silence(factor_);
        factor_->setValue(1.0 * steps / sliderStepsInOne);
    });
}

void ScaleForm::showEdits() {
    const ModelSpec& spec = model()->spec;
    layer_->setMaximum(static_cast<int>(spec.layers) - 1);
    const ModelEdits earlier = std::exchange(known_, edits().list());
    for (const ModelEdit& edit : edits().list()) {
        if (edit.kind < EditKind::Steering && std::ranges::count(earlier, edit) == 0) {
            choose(edit);
        }
    }
    const ModelEdit part = chosen();
    unit_->setMaximum(static_cast<int>(part.kind == EditKind::Neuron ? spec.ffn : spec.heads) - 1);
    unit_->setEnabled(part.kind < EditKind::FeedForward);
    factor_->setValue(chosen().factor);
    slider_->setValue(qRound(chosen().factor * sliderStepsInOne));
    switch_->setText(chosen().isNeutral() ? tr("Switch off") : tr("Restore"));
}

ModelEdit ScaleForm::chosen() const {
    const auto kind = static_cast<EditKind>(kind_->currentIndex());
    return asEdited({.kind = kind,
                     .layer = static_cast<std::uint32_t>(layer_->value()),
                     .unit = static_cast<std::uint32_t>(kind < EditKind::FeedForward ? unit_->value() : 0)},
                    edits().list());
}

void ScaleForm::choose(const ModelEdit& part) {
    {
        const QSignalBlocker layerSilence(layer_);
        const QSignalBlocker unitSilence(unit_);
        kind_->setCurrentIndex(static_cast<int>(part.kind));
        layer_->setValue(static_cast<int>(part.layer));
        unit_->setMaximum(INT_MAX);
        unit_->setValue(static_cast<int>(part.unit));
    }
    if (!isRefreshing()) {
        refresh();
    }
}

void ScaleForm::chooseKind() {
    ModelEdit part = chosen();
    part.unit = bench().selection.head();
    if (const auto& inspection = bench().inspector.inspection();
        part.kind == EditKind::Neuron && inspection && inspection->model.get() == model()) {
        part.unit = strongest(inspection->trace.at(Tap::Activation, part.layer).values, 1).front();
    }
    choose(part);
}

void ScaleForm::scaleBy(double factor) {
    if (!isRefreshing()) {
        ModelEdit edit = chosen();
        edit.factor = static_cast<float>(factor);
        edits().apply(edit);
    }
}

} // namespace lamella
