#include "block/views.h"

#include "analysis/statistics.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

void drawRailEnd(Sketch& sketch, const QRectF& tile, BlockState& state, Step step, bool selected) {
    const bool isFirst = step == Step::Embedding;
    sketch.fill(tile, theme().dark ? theme().card : theme().panel, 5);
    if (selected) {
        sketch.outline(tile, theme().accent, 5, 1.5);
    }
    sketch.text(tile, isFirst ? QObject::tr("In") : QObject::tr("Out"),
                selected ? theme().text : theme().quiet, textFont(11, QFont::Medium), Qt::AlignHCenter);
    sketch.spot({tile, isFirst ? QObject::tr("The embedding (Home)") : QObject::tr("The draw (End)"),
                 [&state, step] { state.selection().setStep(step); }});
}

} // namespace

void drawLayerRail(Sketch& sketch, QRectF area, BlockState& state) {
    area.adjust(4, 1, -2, -1);
    sketch.text(takeLeft(area, 40), QObject::tr("Layer"), theme().quiet, textFont(12));
    const std::uint32_t layers = state.spec().layers;
    drawRailEnd(sketch, takeLeft(area, 28, 6), state, Step::Embedding, state.step() == Step::Embedding);
    const QRectF rail = takeLeft(area, std::min(area.width() - 194, layers * 72.0), 4);
    drawRailEnd(sketch, takeLeft(area, 32, 10), state, Step::Draw, state.step() > Step::FeedForwardSum);
    sketch.word(takeTop(area, 20), QObject::tr("Heads’ push to %1").arg(state.quotedPrediction()),
                theme().quiet, textFont(11));
    sketch.link(takeTop(area, 18),
                state.isSearching() ? QObject::tr("Reading every head…")
                                    : QObject::tr("Find the strongest head"),
                QObject::tr("Open the head that adds most to the logit of %1").arg(state.quotedPrediction()),
                [&state] {
                    state.selection().setStep(Step::Attention);
                    state.selectMostTellingHead();
                });

    const std::vector<float>& pushes = state.attribution().attention;
    const Statistics range = statisticsOf(pushes);
    const double above = std::max(range.maximum, 0.0);
    const double extent = above - std::min(range.minimum, 0.0);
    const double pitch = rail.width() / layers;
    const double plotHeight = rail.height() - 19;
    const double zero = std::round(rail.top() + 4 + plotHeight * reachOf(above, extent));
    const std::uint32_t stride = pitch >= 16 ? 1 : pitch >= 6 ? 5 : 10;
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        const bool selected = layer == state.layer() && isInBlock(state.step());
        const QRectF tile = cellAcross(rail, layers, layer).adjusted(0, 0, pitch >= 12 ? -2 : -1, 0);
        const double radius = std::min(5.0, tile.width() / 3);
        sketch.fill(tile, theme().dark ? theme().card : theme().panel, radius);
        const double reach = reachOf(pushes[layer], extent) * plotHeight;
        const double inset = std::floor(tile.width() / 5);
        sketch.fill(QRectF(tile.left() + inset, zero, tile.width() - 2 * inset,
                           -std::copysign(std::max(std::abs(reach), 1.0), reach))
                        .normalized()
                        .intersected(tile),
                    signColor(pushes[layer]));
        if (selected) {
            sketch.outline(tile, theme().accent, radius, 1.5);
        }
        sketch.spot({tile,
                     QObject::tr("Layer %1\nIts heads add %2 to the logit of %3, and its FFN %4")
                         .arg(QString::number(layer), signedText(pushes[layer]), state.quotedPrediction(),
                              signedText(state.attribution().feedForward[layer])),
                     [&state, layer] { state.selection().setLayer(layer); }});
    }
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        const bool selected = layer == state.layer() && isInBlock(state.step());
        const bool isClear =
            stride == 1 || !isInBlock(state.step()) || std::abs(layer * pitch - state.layer() * pitch) >= 22;
        if (selected || (layer % stride == 0 && isClear)) {
            const QRectF label(cellAcross(rail, layers, layer).center().x() - 13, rail.bottom() - 15, 24, 13);
            if (selected && stride > 1) {
                sketch.fill(label, theme().window, 3);
            }
            sketch.text(label, QString::number(layer), selected ? theme().text : theme().quiet,
                        textFont(10, selected ? QFont::DemiBold : QFont::Normal), Qt::AlignHCenter);
        }
    }
}

} // namespace lamella
