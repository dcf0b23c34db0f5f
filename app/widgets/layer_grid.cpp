#include "widgets/layer_grid.h"

#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double shortestLegibleRow = 13;
constexpr double narrowestLegibleColumn = 26;
constexpr double smallestSeparateCell = 5;

} // namespace

void numberAxis(Range view, double pitch, double room, std::optional<std::uint32_t> marked,
                const std::function<void(std::uint32_t, const QColor&)>& label) {
    std::uint32_t stride = 1;
    for (int step = 0; stride * pitch < room; ++step) {
        stride = step % 3 == 1 ? stride / 2 * 5 : stride * 2;
    }
    for (std::uint32_t index = view.begin; index < view.end; ++index) {
        const bool isClear =
            !marked || !view.contains(*marked) || std::abs(index * pitch - *marked * pitch) >= room - 0.01;
        if (index == marked || (index % stride == 0 && isClear)) {
            label(index, index == marked ? theme().accent : theme().quiet);
        }
    }
}

QRectF LayerRows::rowIn(const QRectF& column, std::uint32_t layer) const {
    const double top = box.top() + (static_cast<double>(layer) - view.begin) * pitch();
    return {column.left(), std::round(top), column.width(),
            std::max(1.0, std::round(top + pitch()) - std::round(top))};
}

std::uint32_t LayerRows::layerAt(double y) const {
    return view.begin + static_cast<std::uint32_t>(
                            std::clamp((y + 0.5 - box.top()) / pitch(), 0.0, view.end - view.begin - 1.0));
}

LayerRows takeLayerRows(Sketch& sketch, QRectF& area, std::uint32_t layers,
                        std::optional<std::uint32_t> marked) {
    constexpr double tallestRow = 56;
    area.setHeight(std::min(area.height(), layers * tallestRow));
    const bool zooms = area.height() / layers < shortestLegibleRow;
    const Range view = zooms ? sketch.zoomed(area, layers, Zoom::MapRows) : Range{0, layers};
    const QRectF numbers = takeLeft(area, 20, 6);
    const LayerRows rows{area, view};
    numberAxis(view, rows.pitch(), 11, marked, [&](std::uint32_t layer, const QColor& color) {
        sketch.text({numbers.left(), rows.rowIn(area, layer).center().y() - 6, numbers.width(), 12},
                    QString::number(layer), color, figureFont(10), Qt::AlignRight);
    });
    if (view.end - view.begin < layers) {
        const double unit = area.height() / layers;
        sketch.fill({numbers.left() - 5, area.top(), 2, area.height()}, theme().line);
        sketch.fill({numbers.left() - 5, area.top() + view.begin * unit, 2, (view.end - view.begin) * unit},
                    theme().accent);
    }
    return rows;
}

void drawLayerGrid(Sketch& sketch, const LayerRows& rows, const QRectF& column, const LayerGrid& grid) {
    const QRectF box(column.left(), rows.box.top(), column.width(), rows.box.height());
    const bool zooms = box.width() / grid.columns < narrowestLegibleColumn;
    const Range view = zooms ? sketch.zoomed(box, grid.columns, Zoom::MapColumns) : Range{0, grid.columns};
    const std::uint32_t shown = view.end - view.begin;
    const auto cellOf = [rows, box, view, shown](std::uint32_t layer, std::uint32_t index) {
        QRectF cell = cellAcross(rows.rowIn(box, layer), shown, index - view.begin);
        cell.setWidth(std::max(cell.width(), 1.0));
        return cell;
    };
    std::vector<std::span<const float>> layers;
    for (std::uint32_t layer = rows.view.begin; layer < rows.view.end; ++layer) {
        layers.push_back(grid.values.subspan(std::size_t{layer} * grid.columns, grid.columns));
    }
    PooledGrid pooled = poolGrid(layers, view, std::max(box.height(), 1.0), std::max(box.width(), 1.0));
    const double pitch = box.width() / shown;
    const double gap = std::min(pitch, rows.pitch()) >= smallestSeparateCell ? 1 : 0;
    for (Peak& peak : pooled.cells) {
        peak.row += rows.view.begin;
        const QRectF cell = cellOf(peak.row, peak.column).adjusted(0, 0, -gap, -gap);
        sketch.painter.fillRect(cell.toRect(), grid.shade(peak.value));
        if (grid.decorate && gap > 0) {
            grid.decorate(cell, peak);
        }
    }
    drawZoomThumb(sketch, box, view, grid.columns);
    if (grid.columns > 1) {
        numberAxis(view, pitch,
                   grid.columns > 100  ? 24
                   : grid.columns > 10 ? 17
                                       : 9,
                   grid.marked ? std::optional(grid.marked->second) : std::nullopt,
                   [&](std::uint32_t index, const QColor& color) {
                       sketch.text({cellOf(0, index).center().x() - 13, box.top() - 15, 26, 13},
                                   QString::number(index), color, figureFont(10), Qt::AlignHCenter);
                   });
    }
    if (grid.marked && rows.view.contains(grid.marked->first) && view.contains(grid.marked->second)) {
        sketch.outline(cellOf(grid.marked->first, grid.marked->second).adjusted(-2, -2, 2 - gap, 2 - gap),
                       theme().text, 3, 1.5);
    }
    sketch.spot(box, [box, cellOf, gap, pooled = std::move(pooled), hintOf = grid.hint](QPointF point) {
        const QRectF turned(box.top(), 0, box.height(), 1);
        const Peak peak =
            pooled.at(cellAtX(turned, pooled.rows, point.y()), cellAtX(box, pooled.columns, point.x()));
        Hint hint = hintOf(peak);
        hint.box = cellOf(peak.row, peak.column).adjusted(0, 0, -gap, -gap);
        return hint;
    });
}

QColor inkOn(QRgb shade) {
    const auto distance = [shade](const QColor& ink) { return std::abs(qGray(shade) - qGray(ink.rgb())); };
    return distance(theme().text) >= distance(theme().panel) ? theme().text : theme().panel;
}

} // namespace lamella
