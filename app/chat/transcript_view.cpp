#include "chat/transcript_view.h"

#include "shell/selection.h"
#include "widgets/figures.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QScrollBar>
#include <QToolTip>
#include <QtMath>

#include <algorithm>

namespace lamella {

TranscriptView::TranscriptView(Selection& selection, QWidget* parent)
    : QAbstractScrollArea(parent), selection_(selection) {
    setAccessibleName(tr("Conversation"));
    setFrameShape(NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setViewportMargins(0, 0, 4, 0);
    verticalScrollBar()->setSingleStep(24);
    viewport()->setAutoFillBackground(false);
    viewport()->setMouseTracking(true);
    connect(&selection, &Selection::changed, this, &TranscriptView::followSelection);
}

void TranscriptView::setTranscript(const SharedTranscript& transcript) {
    transcript_ = transcript;
    layout_.setTranscript(transcript);
    setAccessibleDescription(transcript->messages.empty()
                                 ? QString()
                                 : QString::fromStdString(transcript->messages.back().content));
    fitScrollBar();
}

void TranscriptView::setInspection(const std::shared_ptr<const Inspection>& inspection) {
    inspection_ = inspection;
    viewport()->update();
}

void TranscriptView::setView(ChatView view) {
    layout_.setView(view);
    fitScrollBar();
    revealed_.reset();
    followSelection();
}

void TranscriptView::setHidesSink(bool hides) {
    hidesSink_ = hides;
    viewport()->update();
}

void TranscriptView::scrollToEnd() {
    verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
}

QRectF TranscriptView::tokenRect(std::uint32_t token) const {
    if (!transcript_ || token >= transcript_->tokens.size()) {
        return {};
    }
    const TurnLayout& turn = layout_.turnOf(token);
    if (const auto heading = headingBox(turn, layout_.view()); heading && token <= heading->token) {
        return heading->rect.translated(-scrolled());
    }
    if (turn.cells.empty()) {
        return {};
    }
    const ShapedLine line(turn, turn.lineOf(token), layout_.view());
    const auto box = std::ranges::find(line.boxes(), token, &TokenBox::token);
    return box == line.boxes().end() ? QRectF() : box->rect.translated(-scrolled());
}

std::optional<std::uint32_t> TranscriptView::tokenAt(QPointF point) const {
    point += scrolled();
    for (const TurnLayout& turn : layout_.turnsBetween(point.y(), point.y())) {
        if (const auto heading = headingBox(turn, layout_.view()); heading && heading->rect.contains(point)) {
            return heading->token;
        }
        if (turn.cells.empty()) {
            continue;
        }
        const ShapedLine line(turn, turn.lineAt(point.y()), layout_.view());
        // Boxes overlap a little, and leave small gaps. The one that holds the point most deeply wins.
        const auto depth = [point](const TokenBox& box) {
            return std::min(point.x() - box.rect.left(), box.rect.right() - point.x());
        };
        const TokenBox box = std::ranges::max(line.boxes(), {}, depth);
        if (box.rect.adjusted(-2, -2, 2, 2).contains(point)) {
            return box.token;
        }
    }
    return std::nullopt;
}

void TranscriptView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(-scrolled());
    const QRectF visible(scrolled(), viewport()->size());
    const TokenMarks shown = marks();
    for (const TurnLayout& turn : layout_.turnsBetween(visible.top(), visible.bottom())) {
        paintTurn(painter, turn, layout_.view(), shown, visible);
    }
}

void TranscriptView::resizeEvent(QResizeEvent* event) {
    const QRectF selected = revealed_ ? tokenRect(*revealed_) : QRectF();
    const bool wasShown = selected.intersects({{}, QSizeF(event->oldSize())});
    layout_.setWidth(viewport()->width());
    fitScrollBar();
    // The cards that a selection brings up take their room from this view.
    if (wasShown) {
        revealed_.reset();
        followSelection();
    }
}

void TranscriptView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    if (const TurnLayout* turn = turnToCopyAt(event->position())) {
        QGuiApplication::clipboard()->setText(QString::fromStdString(transcript_->textOf(turn->turn)));
        QToolTip::showText(event->globalPosition().toPoint(), tr("Copied"), this);
    } else if (const auto token = tokenAt(event->position())) {
        emit tokenClicked(*token);
    }
}

void TranscriptView::mouseMoveEvent(QMouseEvent* event) {
    setHovered(tokenAt(event->position()));
    const bool isClickable = hovered_ || turnToCopyAt(event->position()) != nullptr;
    viewport()->setCursor(isClickable ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

bool TranscriptView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainTooltip(tooltipAt(help->pos())), this);
        return true;
    }
    if (event->type() == QEvent::Leave) {
        setHovered(std::nullopt);
    }
    return QAbstractScrollArea::viewportEvent(event);
}

QPointF TranscriptView::scrolled() const {
    return {0, static_cast<double>(verticalScrollBar()->value())};
}

TokenMarks TranscriptView::marks() const {
    TokenMarks marks{.read = selection_.token(), .hovered = hovered_, .hidesSink = hidesSink_};
    if (inspection_) {
        marks.attention = inspection_->trace.at(Tap::Pattern, selection_.layer())
                              .row(selection_.head())
                              .first(inspection_->trace.position + 1);
    }
    if (hidesSink_ && marks.attention.size() > 1) {
        marks.fullWeight = std::ranges::max(marks.attention.subspan(1));
    }
    return marks;
}

const TurnLayout* TranscriptView::turnToCopyAt(QPointF point) const {
    point += scrolled();
    for (const TurnLayout& turn : layout_.turnsBetween(point.y(), point.y())) {
        if (turn.copyRect().contains(point) && turn.turn.contentEnd > turn.turn.contentBegin) {
            return &turn;
        }
    }
    return nullptr;
}

QString TranscriptView::tooltipAt(QPointF point) const {
    const auto token = tokenAt(point);
    if (!token) {
        return turnToCopyAt(point) != nullptr ? tr("Copy this message") : QString();
    }
    const TokenId id = transcript_->tokens[*token];
    QString text =
        tr("Token %1 %2, id %3")
            .arg(countText(*token), quotedToken(transcript_->model->tokenizer, id), QString::number(id));
    if (const auto probability = transcript_->written[*token]) {
        text += tr("\nThe model gave it %1").arg(percentText(*probability));
    }
    if (const auto attention = marks().attention; *token < attention.size()) {
        text += tr("\nAttention %1").arg(attention[*token], 0, 'f', 3);
    }
    return text;
}

void TranscriptView::setHovered(std::optional<std::uint32_t> token) {
    if (token != hovered_) {
        hovered_ = token;
        viewport()->update();
    }
}

void TranscriptView::followSelection() {
    viewport()->update();
    if (selection_.token() == revealed_) {
        return;
    }
    revealed_ = selection_.token();
    const QRect box = revealed_ ? tokenRect(*revealed_).toRect() : QRect();
    if (!box.isNull() && (box.top() < 0 || box.bottom() > viewport()->height())) {
        verticalScrollBar()->setValue(verticalScrollBar()->value() + box.center().y() -
                                      viewport()->height() / 2);
    }
}

void TranscriptView::fitScrollBar() {
    QScrollBar& bar = *verticalScrollBar();
    const bool followsEnd = bar.value() == bar.maximum();
    const int height = qCeil(layout_.height());
    bar.setPageStep(viewport()->height());
    bar.setRange(0, std::max(0, height - viewport()->height()));
    if (followsEnd) {
        scrollToEnd();
    }
    setMaximumHeight(std::min(height, QWIDGETSIZE_MAX));
    viewport()->update();
}

} // namespace lamella
