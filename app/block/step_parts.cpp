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

QString cellText(const TraceCell& cell) {
    return QString::fromStdString(nameOf(cell));
}

void drawRemark(Sketch& sketch, const QRectF& row, const QString& remark) {
    if (!remark.isEmpty() && textWidth(remark, textFont(11)) <= row.width()) {
        sketch.text(row, remark, theme().quiet, textFont(11), Qt::AlignRight);
    }
}

void takeHeading(Sketch& sketch, QRectF& area, const QString& title, const QString& remark,
                 const QColor& color) {
    QRectF row = takeTop(area, 20, 2);
    takeLeft(row, sketch.text(row, title, color, textFont(12, QFont::DemiBold)), gridUnit);
    drawRemark(sketch, row, remark);
}

void takeTabs(Sketch& sketch, QRectF& row, const QStringList& titles, qsizetype shown,
              const std::function<void(qsizetype)>& show) {
    const QFont font = textFont(12, QFont::DemiBold);
    for (qsizetype index = 0; index < titles.size(); ++index) {
        const QRectF tab = takeLeft(row, textWidth(titles[index], font), 16);
        sketch.text(tab, titles[index], index == shown ? theme().text : theme().quiet, font);
        if (titles.size() > 1) {
            sketch.fill({tab.left(), tab.bottom() - 1, tab.width(), 2},
                        index == shown ? theme().accent : theme().line, 1);
            sketch.spot({.box = tab.adjusted(-5, -1, 5, 3), .click = [show, index] { show(index); }});
        }
    }
}

void drawMessage(Sketch& sketch, const QRectF& area, const QString& message) {
    sketch.painter.setFont(textFont(12));
    sketch.painter.setPen(theme().quiet);
    sketch.painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, message);
    sketch.caption(area, message);
}

void drawWaiting(Sketch& sketch, const QRectF& area, BlockState& state, Workings::Topic topic,
                 const QString& waiting) {
    const QString problem = state.workings().problem(topic);
    if (state.workings().awaitsCache(topic)) {
        sketch.expectMore();
    }
    drawMessage(sketch, area, problem.isEmpty() ? waiting : problem);
}

void drawShareBar(Sketch& sketch, const QRectF& box, double share, const QColor& color) {
    sketch.fill(
        {box.left(), std::round(box.center().y()) - 4, std::max(1.5, box.width() * reachOf(share, 1)), 8},
        color, 2.5);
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

TableRows tableRowsIn(const QRectF& area, std::size_t most) {
    const std::size_t count =
        std::clamp<std::size_t>(std::max(area.height() / 19, 1.0), 1, std::max<std::size_t>(most, 1));
    return {count, std::min(std::floor(area.height() / static_cast<double>(count)), 26.0)};
}

void markTableRow(Sketch& sketch, const QRectF& row, bool isMarked, std::function<void()> click,
                  const QString& hint) {
    const QRectF box = row.adjusted(-5, 0, 5, 0);
    if (isMarked) {
        sketch.fill(box, blend(theme().card, theme().accent, 0.14), 4);
    }
    sketch.spot({box, hint, std::move(click)});
}

std::shared_ptr<const Explanation> explanationOf(BlockState& state, const TraceCell& cell,
                                                 Workings::Topic topic) {
    const Workings::Key key{static_cast<std::uint32_t>(cell.at.tap), cell.at.layer, cell.row, cell.column};
    if (!needsCache(state.spec(), state.trace(), cell)) {
        return state.workings().fromWeights(
            topic, key,
            [cell](const Inspection& at, const Progress&) { return explain(*at.model, at.trace, cell); },
            true);
    }
    return state.workings().fromCache(
        topic, key, state.trace().position,
        [cell](const Inspection& at, Session& session, const Sequence& sequence, const Progress&) {
            return explain(*at.model, at.trace, cell,
                           [&](std::uint32_t layer, std::uint32_t kvHead, bool values, Range positions) {
                               return session.cacheRows(sequence, layer, kvHead, values, positions);
                           });
        });
}

} // namespace lamella
