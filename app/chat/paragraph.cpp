#include "chat/paragraph.h"

#include <algorithm>

namespace lamella {
namespace {

std::vector<std::size_t> breakLines(const std::vector<Cell>& cells, double width) {
    std::vector<std::size_t> starts;
    for (std::size_t start = 0; start < cells.size();) {
        starts.push_back(start);
        std::size_t end = start + 1;
        std::size_t wordStart = start;
        double used = cells[start].width;
        for (; end < cells.size() && !cells[end - 1].endsLine; ++end) {
            wordStart = cells[end].mayStartLine ? end : wordStart;
            used += cells[end].width;
            // A newline hangs in the padding, or a full line would be followed by an empty one.
            const bool isNewline = cells[end].endsLine && cells[end].text == " ";
            if (used > width && !isNewline) {
                end = wordStart > start ? wordStart : end;
                break;
            }
        }
        start = end;
    }
    return starts;
}

double lineHeightOf(const Paragraph& paragraph, ChatView view) {
    if (view != ChatView::Text) {
        return view == ChatView::Ids ? 37 : 26;
    }
    if (paragraph.is(TextBlock::Kind::Code) || paragraph.is(TextBlock::Kind::TableCell)) {
        return 20;
    }
    return paragraph.is(TextBlock::Kind::Heading) ? 26 : 23;
}

} // namespace

std::span<const Cell> Paragraph::line(std::size_t index) const {
    const std::size_t end = index + 1 < lineStarts.size() ? lineStarts[index + 1] : cells.size();
    return std::span(cells).subspan(lineStarts[index], end - lineStarts[index]);
}

QRectF Paragraph::lineRect(std::size_t index) const {
    return firstLine.translated(0, static_cast<double>(index) * firstLine.height());
}

std::size_t Paragraph::lineAt(double y) const {
    const double index = std::max(0.0, (y - firstLine.top()) / firstLine.height());
    return std::min(static_cast<std::size_t>(index), lineStarts.size() - 1);
}

std::size_t Paragraph::lineOfCell(std::size_t cell) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(lineStarts, cell) - lineStarts.begin()) - 1;
}

double Paragraph::indent() const {
    constexpr double listIndent = 22;
    constexpr double deepest = 110;
    return std::min(block.quotes * quoteIndent + block.lists * listIndent, deepest);
}

void Paragraph::place(const QRectF& room, ChatView view) {
    const double width = (room.width() - indent()) / block.columns;
    box = {room.left() + indent() + block.column * width, room.top(), width, 0};
    QMarginsF padding;
    if (is(TextBlock::Kind::Code)) {
        padding = {8, codeHeading, 8, 6};
    } else if (is(TextBlock::Kind::TableCell)) {
        padding = {5, 3, 5, 3};
    }
    const double lineWidth = std::max(1.0, width - padding.left() - padding.right());
    if (lineStarts.empty() || lineWidth != firstLine.width()) {
        lineStarts = breakLines(cells, lineWidth + (view == ChatView::Text ? 0 : 2 * chipSpacing));
    }
    firstLine = {box.left() + padding.left(), box.top() + padding.top(), lineWidth,
                 lineHeightOf(*this, view)};
    const auto lines = static_cast<double>(std::max<std::size_t>(lineStarts.size(), 1));
    box.setHeight(is(TextBlock::Kind::Rule) ? 9
                                            : padding.top() + lines * firstLine.height() + padding.bottom());
}

} // namespace lamella
