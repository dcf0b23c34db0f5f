#include "chat/alternatives_card.h"

#include "chat/turn_painter.h"
#include "shell/theme.h"
#include "widgets/elided_text.h"
#include "widgets/figures.h"
#include "widgets/key_cursor.h"
#include "widgets/token_text.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace lamella {
namespace {

constexpr int alternativeRowHeight = 20;
constexpr int alternativeRemarkHeight = 17;

} // namespace

AlternativesCard::AlternativesCard(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    cursor_ = new KeyCursor(*this, [this] {
        std::vector<Sketch::Spot> parts;
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const Candidate candidate = rows_[row].candidate;
            Hint hint{rowRect(row).adjusted(-4, 1, 4, -1),
                      rows_[row].word + ' ' + percentText(candidate.probability)};
            if (rowAt(hint.box.center())) {
                hint.text += '\n' + tr("Branch to id %1").arg(candidate.id);
                hint.click = [this, candidate] {
                    emit chosen(std::uint32_t{content_.position}, candidate.id);
                };
            }
            parts.push_back({hint.box, [hint](QPointF) { return hint; }});
        }
        return parts;
    });
}

void AlternativesCard::setContent(const Content& content, const Tokenizer& tokenizer) {
    content_ = content;
    std::vector<Candidate>& candidates = content_.likeliest;
    if (content.actual && !candidates.empty() &&
        std::ranges::find(candidates, content.actual->id, &Candidate::id) == candidates.end()) {
        candidates.back() = *content.actual;
    }
    rows_.clear();
    QString spoken;
    for (const Candidate& candidate : candidates) {
        rows_.push_back({candidate, tokenLabel(tokenizer, candidate.id),
                         content.actual && candidate.id == content.actual->id});
        spoken += rows_.back().word + ' ' + percentText(candidate.probability) + ", ";
    }
    hovered_.reset();
    cursor_->refresh();
    setAccessibleName((content.heading + ' ' +
                       (content.read.isEmpty() ? QString() : tr("Reading %1 it predicted").arg(content.read)))
                          .trimmed());
    setAccessibleDescription(spoken + content.remarks.join(' '));
    setFixedHeight(qRound(rowRect(rows_.size()).top()) +
                   static_cast<int>(content.remarks.size()) * alternativeRemarkHeight + 10);
    update();
}

QRectF AlternativesCard::rowRect(std::size_t row) const {
    const int above = (content_.heading.isEmpty() ? 0 : 22) + (content_.read.isEmpty() ? 0 : 24);
    return {14, 8 + above + static_cast<double>(row) * alternativeRowHeight, width() - 28.0,
            alternativeRowHeight};
}

void AlternativesCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(content_.heading.isEmpty() ? theme().line : theme().neutral);
    painter.setBrush(theme().dark ? theme().window : theme().panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);

    drawElidedText(painter, {14, 8, width() - 28.0, alternativeRowHeight}, content_.heading,
                   textFont(12, QFont::DemiBold), theme().text, Qt::ElideMiddle);
    if (!content_.read.isEmpty()) {
        paintReading(painter, rowRect(0).translated(0, -24));
    }
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        paintRow(painter, index);
    }
    QRectF line = rowRect(rows_.size()).translated(0, 3);
    line.setHeight(alternativeRemarkHeight);
    for (const QString& remark : content_.remarks) {
        drawElidedText(painter, line, remark, textFont(11), theme().quiet, Qt::ElideMiddle);
        line.translate(0, alternativeRemarkHeight);
    }
}

/// With the marks that the two tokens have in the conversation.
void AlternativesCard::paintReading(QPainter& painter, QRectF line) const {
    painter.setFont(textFont(12));
    const auto write = [&](const QString& text, const QColor& ink, double gap) {
        const QRectF box(line.left(), line.top(), painter.fontMetrics().horizontalAdvance(text),
                         line.height());
        painter.setPen(ink);
        painter.drawText(line, Qt::AlignVCenter, text);
        line.setLeft(box.right() + gap);
        return box;
    };
    const QString word =
        painter.fontMetrics().elidedText(content_.read, Qt::ElideMiddle, qRound(line.width()) - 140);
    write(tr("Reading"), theme().quiet, 9);
    const QRectF read = write(word, theme().text, 9);
    markAsRead(painter, read.adjusted(-4, 1, 4, -1));
    write(tr("it"), theme().quiet, 4);
    markAsPredicted(painter, write(tr("predicted"), theme().quiet, 0).adjusted(-2, 0, 1, -2));
}

void AlternativesCard::paintRow(QPainter& painter, std::size_t index) const {
    const Row& row = rows_[index];
    const QRectF box = rowRect(index);
    const double wordWidth = box.width() * 0.36;
    painter.setPen(Qt::NoPen);
    if (index == hovered_) {
        painter.setBrush(blend(theme().card, theme().text, 0.06));
        painter.drawRoundedRect(box.adjusted(-6, 0, 6, 0), 4, 4);
    }
    const double longest = box.width() - wordWidth - 52;
    const double length =
        std::max(2.0, longest * row.candidate.probability / rows_.front().candidate.probability);
    const QRectF bar(box.left() + wordWidth, box.center().y() - 5, length, 10);
    painter.setBrush(row.isActual ? theme().accent : theme().neutral);
    if (index != hovered_) {
        painter.drawRoundedRect(bar, 3, 3);
    }

    drawElidedText(painter, {box.topLeft(), QSizeF(wordWidth - 4, box.height())}, row.word,
                   textFont(13, row.isActual ? QFont::DemiBold : QFont::Normal), theme().text);
    if (index == hovered_) {
        painter.setFont(textFont(11));
        painter.drawText(box.adjusted(wordWidth, 0, 0, 0), Qt::AlignVCenter,
                         tr("Branch to id %1").arg(row.candidate.id));
    }
    painter.setFont(figureFont());
    painter.setPen(row.isActual ? theme().text : theme().quiet);
    painter.drawText(box, Qt::AlignVCenter | Qt::AlignRight, percentText(row.candidate.probability));
}

std::optional<std::size_t> AlternativesCard::rowAt(QPointF point) const {
    for (std::size_t index = 0; index < rows_.size() && content_.actual; ++index) {
        if (rowRect(index).contains(point) && !rows_[index].isActual) {
            return index;
        }
    }
    return std::nullopt;
}

void AlternativesCard::mouseMoveEvent(QMouseEvent* event) {
    if (const auto row = rowAt(event->position()); row != hovered_) {
        hovered_ = row;
        setCursor(row ? Qt::PointingHandCursor : Qt::ArrowCursor);
        update();
    }
}

void AlternativesCard::mousePressEvent(QMouseEvent* event) {
    if (const auto row = rowAt(event->position()); row && event->button() == Qt::LeftButton) {
        emit chosen(content_.position, TokenId{rows_[*row].candidate.id});
    }
}

void AlternativesCard::leaveEvent(QEvent* /*event*/) {
    hovered_.reset();
    update();
}

} // namespace lamella
