#pragma once

#include "chat/transcript_layout.h"

#include <QTextLayout>

#include <functional>
#include <vector>

class QPainter;

namespace lamella {

struct TokenBox {
    std::uint32_t token = 0;
    QRectF rect;
};

/// One line on screen, with a box for each of its tokens. The Text view shapes the line as a whole, so that
/// scripts which join or run from the right read as they should.
class ShapedLine {
public:
    ShapedLine(const TurnLayout& turn, std::size_t index, ChatView view);

    const std::vector<TokenBox>& boxes() const { return boxes_; }
    void draw(QPainter& painter, const std::function<QColor(const Cell&)>& inkOf) const;

private:
    void shapeText();
    void placeChips();
    void addBox(const Cell& cell, double left, double right);

    std::span<const Cell> cells_;
    QRectF rect_;
    ChatView view_;
    QTextLayout text_;
    /// Of each cell in `text_`, and then its end.
    std::vector<int> offsets_;
    std::vector<TokenBox> boxes_;
};

} // namespace lamella
