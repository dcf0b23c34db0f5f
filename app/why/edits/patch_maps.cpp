#include "why/edits/patch_study.h"

#include "why/edits/edit_look.h"
#include "widgets/card.h"
#include "widgets/layer_grid.h"
#include "widgets/sketch_parts.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double patchLabelDepth = 52;

/// The residual holds all that was worked out, so it can recover everything; a branch or a head seldom does.
float fullRecoveryOf(const PatchStudy& study, PatchPart part) {
    const auto best = part == PatchPart::Residual ? std::vector<PatchCell>() : study.strongest(part, 1);
    return best.empty() ? 1 : std::max(std::abs(best.front().outcome.recovery), 0.05F);
}

void drawRecoveryScale(Sketch& sketch, QRectF row, float scale) {
    const QFont font = figureFont(10);
    const QString high = signedText(scale, scale == 1 ? 0 : 2);
    sketch.text(takeRight(row, textWidth(high, font), 4), high, theme().quiet, font);
    const QRectF bar = takeRight(row, 44, 4);
    QLinearGradient shades(bar.topLeft(), bar.topRight());
    shades.setStops({{0, signColor(-1)}, {0.5, theme().card}, {1, signColor(1)}});
    sketch.painter.fillRect(QRectF(bar.left(), std::round(bar.center().y()) - 4, bar.width(), 8), shades);
    sketch.text(row, signedText(-scale, scale == 1 ? 0 : 2), theme().quiet, font, Qt::AlignRight);
}

void labelPatchedToken(Sketch& sketch, const QRectF& cell, double top, const PatchStudy& study,
                       std::uint32_t position) {
    const bool differs = study.task.clean[position] != study.task.corrupt[position];
    const bool isLast = position + 1 == study.task.clean.size();
    if (differs) {
        sketch.fill({cell.left(), top + 1, cell.width(), 3}, theme().accent, 1);
    }
    if (cell.width() >= 12 || position == study.task.firstDifference() || isLast) {
        sketch.slantedText({cell.center().x() + 2, top + 8}, patchLabelDepth - 8,
                           tokenLabel(study.model->tokenizer, study.task.clean[position]),
                           differs ? theme().accent : theme().quiet,
                           textFont(11, differs ? QFont::DemiBold : QFont::Normal));
    }
}

QString patchHint(const PatchStudy& study, const PatchCell& cell, bool isKnown) {
    QString text = PatchStudy::nameOf(cell);
    if (cell.part != PatchPart::Heads) {
        text += ' ' + quotedToken(study.model->tokenizer, study.task.clean[cell.column]);
    }
    return text +
           (isKnown ? QObject::tr("\nrecovers %1").arg(figureText(cell.outcome.recovery))
                    : QObject::tr("\nnot tried yet")) +
           study.badgesOf(cell).hint();
}

void drawPatchGrid(Sketch& sketch, const LayerRows& rows, const QRectF& column, const PatchStudy& study,
                   PatchPart part, const PatchActions& actions) {
    const auto cellAt = [&study, part](std::uint32_t layer, std::uint32_t index) {
        const auto map = study.maps.find(part);
        return map == study.maps.end() ? std::nullopt : map->second.at(layer, index);
    };
    LayerGrid grid{.columns = patchColumns(study.task, part, study.model->spec)};
    std::vector<float> recoveries;
    for (std::uint32_t layer = 0; layer < study.model->spec.layers; ++layer) {
        for (std::uint32_t index = 0; index < grid.columns; ++index) {
            recoveries.push_back(cellAt(layer, index).value_or(PatchCell()).outcome.recovery);
        }
    }
    grid.values = recoveries;
    if (const auto cell = study.explained(); cell && cell->part == part) {
        grid.marked = {cell->layer, cell->column};
    }
    const float scale = fullRecoveryOf(study, part);
    grid.shade = [scale](float value) { return effectShade(value, scale); };
    grid.decorate = [&](const QRectF& cell, const Peak& peak) {
        if (!cellAt(peak.row, peak.column)) {
            sketch.fill(cell, blend(theme().panel, theme().card, 0.6));
        } else if (cell.width() >= 34 && cell.height() >= 13 && std::abs(peak.value) >= scale / 10) {
            sketch.text(cell, figureText(peak.value, 2), inkOn(grid.shade(peak.value)), figureFont(10),
                        Qt::AlignHCenter);
        } else {
            study.badgesOf({part, peak.row, peak.column}).drawIn(sketch, cell, inkOn(grid.shade(peak.value)));
        }
        if (part != PatchPart::Heads && peak.row + 1 == rows.view.end) {
            labelPatchedToken(sketch, cell, rows.box.bottom(), study, peak.column);
        }
    };
    grid.hint = [&study, &actions, cellAt, part](const Peak& peak) {
        const std::optional<PatchCell> cell = cellAt(peak.row, peak.column);
        Hint hint{.text = patchHint(study, cell.value_or(PatchCell{part, peak.row, peak.column}),
                                    cell.has_value())};
        if (cell) {
            hint.click = [&actions, cell] { actions.pick(*cell); };
            hint.open = [&actions, cell] { actions.openOnBlock(*cell); };
        }
        return hint;
    };
    drawLayerGrid(sketch, rows, column, grid);
}

} // namespace

void drawPatchMaps(Sketch& sketch, QRectF area, const PatchStudy& study, const PatchActions& actions) {
    paintCard(sketch.painter, area);
    area.adjust(12, 10, -14, -4);
    if (!study.model) {
        drawMessage(sketch, area,
                    QObject::tr("Give two prompts of equal length that lead to different answers."));
        return;
    }
    QRectF heading = takeTop(area, 20, 22);
    const QRectF foot = takeBottom(area, patchLabelDepth);
    const auto explained = study.explained();
    const LayerRows rows = takeLayerRows(sketch, area, study.model->spec.layers,
                                         explained ? std::optional(explained->layer) : std::nullopt);
    const QRectF heads = takeRight(
        area, std::clamp(study.model->spec.heads * 14.0, area.width() * 0.33, area.width() * 0.45), 20);

    heading.setLeft(area.left());
    QRectF headsHeading = takeRight(heading, heads.width(), 20);
    takeTabs(sketch, heading, {QObject::tr("Residual"), QObject::tr("Attention"), QObject::tr("FFN")},
             static_cast<qsizetype>(study.shownPart),
             [&actions](qsizetype index) { actions.showPart(static_cast<PatchPart>(index)); });
    takeTabs(sketch, headsHeading, {QObject::tr("Heads")}, 0, {});
    drawRecoveryScale(sketch, heading, fullRecoveryOf(study, study.shownPart));
    drawRecoveryScale(sketch, headsHeading, fullRecoveryOf(study, PatchPart::Heads));
    drawPatchGrid(sketch, rows, area, study, study.shownPart, actions);
    drawPatchGrid(sketch, rows, heads, study, PatchPart::Heads, actions);
    drawMessage(sketch, {heads.left(), rows.box.bottom() + 4, heads.width(), foot.height() - 12},
                QObject::tr("Layers run downwards. A head is patched at all tokens."));
}

} // namespace lamella
