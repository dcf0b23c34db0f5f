#include "why/push_table.h"

#include "why/why_parts.h"

#include <algorithm>

namespace lamella {

void drawPushTable(Sketch& sketch, QRectF area, const PushTable& table) {
    constexpr double pitch = 22;
    const std::vector<std::uint32_t> shown = table.choose(std::max(1.0, area.height() / pitch));
    float lowest = 0;
    float highest = 0;
    for (const std::uint32_t index : shown) {
        lowest = std::min(lowest, table.pushes[index]);
        highest = std::max(highest, table.pushes[index]);
    }
    const double height = tableRowsIn(area, shown.size()).height;
    for (const std::uint32_t index : shown) {
        QRectF row = takeTop(area, height);
        markHintedRow(sketch, row, index == table.marked, table.hint(index));
        table.name(row, index);
        sketch.text(takeRight(row, 46, 4), pushText(table.pushes[index]), theme().text, figureFont(12),
                    Qt::AlignRight);
        drawSignedBar(sketch, row, table.pushes[index], lowest, highest);
    }
}

} // namespace lamella
