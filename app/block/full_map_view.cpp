#include "block/step_parts.h"
#include "block/steps.h"

#include "base/arithmetic.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lamella {
namespace {

/// The part of a map that is in view, and where it is drawn.
struct MapFrame {
    QRectF box;
    Range rows;
    Range columns;

    double cellWidth() const { return box.width() / (columns.end - columns.begin); }
    double cellHeight() const { return box.height() / (rows.end - rows.begin); }
    QRectF boxOf(std::uint32_t row, std::uint32_t column, std::uint32_t size = 1) const {
        return {box.left() + (double{1} * column - columns.begin) * cellWidth(),
                box.top() + (double{1} * row - rows.begin) * cellHeight(), size * cellWidth(),
                size * cellHeight()};
    }
    static std::uint32_t itemAt(Range items, double share) {
        return items.begin + std::min<std::uint32_t>(std::max(share, 0.0) * (items.end - items.begin),
                                                     items.end - items.begin - 1);
    }
    std::uint32_t rowAt(double y) const { return itemAt(rows, (y - box.top()) / box.height()); }
    std::uint32_t columnAt(double x) const { return itemAt(columns, (x - box.left()) / box.width()); }
};

/// Over what is in `pixels`, which cover the frame.
void paintMapTile(QImage& pixels, const MapFrame& frame, const MapTile& tile) {
    constexpr double smallestParted = 6;
    const int gap =
        std::min(frame.cellWidth(), frame.cellHeight()) >= smallestParted && tile.cellSize == 1 ? 1 : 0;
    const QRgb blank = theme().panel.rgb();
    // The cell under each pixel across, or -1, and whether the pixel parts two cells.
    std::vector<std::pair<int, bool>> across;
    for (int x = 0; x < pixels.width(); ++x) {
        const std::uint32_t column = frame.columnAt(frame.box.left() + x + 0.5);
        across.emplace_back(tile.columns.contains(column)
                                ? static_cast<int>((column - tile.columns.begin) / tile.cellSize)
                                : -1,
                            column != frame.columnAt(frame.box.left() + x + 0.5 + gap));
    }
    std::vector<QRgb> shades(tile.grid.columns);
    std::optional<std::uint32_t> shaded;
    for (int y = 0; y < pixels.height(); ++y) {
        const std::uint32_t row = frame.rowAt(frame.box.top() + y + 0.5);
        if (!tile.rows.contains(row)) {
            continue;
        }
        if (const std::uint32_t cellRow = (row - tile.rows.begin) / tile.cellSize; shaded != cellRow) {
            shaded = cellRow;
            for (std::uint32_t cell = 0; cell < tile.grid.columns; ++cell) {
                const float weight = tile.grid.at(cellRow, cell).value;
                shades[cell] = weight < 0 ? blank : weightShade(weight);
            }
        }
        const bool isParting = row != frame.rowAt(frame.box.top() + y + 0.5 + gap);
        auto* line = reinterpret_cast<QRgb*>(pixels.scanLine(y));
        for (const auto& [cell, parts] : across) {
            *line = cell < 0 ? *line : isParting || parts ? blank : shades[cell];
            ++line;
        }
    }
}

/// Words where there is room for them, and positions elsewhere.
void drawMapAxes(Sketch& sketch, const MapFrame& frame, const QRectF& left, const QRectF& foot,
                 const std::function<QString(std::uint32_t)>& word, std::uint32_t selected) {
    constexpr double pitch = 13;
    constexpr std::uint32_t sparsestWords = 3;
    const auto visit = [](Range items, double size, const auto& label) {
        auto stride = static_cast<std::uint32_t>(std::ceil(pitch / size));
        const bool hasWords = stride <= sparsestWords;
        stride = hasWords ? stride : std::bit_ceil(3 * stride);
        for (std::uint32_t item = roundUp(items.begin, stride); item < items.end; item += stride) {
            label(item, hasWords);
        }
    };
    visit(frame.rows, frame.cellHeight(), [&](std::uint32_t row, bool isWord) {
        sketch.word({left.left(), frame.boxOf(row, 0).center().y() - 6, left.width(), 12},
                    isWord ? word(row) : countText(row), row == selected ? theme().text : theme().quiet,
                    textFont(10), Qt::AlignRight);
    });
    visit(frame.columns, frame.cellWidth(), [&](std::uint32_t column, bool isWord) {
        sketch.slantedText({frame.boxOf(0, column).center().x(), foot.top()}, foot.height(),
                           isWord ? word(column) : countText(column), theme().quiet, textFont(10));
    });
}

/// In the corner that the causal mask leaves empty.
void drawMapProgress(Sketch& sketch, QRectF area, BlockState& state, const AttentionMap* map) {
    MapBuilder& builder = state.mapBuilder();
    QRectF card = takeRight(area, 230);
    card = takeTop(card, 50).translated(-6, 6);
    sketch.fill(card, theme().card, 8);
    card.adjust(12, 6, -12, -6);
    QRectF line = takeTop(card, 20);
    const bool isStopped = builder.isStopped();
    takeRight(line, sketch.link(
                        line, isStopped ? QObject::tr("Go on") : QObject::tr("Stop"), {},
                        [&builder, isStopped] { builder.setStopped(!isStopped); }, Qt::AlignRight));
    const std::uint32_t done = map != nullptr ? map->done() : 0;
    const std::size_t length = map != nullptr ? map->length() : builder.tokens().size();
    sketch.text(line, QObject::tr("%1 of %2 rows").arg(countText(done), countText(length)), theme().text,
                textFont(11));
    drawShareBar(sketch, card, 1, theme().line);
    drawShareBar(sketch, card, static_cast<double>(done) / static_cast<double>(length), theme().accent);
}

} // namespace

