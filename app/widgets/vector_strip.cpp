#include "widgets/vector_strip.h"

#include "analysis/pooling.h"
#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

struct StripCells {
    Range view;
    PooledGrid pooled;
    float scale = 0;
};

QString stripSummary(std::span<const float> values, float scale) {
    const Statistics statistics = statisticsOf(values);
    QString text =
        QObject::tr("Range %1 to %2; marked beyond ±%3")
            .arg(figureText(statistics.minimum), figureText(statistics.maximum), figureText(scale));
    if (statistics.notFinite > 0) {
        text += QObject::tr("\n%1 values are NaN or infinite").arg(statistics.notFinite);
    }
    return text;
}

/// Pools the strip to the room in `box`, and makes its cells answer the pointer.
StripCells layOutStrip(Sketch& sketch, const QRectF& box, const VectorStrip& strip) {
    const auto count = static_cast<std::uint32_t>(strip.values.size());
    StripCells cells{strip.zoomable ? sketch.zoomed(box, count, strip.zoom) : Range{0, count}};
    const auto room = static_cast<std::uint32_t>(std::max(box.width() / 2, 1.0));
    cells.pooled = (strip.poolsHighest ? poolHighest : poolVector)(strip.values, cells.view, room);
    cells.scale = strip.scale ? *strip.scale : stripScale(strip.values, cells.pooled);
    sketch.spot(box, [box, cells, name = strip.name, describe = strip.describe, pick = strip.pick,
                      zoomable = strip.zoomable,
                      summary = stripSummary(strip.values, cells.scale)](QPointF point) {
        const std::uint32_t cell = cellAtX(box, cells.pooled.columns, point.x());
        const Peak peak = cells.pooled.at(0, cell);
        const Range items = itemsOfCell(cells.view, cells.pooled.columns, cell);
        Hint hint{cellAcross(box, cells.pooled.columns, cell),
                  (describe ? describe(peak.column) : name + QString("[%1]").arg(peak.column)) + " = " +
                      preciseText(peak.value, 5) + '\n' + summary};
        if (items.end - items.begin > 1) {
            hint.text += QObject::tr("\nThe largest of %1 to %2").arg(items.begin).arg(items.end - 1) +
                         (zoomable ? QObject::tr("; scroll to zoom") : QString());
        }
        if (pick) {
            hint.click = [pick, peak] { pick(peak.column); };
        }
        return hint;
    });
    return cells;
}

std::optional<QRectF> markedCell(const QRectF& box, const VectorStrip& strip, const StripCells& cells) {
    if (!strip.marked || !cells.view.contains(*strip.marked)) {
        return std::nullopt;
    }
    return cellAcross(box, cells.pooled.columns, cellOfItem(cells.view, cells.pooled.columns, *strip.marked));
}

bool isBeyondScale(float value, float scale) {
    return magnitudeRank(value) > magnitudeRank(scale);
}

void drawOverflowMark(Sketch& sketch, QPointF base, double height, const QColor& color) {
    sketch.painter.setPen(Qt::NoPen);
    sketch.painter.setBrush(color);
    sketch.painter.drawPolygon(
        QPolygonF({base - QPointF(2.5, 0), base + QPointF(2.5, 0), base - QPointF(0, height)}));
}

void drawBarNumbers(Sketch& sketch, const QRectF& box, const VectorStrip& strip, const StripCells& cells) {
    const QFont font = figureFont(9);
    std::vector<QRectF> taken;
    for (const std::uint32_t index : strip.numbered) {
        if (!cells.view.contains(index)) {
            continue;
        }
        const QString number = QString::number(index);
        const QRectF cell =
            cellAcross(box, cells.pooled.columns, cellOfItem(cells.view, cells.pooled.columns, index));
        QRectF label(cell.right() + 3, strip.values[index] < 0 ? box.bottom() - 11 : box.top(),
                     textWidth(number, font) + 4, 11);
        if (label.right() > box.right()) {
            label.moveRight(cell.left() - 3);
        }
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(label); })) {
            taken.push_back(label.adjusted(-6, 0, 6, 0));
            sketch.fill(label, theme().line, 3);
            sketch.text(label, number, theme().text, font, Qt::AlignHCenter);
        }
    }
}

} // namespace

void drawZoomThumb(Sketch& sketch, const QRectF& box, Range view, std::size_t count) {
    const double unit = box.width() / static_cast<double>(count);
    if (view.end - view.begin < count) {
        sketch.fill({box.left(), box.bottom() + 1, box.width(), 2}, theme().line);
        sketch.fill({box.left() + view.begin * unit, box.bottom() + 1,
                     std::max(2.0, (view.end - view.begin) * unit), 2},
                    theme().accent);
    }
}

