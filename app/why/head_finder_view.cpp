#include "why/head_finder_tool.h"

#include "analysis/statistics.h"
#include "tools/job_strip.h"
#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/layer_grid.h"
#include "widgets/vector_strip.h"

#include <algorithm>

namespace lamella {
namespace {

/// Six tokens, with an arc from the last to the one that a head of this role looks at.
void drawRoleHabit(Sketch& sketch, QRectF box, HeadRole role) {
    const QStringList tokens{"▸", "A", "B", "C", "…", "A"};
    const std::uint32_t source = role == HeadRole::Induction ? 2 : role == HeadRole::PreviousToken ? 4 : 0;
    box.setWidth(std::min(box.width(), 156.0));
    const QRectF row = takeBottom(box, 17, 1);
    const auto tileOf = [&](std::uint32_t index) {
        return cellAcross(row, tokens.size(), index).adjusted(0, 0, -3, 0);
    };
    for (std::uint32_t index = 0; index < tokens.size(); ++index) {
        sketch.fill(tileOf(index), index == source ? theme().accent : theme().card, 4);
        sketch.text(tileOf(index), index == source && role == HeadRole::PreviousToken ? "D" : tokens[index],
                    index == source ? theme().panel : theme().quiet, textFont(11, QFont::Medium),
                    Qt::AlignHCenter);
    }
    sketch.outline(tileOf(5), theme().text, 4);
    const QPointF from(tileOf(5).center().x(), box.bottom());
    const QPointF to(tileOf(source).center().x(), box.bottom() - 1);
    QPainterPath arc(from);
    arc.cubicTo({from.x(), box.top()}, {to.x(), box.top()}, to);
    sketch.painter.strokePath(arc, QPen(theme().accent, 1.4));
    sketch.dot(to, 2.2, theme().accent);
}

QString roleMeaning(HeadRole role) {
    return role == HeadRole::Induction
               ? QObject::tr("It looks at what followed this token last time, and so can copy.\n"
                             "The score is the mean of A[t, t − 49] over the second saying.")
           : role == HeadRole::PreviousToken
               ? QObject::tr("It looks one token back.\nThe score is the mean of A[t, t − 1].")
               : QObject::tr("It rests on the first token when it finds nothing to read.\nThe score is the "
                             "mean of A[t, 0].");
}

} // namespace

void HeadFinderTool::draw(Sketch& sketch, const Panels& panels) {
    drawMaps(sketch, panels.main);
    if (const auto found = scores()) {
        drawCopyingTest(sketch, panels.upper, *found);
        drawHolders(sketch, panels.lower, *found);
    }
}

Hint HeadFinderTool::hintOfHead(const HeadScores& scores, std::uint32_t layer, std::uint32_t head) const {
    QString text = tr("Layer %1, head %2").arg(layer).arg(head);
    for (const HeadRole role : headRoles) {
        text += '\n' + roleName(role) + "  " + QString::number(scores.of(role, layer, head), 'f', 3);
    }
    return hintOfPlace(state(), text, {.layer = layer, .head = head});
}

void HeadFinderTool::drawMaps(Sketch& sketch, QRectF area) const {
    const ModelSpec& spec = state().open().model->spec;
    const auto found = scores();
    takeTitle(sketch, area, tr("Three habits of heads"), tr("above %1 earns a badge").arg(headRoleThreshold),
              tr("The model reads a start token, then 50 random tokens said twice. A score is a head’s mean "
                 "attention "
                 "on one place; for induction, 49 tokens back during the repeat."),
              shortestExplainedPanel);
    const bool showsHabits = area.height() >= 400;
    const QRectF names = takeTop(area, showsHabits ? 58 : 20, 18);
    const LayerRows rows = takeLayerRows(sketch, area, spec.layers, state().layerIn(spec));
    constexpr double gap = 14;
    for (const HeadRole role : headRoles) {
        const QRectF column =
            cellAcross(area.adjusted(0, 0, gap, 0), headRoles.size(), static_cast<std::uint32_t>(role))
                .adjusted(0, 0, -gap, 0);
        QRectF heading(column.left(), names.top(), column.width(), names.height());
        sketch.spot({heading, roleMeaning(role)});
        QRectF row = takeTop(heading, 20);
        takeBadge(sketch, row, role, roleName(role));
        if (showsHabits) {
            drawRoleHabit(sketch, heading, role);
        }
        if (!found) {
            sketch.fill(column, theme().card, 4);
            drawMessage(sketch, column, strip().isRunning() ? tr("Scoring…") : tr("Press Find"));
            continue;
        }
        drawRemark(
            sketch, row,
            tr("%1 of %2").arg(countText(found->holders(role).size()), countText(found->of(role).size())));
        drawLayerGrid(
            sketch, rows, column,
            {.values = found->of(role),
             .columns = spec.heads,
             .shade = [](float score) { return weightShade(score * score); },
             .marked = std::pair(state().layerIn(spec), state().headIn(spec)),
             .decorate =
                 [&](const QRectF& cell, const Peak& peak) {
                     if (peak.value > headRoleThreshold) {
                         sketch.dot(cell.center(), std::min(cell.width(), cell.height()) < 9 ? 0.8 : 1.3,
                                    inkOn(weightShade(peak.value * peak.value)));
                     }
                 },
             .hint = [this, found](const Peak& peak) { return hintOfHead(*found, peak.row, peak.column); }});
    }
}

void HeadFinderTool::drawCopyingTest(Sketch& sketch, QRectF area, const HeadScores& scores) const {
    drawRemark(sketch, takePanelTitle(sketch, area, tr("Do they really copy?")), tr("repeat predicted"));
    const std::size_t count = scores.holders(HeadRole::Induction).size();
    if (area.height() >= 160) {
        takeSentences(sketch, area,
                      count > 0
                          ? tr("Random tokens can be predicted only by copying them from their first saying.")
                          : tr("No head of this model earns the induction badge, so none is switched off."));
    }
    const QStringList names{tr("Every head on"),
                            count == 1 ? tr("The induction head off")
                                       : tr("The %1 induction heads off").arg(count),
                            count == 1 ? tr("One other head off") : tr("%1 other heads off").arg(count)};
    const double height = std::min(area.height() / names.size(), 52.0);
    for (std::size_t index = 0; index < (count > 0 ? copyingTrialCount : 1); ++index) {
        QRectF row = takeTop(area, height);
        if (index == 2) {
            sketch.spot({row, tr("A random choice from the same layers, for comparison")});
        }
        QRectF name = takeTop(row, 18);
        QRectF bar = takeTop(row, 16);
        const bool hasRun = index < trials_.size();
        if (hasRun) {
            takeRight(name, sketch.text(name, tr("loss %1").arg(figureText(trials_[index].loss, 2)),
                                        theme().quiet, textFont(11), Qt::AlignRight));
        }
        sketch.text(name, names[static_cast<qsizetype>(index)], theme().text, textFont(12));
        sketch.text(takeRight(bar, 42, 4), hasRun ? percentText(trials_[index].accuracy) : "…", theme().text,
                    figureFont(12), Qt::AlignRight);
        drawShareBar(sketch, bar, 1, theme().card);
        if (hasRun) {
            drawShareBar(sketch, bar, trials_[index].accuracy, index == 1 ? theme().accent : theme().neutral);
        }
    }
}

void HeadFinderTool::drawHolders(Sketch& sketch, QRectF area, const HeadScores& scores) {
    const ModelSpec& spec = state().open().model->spec;
    const std::uint32_t selected = state().layerIn(spec) * spec.heads + state().headIn(spec);
    takePanelTitle(sketch, area, tr("Highest scores"));
    QRectF tabs = takeTop(area, 21, 6);
    takeTabs(sketch, tabs, {roleName(headRoles[0]), roleName(headRoles[1]), roleName(headRoles[2])},
             static_cast<qsizetype>(listed_), [this](qsizetype index) {
                 listed_ = headRoles.at(index);
                 redraw();
             });
    takePlaceButtons(sketch, area, state(), {.layer = selected / spec.heads, .head = selected % spec.heads});
    const std::vector<float>& values = scores.of(listed_);
    const TableRows rows = tableRowsIn(area, std::min<std::size_t>(values.size(), area.height() / 22));
    for (const std::uint32_t index : strongestWith(values, rows.count, selected)) {
        const std::uint32_t layer = index / spec.heads;
        const std::uint32_t head = index % spec.heads;
        QRectF row = takeTop(area, rows.height);
        markHintedRow(sketch, row, index == selected, hintOfHead(scores, layer, head));
        takeHeadName(sketch, row, spec, {&scores, layer, head});
        takeSwitchLink(sketch, row, state(), headEdit(layer, head));
        sketch.text(takeRight(row, 36, 4), QString::number(values[index], 'f', 2), theme().text,
                    figureFont(12), Qt::AlignRight);
        drawShareBar(sketch, row, values[index], theme().accent);
    }
}

} // namespace lamella
