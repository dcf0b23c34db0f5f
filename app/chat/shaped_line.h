#pragma once

#include "chat/paragraph.h"

#include <QGlyphRun>
#include <QTextLayout>

#include <climits>
#include <functional>
#include <vector>

class QPainter;

namespace lamella {

struct TokenBox {
    std::uint32_t token = 0;
    QRectF rect;
};

/// Before one character of a line's cell.
struct CellPlace {
    std::size_t cell = 0;
    int offset = 0;
};

/// One line on screen, with a box for each of its tokens. The Text view shapes the line as a whole, so that
/// scripts which join or run from the right read as they should.
class ShapedLine {
public:
    ShapedLine(const Paragraph& paragraph, std::size_t index, ChatView view);

    std::span<const Cell> cells() const { return cells_; }
    const std::vector<TokenBox>& boxes() const { return boxes_; }
    /// Of characters `[begin, end)` of a cell. A chip has no parts.
    QRectF rectOf(std::size_t cell, int begin = 0, int end = INT_MAX) const;
    CellPlace placeAt(double x) const;
    void draw(QPainter& painter, const std::function<QColor(const Cell&)>& inkOf) const;

private:
    void shapeText();
    void placeChips();
    void addBox(const Cell& cell, double left, double right);
    QRectF extentOf(const QList<QGlyphRun>& runs, int begin) const;

    std::span<const Cell> cells_;
    QRectF rect_;
    ChatView view_;
    QTextLayout text_;
    /// Of each cell in `text_`, and then its end.
    std::vector<int> offsets_;
    /// 1 where the space that the line was wrapped at is left out.
    int dropped_ = 0;
    std::vector<QList<QGlyphRun>> glyphs_;
    std::vector<QRectF> cellRects_;
    std::vector<TokenBox> boxes_;
};

} // namespace lamella