void drawStrip(Sketch& sketch, const QRectF& box, const VectorStrip& strip, const QColor& edge) {
    const QRectF inside = box.adjusted(1, 1, -1, -1);
    const StripCells cells = layOutStrip(sketch, inside, strip);
    for (std::uint32_t index = 0; index < cells.pooled.columns; ++index) {
        const float value = cells.pooled.at(0, index).value;
        const QRectF cell = cellAcross(inside, cells.pooled.columns, index);
        sketch.painter.fillRect(cell.toRect(), signedShade(value, cells.scale));
        if (isBeyondScale(value, cells.scale)) {
            sketch.fill({cell.left(), cell.top(), cell.width(), 3}, theme().text);
        }
    }
    sketch.outline(box, edge, 3);
    if (const auto cell = markedCell(inside, strip, cells)) {
        sketch.outline(cell->adjusted(-1, -2, 1, 2), theme().accent, 2);
    }
    drawZoomThumb(sketch, box, cells.view, strip.values.size());
}

void drawBars(Sketch& sketch, const QRectF& box, const VectorStrip& strip) {
    constexpr double markRoom = 5;
    const StripCells cells = layOutStrip(sketch, box, strip);
    const std::vector<float> shown = cells.pooled.values(0, 1);
    const Statistics range = statisticsOf(shown);
    const double above = range.notFinite > 0 ? 1 : std::max(0.0, reachOf(range.maximum, cells.scale));
    const double below = range.notFinite > 0 ? 1 : std::max(0.0, -reachOf(range.minimum, cells.scale));
    const double unit = (box.height() - 2 * markRoom) / (strip.centred ? 2 : std::max(above + below, 1.0));
    const double zero = std::round(strip.centred ? box.center().y() : box.top() + markRoom + above * unit);
    if (const auto cell = markedCell(box, strip, cells)) {
        sketch.fill(cell->adjusted(-2, 0, 2, 0), blend(theme().card, theme().accent, 0.28), 2);
    }
    sketch.fill({box.left(), zero, box.width(), 1}, theme().line);
    for (std::uint32_t index = 0; index < cells.pooled.columns; ++index) {
        const float value = shown[index];
        const QRectF cell = cellAcross(box, cells.pooled.columns, index);
        const double reach = reachOf(value, cells.scale) * unit;
        const double gap = cell.width() >= 4 ? 1 : 0;
        sketch.fill(QRectF(cell.left(), zero, cell.width() - gap, -reach).normalized(),
                    strip.barColor.value_or(signColor(value)));
        if (isBeyondScale(value, cells.scale)) {
            const double side = value < 0 ? -1 : 1;
            drawOverflowMark(sketch, {cell.center().x(), zero - reach - side}, 4 * side, theme().text);
        }
    }
    drawBarNumbers(sketch, box, strip, cells);
    drawZoomThumb(sketch, box, cells.view, strip.values.size());
}

double reachOf(double value, double scale) {
    const double reach = value == 0 ? 0 : value / scale;
    return std::isnan(reach) ? 1 : std::clamp(reach, -1.0, 1.0);
}

QColor signColor(double value) {
    return !std::isfinite(value) ? theme().text : value < 0 ? theme().negative : theme().positive;
}

QRgb signedShade(float value, float scale) {
    const double reach = std::abs(reachOf(value, scale));
    return mixRgb(theme().card.rgb(), signColor(value).rgb(), reach * (1.5 - reach / 2));
}

QRgb weightShade(float weight) {
    return std::isfinite(weight) ? mixRgb(mixRgb(theme().card.rgb(), theme().line.rgb(), 0.3),
                                          theme().accent.rgb(), std::sqrt(std::abs(reachOf(weight, 1))))
                                 : theme().text.rgb();
}

QRgb mixRgb(QRgb from, QRgb to, double amount) {
    const auto mix = [amount](int first, int second) {
        return first + static_cast<int>((second - first) * amount);
    };
    return qRgb(mix(qRed(from), qRed(to)), mix(qGreen(from), qGreen(to)), mix(qBlue(from), qBlue(to)));
}

QRectF cellAcross(const QRectF& box, std::uint32_t count, std::uint32_t index) {
    const auto edge = [&](std::uint32_t at) { return std::round(box.left() + box.width() * at / count); };
    return {edge(index), box.top(), edge(index + 1) - edge(index), box.height()};
}

std::uint32_t cellAtX(const QRectF& box, std::uint32_t count, double x) {
    return static_cast<std::uint32_t>(
        std::clamp((x + 0.5 - box.left()) / box.width() * count, 0.0, count - 1.0));
}

} // namespace lamella