void drawFullMap(Sketch& sketch, QRectF area, BlockState& state) {
    MapBuilder& builder = state.mapBuilder();
    const std::shared_ptr<const AttentionMap> map = builder.advance();
    if (const QString problem = state.workings().problem(Workings::Topic::MapRows); !problem.isEmpty()) {
        drawMessage(sketch, area, problem);
        return;
    }
    QRectF left = takeLeft(area, 66, 5);
    const QRectF foot = takeBottom(area, 48, 4);
    area.adjust(0, 4, -4, 0);
    sketch.outline(area.adjusted(-1, -1, 1, 1), theme().line, 2);
    if (!map) {
        drawMapProgress(sketch, area, state, nullptr);
        return;
    }
    const MapFrame frame{area, sketch.zoomed(area, map->length(), Zoom::MapRows),
                         sketch.zoomed(area, map->length(), Zoom::MapColumns)};
    const std::shared_ptr<const MapTile> detail = builder.detail(frame.rows, frame.columns);
    QImage pixels(area.size().toSize(), QImage::Format_RGB32);
    paintMapTile(pixels, frame, map->overview());
    if (detail && detail->cellSize <= map->overview().cellSize) {
        paintMapTile(pixels, frame, *detail);
    }
    sketch.painter.drawImage(area.topLeft(), pixels);

    const auto word = [&state](std::uint32_t position) {
        return tokenLabel(state.model().tokenizer, state.mapBuilder().tokens()[position]);
    };
    const std::uint32_t selected = state.trace().position;
    drawMapAxes(sketch, frame, left, foot, word, selected);
    if (frame.rows.contains(selected)) {
        const QRectF row = frame.boxOf(selected, 0);
        sketch.outline(
            {area.left() - 2, std::round(row.top()) - 1, area.width() + 4, std::round(row.height()) + 2},
            blend(theme().panel, theme().text, 0.7), 2);
    }
    sketch.spot(area, [&state, frame, map, detail, word](QPointF point) {
        const std::uint32_t row = frame.rowAt(point.y());
        const std::uint32_t column = frame.columnAt(point.x());
        const MapTile& tile = detail && detail->rows.contains(row) && detail->columns.contains(column)
                                  ? *detail
                                  : map->overview();
        const Peak peak = tile.peakAt(row, column);
        if (peak.value < 0) {
            return Hint{.text = row < map->done() ? QObject::tr("Masked") : QString()};
        }
        return Hint{
            frame.boxOf(peak.row, peak.column) & frame.box,
            QObject::tr("Position %1 (%2) looks at %3 (%4): weight = %5")
                    .arg(QString::number(peak.row), word(peak.row), QString::number(peak.column),
                         word(peak.column), preciseText(peak.value)) +
                (tile.cellSize > 1 ? QObject::tr("\nThe largest in this cell; scroll to zoom") : QString()),
            [&state, peak] {
                state.cursor().open({{Tap::Pattern, state.layer()}, state.head(), peak.column}, peak.row);
            }};
    });
    if (map->done() < map->length()) {
        drawMapProgress(sketch, area, state, map.get());
    }
}

} // namespace lamella
