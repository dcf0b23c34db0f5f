#include "why/attribution_tool.h"

#include "analysis/statistics.h"
#include "shell/workbench.h"
#include "why/push_table.h"
#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/vector_strip.h"

namespace lamella {
namespace {

/// Takes all of a part's pushes, as bars that zoom, from the top of `area` if its table can spare the room.
void takeAllPushes(Sketch& sketch, QRectF& area, VectorStrip strip) {
    if (area.height() >= 130) {
        strip.scale = magnitudePercentile(strip.values, 1);
        drawBars(sketch, takeTop(area, std::min(area.height() * 0.28, 90.0), 6), strip);
    }
}

} // namespace

void AttributionTool::drawHeadDetail(Sketch& sketch, QRectF area) {
    const std::uint32_t layer = state().layer();
    const std::uint32_t head = state().head();
    QRectF title = takePanelTitle(sketch, area, tr("Layer %1, head %2").arg(layer).arg(head));
    state().badges(layer, head).take(sketch, title, true);
    std::optional<std::uint32_t> marked = state().bench().selection.source();
    marked = marked <= state().trace().position ? marked : std::nullopt;
    const auto placeOf = [layer, head](std::optional<std::uint32_t> source) {
        return BlockPlace{.layer = layer, .head = head, .source = source};
    };
    takePlaceButtons(sketch, area, state(), placeOf(marked), headEdit(layer, head));
    const auto pushes = sources();
    if (!pushes) {
        drawPending(sketch, area, state(), Workings::Topic::SourcePushes, {});
        return;
    }
    if (headFactor(state().inspection()->edits, layer, head) == 0) {
        drawMessage(sketch, area, tr("This head is switched off, so it adds nothing."));
        return;
    }
    sketch.text(
        takeTop(area, 18, 4),
        tr("It adds %1, which it reads from these tokens.").arg(pushText(heads()->ofLayer(layer)[head])),
        theme().quiet, textFont(12));
    const std::span<const float> weights = state().trace().at(Tap::Pattern, layer).row(head);
    const auto nameOf = [this](std::uint32_t source) {
        return tr("Position %1, %2")
            .arg(QString::number(source), state().quoted(state().inspection()->tokens[source]));
    };
    takeAllPushes(sketch, area,
                  {.values = *pushes,
                   .marked = marked,
                   .pick = [this, placeOf](std::uint32_t source) { state().select(placeOf(source)); },
                   .describe = nameOf,
                   .zoom = Zoom::Positions});
    const auto drawCells = [&](QRectF& row, const QStringList& cells, bool isHeading) {
        sketch.text(takeLeft(row, 36), cells[0], theme().quiet, figureFont(11));
        sketch.word(takeLeft(row, 76, 2), cells[1], isHeading ? theme().quiet : theme().text,
                    textFont(isHeading ? 11 : 13));
        sketch.text(takeLeft(row, 52, 12), cells[2], isHeading ? theme().quiet : theme().accent,
                    isHeading ? textFont(11) : figureFont(12), Qt::AlignRight);
    };
    QRectF headings = takeTop(area, 17);
    drawCells(headings, {{}, tr("Token"), tr("Attention")}, true);
    drawRemark(sketch, headings, tr("Push"));
    drawPushTable(
        sketch, area,
        {*pushes, [&](std::size_t count) { return strongestWith(*pushes, count, marked); }, marked,
         [&](std::uint32_t source) { return hintOfPlace(state(), nameOf(source), placeOf(source)); },
         [&](QRectF& row, std::uint32_t source) {
             drawCells(
                 row,
                 {QString::number(source), state().labelAt(source), QString::number(weights[source], 'f', 3)},
                 false);
         }});
}

void AttributionTool::drawFeedForwardDetail(Sketch& sketch, QRectF area) {
    const std::uint32_t layer = state().layer();
    const QRectF title = takePanelTitle(sketch, area, tr("Layer %1’s FFN").arg(layer));
    drawRemark(sketch, title, tr("%1 neurons").arg(countText(state().spec().ffn)));
    const std::optional<std::uint32_t> marked = neuron_ < state().spec().ffn ? neuron_ : std::nullopt;
    const auto placeOf = [layer](std::optional<std::uint32_t> neuron) {
        return BlockPlace{.layer = layer,
                          .step = Step::FeedForward,
                          .cell = neuron ? std::optional(TraceCell{{Tap::Activation, layer}, 0, *neuron})
                                         : std::nullopt};
    };
    takePlaceButtons(sketch, area, state(), placeOf(marked), feedForwardEdit(layer));
    const auto pushes = neurons();
    if (!pushes) {
        drawPending(sketch, area, state(), Workings::Topic::NeuronPushes,
                    tr("Reading this layer’s weights…"));
        return;
    }
    if (state().isOff(feedForwardEdit(layer))) {
        drawMessage(sketch, area, tr("This FFN is switched off, so it adds nothing."));
        return;
    }
    sketch.text(takeTop(area, 18, 4),
                tr("It adds %1, the sum of its neurons’ pushes.")
                    .arg(pushText(state().attribution().feedForward[layer])),
                theme().quiet, textFont(12));
    const auto mark = [this](std::uint32_t neuron) {
        neuron_ = neuron;
        redraw();
    };
    const auto nameOf = [](std::uint32_t neuron) { return tr("Neuron %1").arg(neuron); };
    takeAllPushes(sketch, area, {.values = *pushes, .marked = marked, .pick = mark, .describe = nameOf});
    QRectF headings = takeTop(area, 17);
    sketch.text(takeLeft(headings, 44), tr("Neuron"), theme().quiet, textFont(11));
    sketch.text(takeLeft(headings, 60), tr("Activation"), theme().quiet, textFont(11), Qt::AlignRight);
    drawRemark(sketch, headings.adjusted(0, 0, -64, 0), tr("Push"));
    drawPushTable(sketch, area,
                  {*pushes, [&](std::size_t count) { return strongestWith(*pushes, count, marked); }, marked,
                   [&](std::uint32_t neuron) {
                       Hint hint = hintOfPlace(state(), nameOf(neuron), placeOf(neuron));
                       hint.click = [mark, neuron] { mark(neuron); };
                       return hint;
                   },
                   [&](QRectF& row, std::uint32_t neuron) {
                       sketch.text(takeLeft(row, 44), QString::number(neuron), theme().text, figureFont(12));
                       sketch.text(takeLeft(row, 60, 10),
                                   figureText(state().trace().at(Tap::Activation, layer).values[neuron], 2),
                                   theme().feedForward, figureFont(12), Qt::AlignRight);
                       takeSwitchLink(sketch, row, state(), neuronEdit(layer, neuron));
                   }});
}

void AttributionTool::drawEmbeddingDetail(Sketch& sketch, QRectF area) const {
    takePanelTitle(sketch, area, tr("The embedding"));
    takePlaceButtons(sketch, area, state(), {.step = Step::Embedding});
    takeSentences(
        sketch, area,
        tr("The embedding of %1 adds %2 to %3. It is in the stream before any layer has run, so it knows "
           "nothing of the other tokens.")
            .arg(state().quoted(state().trace().token), pushText(state().attribution().embedding, 3),
                 state().goalText()));
}

} // namespace lamella
