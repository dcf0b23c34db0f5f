#include "chat/text_selection.h"

#include "chat/token_places.h"

#include <algorithm>

namespace lamella {
namespace {

QString separatorBefore(const Paragraph& paragraph, bool beginsTurn) {
    if (paragraph.block.column > 0) {
        return "\t";
    }
    const bool isListed = paragraph.is(TextBlock::Kind::TableCell) || !paragraph.block.marker.empty();
    return isListed && !beginsTurn ? "\n" : "\n\n";
}

} // namespace

TextSelection TextSelection::all(const TranscriptLayout& layout) {
    return {{}, {layout.turns().size(), 0, 0, 0}};
}

TextSelection TextSelection::wordAt(const TranscriptLayout& layout, QPointF point) {
    const TextPlace place = textPlaceAt(layout, point);
    const auto [turn, paragraph, cell, offset] = place;
    if (turn >= layout.turns().size() || cell >= layout.turns()[turn].paragraphs[paragraph].cells.size()) {
        return {place, place};
    }
    const std::vector<Cell>& cells = layout.turns()[turn].paragraphs[paragraph].cells;
    std::size_t first = cell;
    std::size_t last = cell + 1;
    const auto goesOn = [&cells](std::size_t next) {
        return !cells[next].mayStartLine && cells[next].text.front().isLetterOrNumber() &&
               cells[next - 1].text.back().isLetterOrNumber();
    };
    while (first > 0 && goesOn(first)) {
        --first;
    }
    while (last < cells.size() && goesOn(last)) {
        ++last;
    }
    return {{turn, paragraph, first, cells[first].text.front() == ' ' ? 1 : 0}, {turn, paragraph, last, 0}};
}

std::pair<int, int> TextSelection::partOf(std::size_t turn, std::size_t paragraph, std::size_t cell) const {
    const TextPlace begin{turn, paragraph, cell, 0};
    const TextPlace end{turn, paragraph, cell, INT_MAX};
    return {std::get<3>(std::clamp(std::min(anchor, cursor), begin, end)),
            std::get<3>(std::clamp(std::max(anchor, cursor), begin, end))};
}

QString TextSelection::text(const TranscriptLayout& layout) const {
    QString copied;
    for (std::size_t turn = 0; turn < layout.turns().size(); ++turn) {
        const std::vector<Paragraph>& paragraphs = layout.turns()[turn].paragraphs;
        for (std::size_t index = 0; index < paragraphs.size(); ++index) {
            const Paragraph& paragraph = paragraphs[index];
            QString part;
            for (std::size_t place = 0; place < paragraph.cells.size(); ++place) {
                const Cell& cell = paragraph.cells[place];
                if (const auto [begin, end] = partOf(turn, index, place);
                    begin < std::min<qsizetype>(end, cell.text.size())) {
                    part += cell.source.size() == cell.text.size() ? cell.source.mid(begin, end - begin)
                                                                   : cell.source;
                }
            }
            if (part.isEmpty()) {
                continue;
            }
            if (!copied.isEmpty() && layout.view() == ChatView::Text) {
                copied += separatorBefore(paragraph, index == 0).mid(copied.endsWith('\n') ? 1 : 0);
            }
            if (!paragraph.block.marker.empty() && partOf(turn, index, 0).first == 0) {
                copied += QString::fromStdString(paragraph.block.marker) + ' ';
            }
            copied += part;
        }
    }
    return copied;
}

TextPlace textPlaceAt(const TranscriptLayout& layout, QPointF point) {
    const std::span<const TurnLayout> below = layout.turnsBetween(point.y(), layout.height());
    const std::size_t turn = layout.turns().size() - below.size();
    const Paragraph* paragraph = below.empty() ? nullptr : nearestParagraph(below.front(), point);
    if (paragraph == nullptr) {
        return {turn, 0, 0, 0};
    }
    const auto index = static_cast<std::size_t>(paragraph - below.front().paragraphs.data());
    if (point.y() < paragraph->box.top() || point.y() > paragraph->box.bottom()) {
        return {turn, index, point.y() < paragraph->box.top() ? 0 : paragraph->cells.size(), 0};
    }
    const std::size_t line = paragraph->lineAt(point.y());
    const CellPlace place = ShapedLine(*paragraph, line, layout.view()).placeAt(point.x());
    return {turn, index, paragraph->lineStarts[line] + place.cell, place.offset};
}

} // namespace lamella
