#include "chat/alternatives_card.h"

#include "analysis/prediction.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <QPainter>

#include <algorithm>

namespace lamella {
namespace {

constexpr int alternativeRows = 4;
constexpr int alternativeRowHeight = 20;

} // namespace

AlternativesCard::AlternativesCard(QWidget* parent) : QWidget(parent) {
    setObjectName("alternatives");
    setFixedHeight((alternativeRows + 2) * alternativeRowHeight + 20);
}

void AlternativesCard::setInspection(const Inspection& inspection) {
    const Tokenizer& tokenizer = inspection.model->tokenizer;
    const std::span<const float> logits = inspection.trace.at(Tap::Logits).values;
    std::vector<Candidate> candidates = likeliest(logits, alternativeRows);
    std::optional<TokenId> next;
    remark_ = tr("Nothing has come after it yet");
    if (const std::size_t after = inspection.trace.position + 1; after < inspection.tokens.size()) {
        next = inspection.tokens[after];
        if (std::ranges::find(candidates, *next, &Candidate::id) == candidates.end()) {
            candidates.back() = predictionOf(logits, next, true).token;
        }
        if (!inspection.wroteNext) {
            remark_ = tr("The highlighted token came next in the text");
        } else if (candidates.front().id == next) {
            remark_ = tr("It wrote the likeliest");
        } else {
            remark_ = tr("Sampling chose “%1” over a likelier token").arg(tokenLabel(tokenizer, *next));
        }
    }
    rows_.clear();
    QString spoken;
    for (const Candidate& candidate : candidates) {
        rows_.push_back({tokenLabel(tokenizer, candidate.id), candidate.probability, candidate.id == next});
        spoken += rows_.back().word + ' ' + percentText(candidate.probability) + ", ";
    }
    setAccessibleName(tr("After “%1”, the model weighed").arg(tokenLabel(tokenizer, inspection.trace.token)));
    setAccessibleDescription(spoken + remark_);
    update();
}

void AlternativesCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().line);
    painter.setBrush(theme().dark ? theme().window : theme().panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);

    QRectF line(14, 8, width() - 28, alternativeRowHeight);
    const auto drawQuiet = [&](const QString& text, int pixels) {
        painter.setFont(textFont(pixels));
        painter.setPen(theme().quiet);
        painter.drawText(line, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(text, Qt::ElideMiddle, qRound(line.width())));
    };
    drawQuiet(accessibleName(), 12);
    line.translate(0, 2);
    for (const Row& row : rows_) {
        line.translate(0, alternativeRowHeight);
        paintRow(painter, row, line, line.width() * 0.32);
    }
    line.translate(0, alternativeRowHeight + 3);
    drawQuiet(remark_, 11);
}

void AlternativesCard::paintRow(QPainter& painter, const Row& row, const QRectF& box,
                                double wordWidth) const {
    painter.setFont(textFont(13, row.cameNext ? QFont::DemiBold : QFont::Normal));
    painter.setPen(theme().text);
    painter.drawText(box, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(row.word, Qt::ElideRight, qRound(wordWidth) - 4));
    painter.setFont(figureFont());
    painter.setPen(row.cameNext ? theme().text : theme().quiet);
    painter.drawText(box, Qt::AlignVCenter | Qt::AlignRight, percentText(row.probability));

    const double longest = box.width() - wordWidth - 48;
    const double length = std::max(2.0, longest * row.probability / rows_.front().probability);
    painter.setPen(Qt::NoPen);
    painter.setBrush(row.cameNext ? theme().accent : theme().neutral);
    painter.drawRoundedRect(QRectF(box.left() + wordWidth, box.center().y() - 5, length, 10), 3, 3);
}

} // namespace lamella
