#include "chat/sampling_editor.h"

#include "shell/theme.h"
#include "widgets/label.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPainter>
#include <QPushButton>
#include <QRandomGenerator>

namespace lamella {

SamplingEditor::SamplingEditor(QWidget* parent)
    : QFrame(parent, Qt::Popup), form_(new QFormLayout(this)),
      temperature_(add({"temperature", tr("Temperature"), 0, 100, 0.1, tr("Greedy")})),
      topK_(add({"topK", tr("Top-k"), 0, 1'000'000, 1, tr("Off")})),
      topP_(add({"topP", tr("Top-p"), 0.001, 1, 0.05, {}})),
      minP_(add({"minP", tr("Min-p"), 0, 1, 0.01, tr("Off")})),
      penalty_(add({"penalty", tr("Repetition penalty"), 0.01, 100, 0.05, {}})),
      seed_(add({"seed", tr("Seed"), -1, UINT32_MAX, 1, tr("Random")})) {
    form_->setContentsMargins(14, 12, 14, 12);
    form_->setHorizontalSpacing(3 * gridUnit);
    seed_->setValue(-1);
    auto* reset = new QPushButton(tr("Use the model's own"));
    form_->addRow(reset);
    connect(reset, &QPushButton::clicked, this, [this] { setSampling(modelSampling_); });
}

QDoubleSpinBox* SamplingEditor::add(const Field& field) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(field.name);
    box->setAccessibleName(field.caption);
    box->setDecimals(field.step < 1 ? 3 : 0);
    box->setRange(field.lowest, field.highest);
    box->setSingleStep(field.step);
    box->setSpecialValueText(field.lowestText);
    box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    box->setFont(figureFont());
    form_->addRow(new Label(field.caption), box);
    connect(box, &QDoubleSpinBox::valueChanged, this, &SamplingEditor::changed);
    return box;
}

void SamplingEditor::setModelSampling(const Sampling& sampling) {
    modelSampling_ = sampling;
    setSampling(sampling);
}

void SamplingEditor::setSampling(const Sampling& sampling) {
    temperature_->setValue(sampling.temperature);
    topK_->setValue(sampling.topK);
    topP_->setValue(sampling.topP);
    minP_->setValue(sampling.minP);
    penalty_->setValue(sampling.repetitionPenalty);
}

Sampling SamplingEditor::sampling() const {
    return {.repetitionPenalty = static_cast<float>(penalty_->value()),
            .temperature = static_cast<float>(temperature_->value()),
            .topK = static_cast<std::uint32_t>(topK_->value()),
            .topP = static_cast<float>(topP_->value()),
            .minP = static_cast<float>(minP_->value()),
            .seed = seed_->value() < 0 ? QRandomGenerator::global()->generate64()
                                       : static_cast<std::uint64_t>(seed_->value())};
}

QString SamplingEditor::summary() const {
    return temperature_->value() == 0 ? tr("Greedy") : tr("Temp. %1").arg(temperature_->value());
}

void SamplingEditor::showAbove(const QWidget& anchor) {
    resize(anchor.width(), sizeHint().height());
    move(anchor.mapToGlobal(QPoint(0, -height() - gridUnit)));
    show();
    temperature_->setFocus();
    temperature_->selectAll();
}

void SamplingEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(theme().line);
    painter.setBrush(theme().panel);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

} // namespace lamella
