#include "block/step_parts.h"

#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {

QString inked(const QString& symbol, const QColor& color) {
    return QString("<span style='color:%1'>%2</span>").arg(color.name(), symbol);
}

QString meanAndRms(std::span<const float> values) {
    const Statistics statistics = statisticsOf(values);
    if (statistics.notFinite > 0) {
        return QObject::tr("%1 NaN or infinite").arg(statistics.notFinite);
    }
    return QObject::tr("mean %1 · rms %2").arg(figureText(statistics.mean), figureText(statistics.rms));
}

void takeHeading(Sketch& sketch, QRectF& area, const QString& title, const QString& remark,
                 const QColor& color) {
    QRectF row = takeTop(area, 20, 2);
    takeLeft(row, sketch.text(row, title, color, textFont(12, QFont::DemiBold)), gridUnit);
    if (!remark.isEmpty()) {
        sketch.text(row, remark, theme().quiet, textFont(11), Qt::AlignRight);
    }
}

QRectF takeCard(Sketch& sketch, QRectF& area, double height, const QString& title, const QString& remark) {
    QRectF card = takeBottom(area, height, gridUnit);
    sketch.fill(card, theme().card, 8);
    card.adjust(12, 7, -12, -7);
    takeHeading(sketch, card, title, remark);
    return card;
}

void takeFigures(Sketch& sketch, QRectF& area, const std::vector<std::pair<QString, QString>>& figures) {
    const QRectF row = takeTop(area, 46, gridUnit).adjusted(0, 0, gridUnit, 0);
    const auto count = static_cast<std::uint32_t>(figures.size());
    for (std::uint32_t index = 0; index < count; ++index) {
        QRectF tile = cellAcross(row, count, index).adjusted(0, 0, -gridUnit, 0);
        sketch.fill(tile, theme().card, 8);
        tile.adjust(10, 4, -4, -5);
        sketch.text(takeTop(tile, 22), figures[index].first, theme().text, figureFont(15, QFont::DemiBold));
        sketch.text(tile, figures[index].second, theme().quiet, textFont(11));
    }
}

void drawPlotRows(Sketch& sketch, QRectF area, const std::vector<PlotRow>& rows, BlockState& state,
                  BlockState::Pick pick, std::uint32_t marked) {
    drawItemAxis(sketch, takeBottom(area, 14, 2),
                 pick == BlockState::Pick::Neuron ? QObject::tr("neuron") : QObject::tr("dimension"),
                 rows.front().strip.values.size());
    const double height = area.height() / static_cast<double>(rows.size());
    for (const PlotRow& row : rows) {
        QRectF box = takeTop(area, height);
        takeHeading(sketch, box, row.title, row.remark, row.color);
        VectorStrip strip = row.strip;
        strip.marked = marked;
        strip.pick = picker(state, pick);
        drawBars(sketch, box.adjusted(0, -4, 0, 0), strip);
    }
}

void drawItemAxis(Sketch& sketch, const QRectF& box, const QString& item, std::size_t count) {
    const Range view = sketch.zoomed(box, static_cast<std::uint32_t>(count));
    sketch.text(box, item + QString(" %1").arg(view.begin), theme().quiet, textFont(10));
    sketch.text(box, QString::number(view.end - 1), theme().quiet, textFont(10), Qt::AlignRight);
}

void drawKvHeadNames(Sketch& sketch, const HeatLayout& layout, const BlockState& state) {
    const ModelSpec& spec = state.spec();
    const bool allFit = layout.box.height() / spec.kvHeads >= 11;
    for (std::uint32_t kvHead = 0; kvHead < spec.kvHeads; ++kvHead) {
        const std::uint32_t first = kvHead * spec.headsPerKvHead();
        const double y =
            (layout.rowBox(first) | layout.rowBox(first + spec.headsPerKvHead() - 1)).center().y();
        if (allFit || kvHead == state.kvHead()) {
            sketch.text({layout.box.left() - 60, y - 6, 36, 12}, QString("KV %1").arg(kvHead),
                        kvHead == state.kvHead() ? theme().text : theme().quiet, textFont(10));
        }
    }
}

std::vector<std::uint32_t> strongestWith(std::span<const float> values, std::size_t count,
                                         std::uint32_t picked) {
    std::vector<std::uint32_t> indices = strongest(values, std::max<std::size_t>(count, 1));
    if (std::ranges::find(indices, picked) == indices.end()) {
        indices.back() = picked;
    }
    return indices;
}

std::uint32_t pickedOrStrongest(const BlockState& state, BlockState::Pick pick,
                                std::span<const float> values) {
    return state.picked(pick).value_or(strongest(values, 1).front());
}

std::function<void(std::uint32_t)> picker(BlockState& state, BlockState::Pick pick) {
    return [&state, pick](std::uint32_t index) { state.pick(pick, index); };
}

void drawValueTable(Sketch& sketch, QRectF area, const ValueTable& table) {
    const auto columns = static_cast<std::uint32_t>(table.headings.size());
    const auto drawRow = [&](QRectF row, const QStringList& cells, const QFont& font, const QColor& color) {
        sketch.text(takeLeft(row, 56), cells.front(), theme().quiet, font);
        for (std::uint32_t column = 1; column < columns; ++column) {
            sketch.text(cellAcross(row, columns - 1, column - 1), cells[column], color, font, Qt::AlignRight);
        }
    };
    drawRow(takeTop(area, 18), table.headings, textFont(11), theme().quiet);
    const auto fitting = static_cast<std::size_t>(std::max(area.height() / tableRowHeight, 1.0));
    const double rowHeight = std::floor(area.height() / static_cast<double>(fitting));
    for (const std::uint32_t index : strongestWith(table.ranking, fitting, table.marked)) {
        const QRectF row = takeTop(area, rowHeight);
        if (index == table.marked) {
            sketch.fill(row.adjusted(-5, 0, 5, 0), blend(theme().card, theme().accent, 0.16), 4);
        }
        sketch.spot({.box = row.adjusted(-5, 0, 5, 0), .click = [pick = table.pick, index] { pick(index); }});
        drawRow(row, table.row(index), figureFont(12), theme().text);
    }
}

} // namespace lamella
