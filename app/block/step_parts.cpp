#include "block/step_parts.h"

#include "analysis/statistics.h"

#include <algorithm>

namespace lamella {

QString meanAndRms(std::span<const float> values) {
    const Statistics statistics = statisticsOf(values);
    if (statistics.notFinite > 0) {
        return QObject::tr("%1 NaN or infinite").arg(statistics.notFinite);
    }
    return QObject::tr("mean %1 · rms %2").arg(figureText(statistics.mean), figureText(statistics.rms));
}

QString cellText(const TraceCell& cell) {
    return QString::fromStdString(nameOf(cell));
}

void drawWaiting(Sketch& sketch, const QRectF& area, BlockState& state, Workings::Topic topic,
                 const QString& waiting) {
    const QString problem = state.workings().problem(topic);
    if (state.workings().awaitsCache(topic)) {
        sketch.expectMore();
    }
    drawMessage(sketch, area, problem.isEmpty() ? waiting : problem);
}

VectorStrip stripToward(BlockState& state, Tap tap, const QString& name, std::span<const float> values) {
    return {.name = name, .values = values, .pick = [&cursor = state.cursor(), tap](std::uint32_t index) {
                cursor.explain(cursor.cellAt(tap, index));
            }};
}

VectorStrip stripOf(BlockState& state, Tap tap) {
    VectorStrip strip = stripToward(state, tap, {}, state.rowAt(tap));
    strip.describe = [&cursor = state.cursor(), tap](std::uint32_t index) {
        return cellText(cursor.cellAt(tap, index));
    };
    if (const TraceCell explained = state.cursor().cell(); explained.at.tap == tap) {
        strip.marked = explained.column;
    }
    return strip;
}

HeatMap headMapOf(BlockState& state, Tap tap) {
    const TraceCell own = state.cursor().cellAt(tap, 0);
    const TraceCell explained = state.cursor().cell();
    return {.rows = rowsOf(state.at(tap)),
            .group = infoOf(tap).rows == Axis::Heads ? state.spec().headsPerKvHead() : 1,
            .markedRow = own.row,
            .markedColumn = explained.at == own.at ? std::optional(explained.column) : std::nullopt,
            .describe =
                [own](const Peak& peak) {
                    return cellText({own.at, peak.row, peak.column});
                },
            .pick =
                [&state, own](const Peak& peak) {
                    state.cursor().explain({own.at, peak.row, peak.column});
                }};
}

void drawPlotRows(Sketch& sketch, QRectF area, const std::vector<PlotRow>& rows, std::uint32_t marked,
                  const QString& item) {
    constexpr double shortestWithHeading = 62;
    constexpr double gutter = 148;
    QRectF axis = takeBottom(area, 14, 2);
    const double height = area.height() / static_cast<double>(rows.size());
    // Short rows give their height to the bars, and are named at the side.
    const bool isNamedBeside = height < shortestWithHeading && area.width() > 3 * gutter;
    takeLeft(axis, isNamedBeside ? gutter : 0);
    drawItemAxis(sketch, axis, item, rows.front().strip.values.size());
    for (const PlotRow& row : rows) {
        QRectF box = takeTop(area, height);
        if (isNamedBeside) {
            QRectF names = takeLeft(box, gutter - 4, 4);
            takeTop(names, names.height() / 2 - 15);
            sketch.text(takeTop(names, 16), row.title, row.color, textFont(12, QFont::DemiBold));
            sketch.text(takeTop(names, 14), row.remark, theme().quiet, textFont(10));
        } else {
            takeHeading(sketch, box, row.title, row.remark, row.color);
            box.adjust(0, -3, 0, 0);
        }
        VectorStrip strip = row.strip;
        strip.marked = marked;
        drawBars(sketch, box, strip);
    }
}

void drawItemAxis(Sketch& sketch, const QRectF& box, const QString& item, std::size_t count) {
    const Range view = sketch.zoomed(box, static_cast<std::uint32_t>(count));
    sketch.text(box, item + QString(" %1").arg(view.begin), theme().quiet, textFont(10));
    sketch.text(box, QString::number(view.end - 1), theme().quiet, textFont(10), Qt::AlignRight);
}

QRectF takeBadgeColumn(QRectF& area, const BlockState& state) {
    return state.badges(0).scores == nullptr ? QRectF() : takeRight(area, 29, 5);
}

void drawBadgeColumn(Sketch& sketch, const QRectF& column, const HeatLayout& layout,
                     const BlockState& state) {
    const bool allFit = layout.box.height() / layout.rows >= 9;
    for (std::uint32_t head = 0; head < layout.rows; ++head) {
        if (allFit || head == state.head()) {
            const double height = allFit ? layout.rowBox(head).height() - 1 : 13;
            QRectF row(column.left(), layout.rowBox(head).center().y() - height / 2, column.width(), height);
            state.badges(head).take(sketch, row);
        }
    }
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

std::shared_ptr<const Explanation> explanationOf(BlockState& state, const TraceCell& cell,
                                                 Workings::Topic topic) {
    const Workings::Key key{static_cast<std::uint32_t>(cell.at.tap), cell.at.layer, cell.row, cell.column};
    if (!needsCache(state.spec(), state.trace(), cell)) {
        return state.workings().fromWeights(
            topic, key,
            [cell](const Inspection& at, const Progress&) {
                return explain(*at.model, at.trace, cell, {}, at.probes);
            },
            true);
    }
    return state.workings().fromCache(
        topic, key, state.trace().position,
        [cell](const Inspection& at, Session& session, const Sequence& sequence, const Progress&) {
            return explain(
                *at.model, at.trace, cell,
                [&](std::uint32_t layer, std::uint32_t kvHead, bool values, Range positions) {
                    return session.cacheRows(sequence, layer, kvHead, values, positions);
                },
                at.probes);
        });
}

} // namespace lamella
