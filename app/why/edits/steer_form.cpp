#include "why/edits/steer_form.h"

#include "why/edits/edit_look.h"
#include "widgets/figures.h"
#include "widgets/sketch_parts.h"
#include "widgets/vector_strip.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include <algorithm>

namespace lamella {
namespace {

constexpr std::size_t steeredTokenCount = 12;
const std::string steeringTopic = "edits: steering";

QLineEdit* newSteeringText(const QString& name, const QString& caption, const QString& example) {
    auto* field = new QLineEdit(example);
    field->setObjectName(name);
    field->setAccessibleName(caption);
    field->setTextMargins(6, 0, 6, 0);
    field->setCursorPosition(0);
    return field;
}

void drawSteeredTokens(Sketch& sketch, QRectF area, const QString& title,
                       const std::vector<Candidate>& tokens, const QColor& color,
                       const Tokenizer& tokenizer) {
    sketch.text(takeTop(area, 18, 2), title, color, textFont(11, QFont::DemiBold));
    const TableRows rows = tableRowsIn(area, tokens.size());
    for (const Candidate& token : std::span(tokens).first(rows.count)) {
        QRectF row = takeTop(area, std::min(rows.height, 22.0));
        sketch.text(takeRight(row, 42, 4), percentText(token.probability), theme().quiet, figureFont(11),
                    Qt::AlignRight);
        sketch.word(row, tokenLabel(tokenizer, token.id), theme().text, textFont(12));
    }
}

} // namespace

SteerForm::SteerForm(Workbench& bench)
    : EditForm(bench),
      towards_(newSteeringText("steerTowards", tr("Towards"), "The ocean, ships, waves and sailors")),
      awayFrom_(newSteeringText("steerAwayFrom", tr("Away from"), "The thing, items, parts and people")),
      layer_(countBox("steeredLayer", tr("After layer"))),
      strength_(factorBox("steerStrength", tr("Strength"))), steer_(new QPushButton(tr("Steer"))) {
    strength_->setValue(1);
    steer_->setObjectName("steer");
    steer_->setMinimumWidth(84);
    auto* row = new QHBoxLayout;
    row->addWidget(captioned(layer_), 1);
    row->addWidget(captioned(strength_), 1);
    row->addWidget(steer_, 0, Qt::AlignBottom);
    column().addWidget(captioned(towards_));
    column().addWidget(captioned(awayFrom_));
    column().addLayout(row);
    picture_ = addPicture("steering", tr("The direction"),
                          [this](Sketch& sketch, QRectF area) { draw(sketch, area); });

    const auto apply = [this] { edits().apply(typed()); };
    const auto adjust = [this, apply] {
        if (!isRefreshing() && active()) {
            apply();
        }
    };
    connect(steer_, &QAbstractButton::clicked, this, [this, apply] {
        const auto edit = active();
        edit ? edits().remove(*edit) : apply();
    });
    // Opening the model again cancels a reading, and may change its arithmetic.
    connect(&bench.engine, &Engine::opened, this, [this] {
        read_.reset();
        readDirection();
    });
    connect(layer_, &QSpinBox::valueChanged, this, adjust);
    connect(strength_, &QDoubleSpinBox::valueChanged, this, adjust);
    for (QLineEdit* field : {towards_, awayFrom_}) {
        connect(field, &QLineEdit::returnPressed, this, apply);
        connect(field, &QLineEdit::textEdited, this, [this] { refresh(); });
    }
}

void SteerForm::showEvent(QShowEvent* /*event*/) {
    readDirection();
}

void SteerForm::showEdits() {
    const auto layers = static_cast<int>(model()->spec.layers);
    layer_->setMaximum(layers - 1);
    if (std::exchange(knownModel_, model()) != model()) {
        layer_->setValue(layers / 2);
        read_.reset();
        reading_.reset();
    }
    const ModelEdits earlier = std::exchange(known_, edits().list());
    for (const ModelEdit& edit : known_) {
        if (edit.kind == EditKind::Steering && std::ranges::count(earlier, edit) == 0 &&
            !edit.hasTargetOf(typed())) {
            towards_->setText(QString::fromStdString(edit.towards));
            awayFrom_->setText(QString::fromStdString(edit.awayFrom));
        }
    }
    if (const auto edit = active()) {
        layer_->setValue(static_cast<int>(edit->layer));
        strength_->setValue(edit->factor);
    }
    steer_->setText(active() ? tr("Remove") : tr("Steer"));
    steer_->setProperty("primary", !active());
    readDirection();
}

ModelEdit SteerForm::typed() const {
    return steeringEdit(layer_->value(), towards_->text().toStdString(), awayFrom_->text().toStdString(),
                        static_cast<float>(strength_->value()));
}

std::optional<ModelEdit> SteerForm::active() const {
    const ModelEdit edit = asEdited(typed(), edits().list());
    return edit.isNeutral() ? std::nullopt : std::optional(edit);
}

void SteerForm::readDirection() {
    const std::optional<ModelEdit> edit = isVisible() ? active() : std::nullopt;
    if (std::exchange(read_, edit) == edit) {
        return;
    }
    reading_.reset();
    picture_->invalidate();
    if (!edit) {
        bench().engine.cancel(steeringTopic);
        return;
    }
    const auto work = [edit](JobContext& job) {
        return readSteering(job.session, *edit, steeredTokenCount, job.progress);
    };
    bench().engine.compute(steeringTopic, JobPace::Long, bench().conversation.transcript(), this, work,
                           [this](const std::shared_ptr<const SteeringReading>& reading) {
                               reading_ = reading;
                               picture_->invalidate();
                           });
}

void SteerForm::draw(Sketch& sketch, QRectF area) const {
    area.adjust(0, 4, 0, 0);
    const QRectF formula = takeTop(area, 40, gridUnit);
    sketch.fill(formula, theme().card, 8);
    drawFormula(sketch, formula.adjusted(12, 0, -12, 0),
                "h ← h + s · " + inked("(h̄<sub>towards</sub> − h̄<sub>away</sub>)", editColor()));
    if (!reading_ || !active()) {
        takeSentences(sketch, area,
                      tr("The model reads both texts. The difference of their mean residuals is a direction, "
                         "which is then added to every token of the chat."));
        takeSentences(sketch, area,
                      tr("Texts that differ in one thing work best, at a middle layer. Too much strength "
                         "turns the reply into noise, and a negative one steers the other way."));
        return;
    }
    takeHeading(sketch, area, tr("What is added"),
                tr("%1 of the residual’s length").arg(percentText(reading_->shareOfResidual)));
    drawStrip(sketch, takeTop(area, 18, 12), {.name = tr("Added"), .values = reading_->added});
    takeHeading(sketch, area, tr("Tried on “%1”").arg(QString::fromStdString(std::string(steeringTrial))));
    drawSteeredTokens(sketch, takeLeft(area, area.width() / 2 - 12, 24), tr("Without it"),
                      reading_->likeliest[0], theme().quiet, model()->tokenizer);
    drawSteeredTokens(sketch, area, tr("With it"), reading_->likeliest[1], editColor(), model()->tokenizer);
}

} // namespace lamella
