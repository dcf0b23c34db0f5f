#include "why/attribution_tool.h"

#include "analysis/statistics.h"
#include "shell/workbench.h"
#include "why/push_table.h"
#include "why/why_parts.h"

namespace lamella {

void AttributionTool::drawRanking(Sketch& sketch, QRectF area) {
    takePanelTitle(sketch, area, tr("Strongest pushes"));
    QRectF tabs = takeTop(area, 21, 6);
    takeTabs(sketch, tabs, {tr("Heads for"), tr("Heads against"), tr("FFNs"), tr("Tokens")},
             static_cast<qsizetype>(ranking_), [this](qsizetype index) {
                 ranking_ = static_cast<Ranking>(index);
                 emit state().changed();
             });
    const auto pushes = heads();
    if (ranking_ == Ranking::FeedForwards) {
        drawRankedFeedForwards(sketch, area);
    } else if (!pushes) {
        drawPending(sketch, area, state(), Workings::Topic::HeadPushes, {});
    } else if (ranking_ == Ranking::Sources) {
        drawRankedSources(sketch, area);
    } else {
        drawRankedHeads(sketch, area, *pushes);
    }
}

void AttributionTool::drawRankedHeads(Sketch& sketch, QRectF area, const HeadPushes& heads) const {
    const float sign = ranking_ == Ranking::HeadsFor ? 1 : -1;
    const auto choose = [&](std::size_t count) {
        std::vector<std::uint32_t> order = furthest(heads.pushes, count, sign);
        std::erase_if(order, [&](std::uint32_t index) { return heads.pushes[index] * sign <= 0; });
        return order;
    };
    if (choose(1).empty()) {
        drawMessage(sketch, area, tr("No head pushes this way."));
    }
    const std::uint32_t selected = state().layer() * heads.heads + state().head();
    drawPushTable(
        sketch, area,
        {heads.pushes, choose, selectedPart() == Part::Head ? std::optional(selected) : std::nullopt,
         [&](std::uint32_t index) { return hintOfHead(heads, index / heads.heads, index % heads.heads); },
         [&](QRectF& row, std::uint32_t index) {
             const std::uint32_t layer = index / heads.heads;
             const std::uint32_t head = index % heads.heads;
             takeHeadName(sketch, row, state().spec(), state().badges(layer, head));
             takeSwitchLink(sketch, row, state(), headEdit(layer, head));
         }});
}

void AttributionTool::drawRankedFeedForwards(Sketch& sketch, QRectF area) const {
    const std::vector<float>& pushes = state().attribution().feedForward;
    drawPushTable(sketch, area,
                  {pushes, [&](std::size_t count) { return strongest(pushes, count); },
                   selectedPart() == Part::FeedForward ? std::optional(state().layer()) : std::nullopt,
                   [this](std::uint32_t layer) { return hintOfFeedForward(layer); },
                   [&](QRectF& row, std::uint32_t layer) {
                       sketch.text(takeLeft(row, 76, 2), tr("Layer %1").arg(layer), theme().text,
                                   textFont(12));
                       takeSwitchLink(sketch, row, state(), feedForwardEdit(layer));
                   }});
}

void AttributionTool::drawRankedSources(Sketch& sketch, QRectF area) {
    const auto totals = sourceTotals();
    if (!totals) {
        drawPending(sketch, area, state(), Workings::Topic::SourceTotals, tr("Reading the cached values…"));
        return;
    }
    const std::uint32_t heads = state().spec().heads;
    const auto carrierOf = [&](std::uint32_t source) {
        return headName(totals->carriers[source] / heads, totals->carriers[source] % heads);
    };
    drawPushTable(
        sketch, area,
        {totals->pushes, [&](std::size_t count) { return strongest(totals->pushes, count); },
         state().bench().selection.source(),
         [&](std::uint32_t source) {
             return hintOfPlace(
                 state(),
                 tr("All heads together bring %1 from position %2, and head %3 most of all")
                     .arg(signedText(totals->pushes[source], 3), QString::number(source), carrierOf(source)),
                 {.layer = totals->carriers[source] / heads,
                  .head = totals->carriers[source] % heads,
                  .source = source});
         },
         [&](QRectF& row, std::uint32_t source) {
             sketch.text(takeLeft(row, 36), QString::number(source), theme().quiet, figureFont(11));
             sketch.word(takeLeft(row, 76, 4), state().labelAt(source), theme().text, textFont(13));
             sketch.text(takeRight(row, 62, 2), tr("by %1").arg(carrierOf(source)), theme().quiet,
                         textFont(11), Qt::AlignRight);
         }});
}

} // namespace lamella
