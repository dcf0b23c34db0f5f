#pragma once

#include "chat/cells.h"

#include <QRectF>

#include <span>

namespace lamella {

/// Lines of one height, so finding those on screen takes no search. The token views have one for each turn.
struct Paragraph {
    enum class Role : std::uint8_t { Body, Fold, Thought };

    Role role = Role::Body;
    TextBlock block;
    std::vector<Cell> cells;
    /// A fold's: the first token after the thinking, and whether the model is still at it.
    std::uint32_t answerToken = 0;
    bool isUnfinished = false;

    /// The first cell of each line.
    std::vector<std::size_t> lineStarts;
    /// With the padding of a code block or a table's cell.
    QRectF box;
    /// Where the first line is.
    QRectF firstLine;

    bool is(TextBlock::Kind kind) const { return block.kind == kind; }
    std::span<const Cell> line(std::size_t index) const;
    QRectF lineRect(std::size_t index) const;
    /// The nearest line, in a paragraph that has any.
    std::size_t lineAt(double y) const;
    std::size_t lineOfCell(std::size_t cell) const;
    /// How far lists and quotes move it to the right.
    double indent() const;

    /// At the top of `room`, whose height does not matter.
    void place(const QRectF& room, ChatView view);
};

inline constexpr double quoteIndent = 12;
/// Above a code block's lines, for its language and its copy button.
inline constexpr double codeHeading = 24;

} // namespace lamella
