#include "chat/transcript_view.h"

#include "chat/token_places.h"
#include "shell/selection.h"
#include "shell/theme.h"

#include <QPainter>
#include <QResizeEvent>
#include <QScrollBar>
#include <QtMath>

#include <algorithm>

namespace lamella {

TranscriptView::TranscriptView(Selection& selection, QWidget* parent)
    : QAbstractScrollArea(parent), selection_(selection) {
    setObjectName("transcript");
    setAccessibleName(tr("Conversation"));
    setFrameShape(NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setViewportMargins(0, 0, 4, 0);
    verticalScrollBar()->setSingleStep(24);
    // Scrolling then moves pixels, and paints only the lines that come into view.
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    viewport()->setAutoFillBackground(false);
    viewport()->setMouseTracking(true);
    connect(&selection, &Selection::changed, this, &TranscriptView::followSelection);
    dragScroll_.setInterval(30);
    connect(&dragScroll_, &QTimer::timeout, this, [this] { dragTo(draggedTo_); });
}

void TranscriptView::setTranscript(const SharedTranscript& transcript) {
    const Transcript& former = layout_.transcript();
    const bool onlyGrows = isWriting_ && former.turns.size() == transcript->turns.size() &&
                           sharedLength(former.tokens, transcript->tokens) == former.tokens.size();
    const double changedFrom = layout_.setTranscript(transcript);
    if (!onlyGrows) {
        hoverAt(std::nullopt);
        selected_ = {};
    }
    fitScrollBar();
    if (onlyGrows && !layout_.turns().empty()) {
        viewport()->update(layout_.turns().back().headingRect().translated(-scrolled()).toAlignedRect());
        const int top = std::max(0, qFloor(changedFrom - scrolled().y()) - gridUnit);
        viewport()->update(viewport()->rect().adjusted(0, top, 0, 0) & viewport()->rect());
    } else {
        setAccessibleDescription(transcript->messages.empty()
                                     ? QString()
                                     : QString::fromStdString(transcript->messages.back().content));
        viewport()->update();
    }
}

void TranscriptView::setInspection(const std::shared_ptr<const Inspection>& inspection) {
    inspection_ = inspection;
    viewport()->update();
}

void TranscriptView::setReader(const ChatReader& reader) {
    reader_ = &reader;
    connect(&reader, &ChatReader::scored, viewport(), qOverload<>(&QWidget::update));
}

void TranscriptView::setView(ChatView view) {
    layout_.setView(view);
    selected_ = {};
    fitScrollBar();
    revealed_.reset();
    followSelection();
}

void TranscriptView::setTint(TintKind kind, bool hidesSink) {
    tintKind_ = kind;
    hidesSink_ = hidesSink;
    viewport()->update();
}

void TranscriptView::setWriting(bool isWriting) {
    isWriting_ = isWriting;
    if (const std::vector<Message>& messages = layout_.transcript().messages; !messages.empty()) {
        setAccessibleDescription(QString::fromStdString(messages.back().content));
    }
    viewport()->update();
}

void TranscriptView::reset() {
    layout_.foldAll();
    fitScrollBar();
    scrollToEnd();
    viewport()->update();
}

void TranscriptView::scrollToEnd() {
    verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
}

TokenTint TranscriptView::tint() const {
    TokenTint tint{
        .kind = tintKind_, .transcript = &layout_.transcript(), .reader = reader_, .hidesSink = hidesSink_};
    if (inspection_ && selection_.layer() < inspection_->model->spec.layers &&
        selection_.head() < inspection_->model->spec.heads) {
        tint.attention = inspection_->trace.at(Tap::Pattern, selection_.layer())
                             .row(selection_.head())
                             .first(inspection_->trace.position + 1);
    }
    if (hidesSink_ && tint.attention.size() > 1) {
        tint.fullWeight = std::ranges::max(tint.attention.subspan(1));
    }
    return tint;
}

QRectF TranscriptView::tokenRect(std::uint32_t token) const {
    const QRectF rect = rectOfToken(layout_, token);
    return rect.isNull() ? rect : rect.translated(-scrolled());
}

std::optional<std::uint32_t> TranscriptView::tokenAt(QPointF point) const {
    return tokenAtPoint(layout_, point + scrolled());
}

std::vector<TurnControl> TranscriptView::controls(std::size_t turn) const {
    std::vector<TurnControl> controls = controlsOf(layout_, layout_.turns().at(turn), !isWriting_);
    for (TurnControl& control : controls) {
        control.rect.translate(-scrolled());
    }
    return controls;
}

void TranscriptView::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(-scrolled());
    const TurnMarks marks{tint(), selection_.token(), hovered_, hoveredControl_, selected_, isWriting_};
    for (const QRect& part : event->region()) {
        const QRect visible = part.translated(scrolled().toPoint());
        painter.setClipRect(visible);
        painter.fillRect(visible, theme().panel);
        paintTurns(painter, layout_, marks, visible);
    }
}

void TranscriptView::resizeEvent(QResizeEvent* event) {
    const QRectF selected = revealed_ ? tokenRect(*revealed_) : QRectF();
    const bool wasShown = selected.intersects({{}, QSizeF(event->oldSize())});
    layout_.setWidth(viewport()->width());
    fitScrollBar();
    // The cards that a selection brings up take their room from this view.
    if (wasShown && !isWriting_) {
        revealed_.reset();
        followSelection();
    }
}

void TranscriptView::scrollContentsBy(int /*dx*/, int dy) {
    viewport()->scroll(0, dy);
    hoverAt(std::nullopt);
}

QPointF TranscriptView::scrolled() const {
    return {0, static_cast<double>(verticalScrollBar()->value())};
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
    // Each change lays the pane out again, so a chat that fills it sets no limit.
    setMaximumHeight(height < 4000 ? height : QWIDGETSIZE_MAX);
}

void TranscriptView::select(const TextSelection& selected) {
    selected_ = selected;
    viewport()->update();
}

} // namespace lamella
