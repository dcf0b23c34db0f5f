#pragma once

#include "chat/turn_painter.h"
#include "engine/replies.h"

#include <QAbstractScrollArea>
#include <QTimer>

namespace lamella {

class Selection;

/// The conversation, with every token open to a click. It grows with its content, up to the room it is given.
class TranscriptView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TranscriptView(Selection& selection, QWidget* parent = nullptr);

    void setTranscript(const SharedTranscript& transcript);
    void setInspection(const std::shared_ptr<const Inspection>& inspection);
    void setReader(const ChatReader& reader);
    void setView(ChatView view);
    void setTint(TintKind kind, bool hidesSink);
    void setWriting(bool isWriting);
    /// For another chat: at its end, with its thinking folded.
    void reset();
    void scrollToEnd();

    const TranscriptLayout& laidOut() const { return layout_; }
    TokenTint tint() const;
    QString selectedText() const { return selected_.text(layout_); }
    // In the viewport's coordinates.
    QRectF tokenRect(std::uint32_t token) const;
    std::optional<std::uint32_t> tokenAt(QPointF point) const;
    std::vector<TurnControl> controls(std::size_t turn) const;

    QSize minimumSizeHint() const override { return {}; }

signals:
    void tokenClicked(std::uint32_t token);
    /// The pointer has come onto a token, or has left it or been used for something else.
    void tokenHovered(std::optional<std::uint32_t> token);
    /// The view itself copies and folds. With no message, it is the system prompt's card.
    void acted(lamella::TurnAction action, std::optional<std::size_t> message);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

    // transcript_input.cpp
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    QPointF scrolled() const;
    void followSelection();
    void fitScrollBar();
    void select(const TextSelection& selected);

    // transcript_input.cpp
    std::optional<TurnControl> controlAt(QPointF point) const;
    void act(const TurnControl& control);
    void copy(const QString& text);
    void hoverAt(std::optional<QPointF> point);
    void dragTo(QPointF point);
    /// Into the layout: the card that holds the selected token, or else the last.
    std::size_t selectedTurn() const;
    void offerMenu(double y, QPoint place);
    void offerMenuOfSelected();

    Selection& selection_;
    const ChatReader* reader_ = nullptr;
    std::shared_ptr<const Inspection> inspection_;
    TranscriptLayout layout_;
    TintKind tintKind_ = TintKind::Attention;
    bool hidesSink_ = false;
    bool isWriting_ = false;
    std::optional<std::uint32_t> hovered_;
    std::optional<TurnControl> hoveredControl_;
    std::optional<std::uint32_t> revealed_;
    TextSelection selected_;
    /// Where the button went down, until the pointer has moved far enough to select text.
    std::optional<QPointF> pressedAt_;
    QPointF draggedTo_;
    QTimer dragScroll_;
};

} // namespace lamella
