#pragma once

#include "chat/cells.h"

#include <QRectF>

#include <span>
#include <vector>

namespace lamella {

/// One turn's card. Its lines are all of one height, so finding those on screen takes no search.
struct TurnLayout {
    Turn turn;
    std::vector<Cell> cells;
    /// The first cell of each line.
    std::vector<std::size_t> lineStarts;
    QRectF card;
    double lineHeight = 0;

    std::span<const Cell> line(std::size_t index) const;
    QRectF lineRect(std::size_t index) const;
    /// The nearest line, in a turn that has any.
    std::size_t lineAt(double y) const;
    std::size_t lineOf(std::uint32_t token) const;
    QRectF headingRect() const;
    QRectF copyRect() const;
};

/// Breaks a conversation into lines. After a change, only the turns that changed are cut again.
class TranscriptLayout {
public:
    void setTranscript(const SharedTranscript& transcript);
    void setView(ChatView view);
    void setWidth(double width);

    ChatView view() const { return view_; }
    double height() const { return turns_.empty() ? 0 : turns_.back().card.bottom(); }
    /// Those whose cards reach between the two heights.
    std::span<const TurnLayout> turnsBetween(double top, double bottom) const;
    const TurnLayout& turnOf(std::uint32_t token) const;

private:
    void cutFrom(std::size_t firstTurn);
    void placeFrom(std::size_t firstTurn);

    SharedTranscript transcript_;
    ChatView view_ = ChatView::Text;
    double width_ = 0;
    CellCutter cutter_;
    std::vector<TurnLayout> turns_;
};

} // namespace lamella
