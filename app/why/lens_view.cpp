#include "why/lens_tool.h"

#include "shell/workbench.h"
#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/layer_grid.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <cmath>

namespace lamella {
namespace {

constexpr double shortestWordedRow = 11;

Hint hintOfReading(WhyState& state, std::uint32_t position, std::uint32_t layer, const LensReading& reading) {
    QString text = QObject::tr("Position %1, after layer %2").arg(position).arg(layer);
    for (std::size_t place = 0; place < std::min<std::size_t>(reading.best.size(), 3); ++place) {
        text += '\n' + state.quoted(reading.best[place].id) + "  " + percentText(reading.best[place].score);
    }
    return hintOfPlace(state, text, {.position = position, .layer = layer, .step = Step::FeedForwardSum});
}

} // namespace

void LensTool::draw(Sketch& sketch, const Panels& panels) {
    drawGrid(sketch, panels.main);
    if (const auto column = selectedColumn()) {
        drawLensCourse(sketch, panels.upper, state(), *column);
        drawGuesses(sketch, panels.lower, *column);
    } else {
        drawPending(sketch, panels.upper, state(), Workings::Topic::LensColumn,
                    tr("Reading the unembedding…"));
    }
}

void LensTool::drawGrid(Sketch& sketch, QRectF area) {
    constexpr double heightBesideRows = 130;
    const bool showsWords = (area.height() - heightBesideRows) / state().spec().layers >= shortestWordedRow;
    takeTitle(
        sketch, area, tr("If it stopped early"),
        showsWords ? tr("a stronger colour is a surer guess") : tr("scroll to zoom in on the words"),
        tr("Each cell sends the stream after one layer straight to the unembedding, and shows the best guess "
           "at the next token. Gold marks the guess that the model ends with."),
        shortestExplainedPanel);
    QRectF reads = takeTop(area, 31, 2);
    QRectF follows = takeBottom(area, 17, 4);
    const LayerRows rows = takeLayerRows(sketch, area, state().spec().layers, state().layer());
    follows.moveTop(area.bottom() + 4);
    sketch.text(takeLeft(reads, 26).adjusted(0, 13, 0, 0), tr("read"), theme().quiet, textFont(10));
    sketch.text(takeLeft(follows, 26), tr("next"), theme().quiet, textFont(10));
    const std::uint32_t count = window_.end - window_.begin;
    for (std::uint32_t position = window_.begin; position < window_.end; ++position) {
        const auto own = [&](const QRectF& row) {
            return cellAcross(row, count, position - window_.begin).adjusted(0, 0, -2, 0);
        };
        const bool isSelected = position == state().trace().position;
        QRectF name = own(reads);
        sketch.spot({name, tr("Select this token"),
                     [this, position] { state().bench().selection.setToken(position); }});
        sketch.text(takeTop(name, 13), QString::number(position), theme().quiet, figureFont(10),
                    Qt::AlignHCenter);
        sketch.word(name, state().labelAt(position), isSelected ? theme().accent : theme().text,
                    textFont(12, QFont::DemiBold), Qt::AlignHCenter);
        if (position + 1 < tokens_.size()) {
            sketch.word(own(follows), state().labelAt(position + 1), theme().quiet, textFont(12),
                        Qt::AlignHCenter);
        }
        if (const LensColumn* column = columnAt(position)) {
            drawColumn(sketch, rows, own(area), *column);
        } else {
            sketch.hatch(own(area));
        }
    }
    const QRectF selected =
        cellAcross(area, count, state().trace().position - window_.begin).adjusted(-2, 0, 0, 0);
    sketch.outline(selected.adjusted(0, -34, 0, 1), theme().accent, 5);
    if (rows.view.contains(state().layer())) {
        sketch.outline(rows.rowIn(selected, state().layer()).adjusted(0, -2, 0, 1), theme().text, 3, 1.5);
    }
}

void LensTool::drawColumn(Sketch& sketch, const LayerRows& rows, const QRectF& box,
                          const LensColumn& column) const {
    const TokenRanking& last = column.layers.back().best;
    for (std::uint32_t layer = rows.view.begin; layer < rows.view.end; ++layer) {
        const QRectF cell = rows.rowIn(box, layer).adjusted(0, 0, 0, rows.pitch() >= 5 ? -1 : 0);
        const TokenRanking& best = column.layers[layer].best;
        if (best.empty()) {
            sketch.hatch(cell);
            continue;
        }
        const bool isFinal = !last.empty() && best.front().id == last.front().id;
        const QRgb shade = mixRgb(theme().card.rgb(), (isFinal ? theme().accent : theme().neutral).rgb(),
                                  isFinal ? 0.15 + 0.85 * best.front().score : 0.8 * best.front().score);
        sketch.painter.fillRect(cell.toRect(), shade);
        if (rows.pitch() >= shortestWordedRow) {
            sketch.word(cell.adjusted(2, 0, -2, 0), tokenLabel(state().model().tokenizer, best.front().id),
                        inkOn(shade),
                        textFont(rows.pitch() >= 22   ? 12
                                 : rows.pitch() >= 15 ? 11
                                                      : 10,
                                 isFinal ? QFont::DemiBold : QFont::Normal),
                        Qt::AlignHCenter);
        }
    }
    sketch.spot(box, [this, rows, box, column](QPointF point) {
        const std::uint32_t layer = rows.layerAt(point.y());
        Hint hint = hintOfReading(state(), column.position, layer, column.layers[layer]);
        hint.box = rows.rowIn(box, layer);
        return hint;
    });
}

void LensTool::drawGuesses(Sketch& sketch, QRectF area, const LensColumn& column) const {
    const std::uint32_t layer = state().layer();
    drawRemark(sketch, takePanelTitle(sketch, area, tr("After layer %1").arg(layer)),
               tr("click a guess to follow it"));
    takePlaceButtons(sketch, area, state(), {.layer = layer, .step = Step::FeedForwardSum});
    const LensReading& reading = column.layers[layer];
    if (reading.best.empty()) {
        drawMessage(sketch, area, tr("The logits are not finite here."));
        return;
    }
    // The goal's tokens always have a row, with their true ranks.
    const Tokens followed = state().followed();
    const TableRows rows = tableRowsIn(area, reading.best.size());
    std::map<std::uint32_t, RankedToken> byRank;
    for (std::size_t index = 0; index < followed.size(); ++index) {
        byRank[reading.followed[index].rank] = {followed[index], reading.followed[index].probability};
    }
    for (std::uint32_t place = 0; place < reading.best.size() && byRank.size() < rows.count; ++place) {
        byRank.emplace(place + 1, reading.best[place]);
    }
    for (const auto& [rank, token] : byRank) {
        const bool isTarget = token.id == state().goal().target;
        QRectF row = takeTop(area, rows.height);
        markTableRow(sketch, row, isTarget, [this, id = token.id] {
            state().setGoal({id, state().goal().against});
        });
        sketch.text(takeLeft(row, 48), countText(rank), theme().quiet, figureFont(11));
        sketch.word(takeLeft(row, row.width() * 0.4, 6), tokenLabel(state().model().tokenizer, token.id),
                    theme().text, textFont(13));
        sketch.text(takeRight(row, 46), percentText(token.score), theme().text, figureFont(12),
                    Qt::AlignRight);
        drawShareBar(sketch, row, token.score, isTarget ? theme().accent : theme().neutral);
    }
}

} // namespace lamella
