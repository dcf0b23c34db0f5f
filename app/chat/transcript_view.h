#pragma once

#include "chat/turn_painter.h"
#include "engine/replies.h"

#include <QAbstractScrollArea>

namespace lamella {

class Selection;

/// The conversation, with every token open to a click. It grows with its content, up to the room it is given.
class TranscriptView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TranscriptView(Selection& selection, QWidget* parent = nullptr);

    void setTranscript(const SharedTranscript& transcript);
    void setInspection(const std::shared_ptr<const Inspection>& inspection);
    void setView(ChatView view);
    void setHidesSink(bool hides);
    void scrollToEnd();

    /// In the viewport's coordinates.
    QRectF tokenRect(std::uint32_t token) const;
    std::optional<std::uint32_t> tokenAt(QPointF point) const;

    QSize minimumSizeHint() const override { return {}; }

signals:
    void tokenClicked(std::uint32_t token);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    QPointF scrolled() const;
    TokenMarks marks() const;
    const TurnLayout* turnToCopyAt(QPointF point) const;
    QString tooltipAt(QPointF point) const;
    void setHovered(std::optional<std::uint32_t> token);
    void followSelection();
    void fitScrollBar();

    Selection& selection_;
    SharedTranscript transcript_;
    std::shared_ptr<const Inspection> inspection_;
    TranscriptLayout layout_;
    std::optional<std::uint32_t> hovered_;
    std::optional<std::uint32_t> revealed_;
    bool hidesSink_ = false;
};

} // namespace lamella
