#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lamella {
namespace {

void drawRunningLogit(Sketch& sketch, QRectF area, BlockState& state, std::optional<std::uint32_t> current) {
    const std::vector<float> sums = state.attribution().runningLogit();
    const auto count = static_cast<std::uint32_t>(sums.size());
    const Statistics range = statisticsOf(sums);
    const double low = std::min(range.minimum, 0.0);
    const double high = std::max(range.maximum, 0.0);
    const QRectF scale = takeLeft(area, 38, 6);
    const QRectF axis = takeBottom(area, 14, 4);
    area.adjust(0, 6, 0, 0);
    const auto yOf = [&](double value) {
        return area.bottom() - area.height() * std::abs(reachOf(value - low, high - low));
    };
    sketch.fill({area.left(), std::round(yOf(0)), area.width(), 1}, theme().line);
    for (const double value : std::set{low, high}) {
        sketch.text({scale.left(), yOf(value) - 6, scale.width(), 12}, figureText(value, 1), theme().quiet,
                    figureFont(10), Qt::AlignRight);
    }
    sketch.text(axis, QObject::tr("embedding"), theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("attention and FFN of each layer, in turn"), theme().quiet, textFont(10),
                Qt::AlignHCenter);
    sketch.text(axis, QObject::tr("layer %1").arg(state.spec().layers - 1), theme().quiet, textFont(10),
                Qt::AlignRight);
    for (std::uint32_t index = 0; index < count; ++index) {
        const QRectF column = cellAcross(area, count, index);
        const bool isAttention = index % 2 == 1;
        const std::uint32_t layer = index == 0 ? 0 : (index - 1) / 2;
        const double from = yOf(index == 0 ? 0 : sums[index - 1]);
        const double to = yOf(sums[index]);
        if (index == current) {
            sketch.fill(column.adjusted(-2, -4, 1, 2), blend(theme().card, theme().text, 0.14), 3);
        }
        const QColor color = index == 0    ? theme().neutral
                             : isAttention ? theme().accent
                                           : theme().feedForward;
        sketch.fill(QRectF(QPointF(column.left(), to), QPointF(column.right(), yOf(0))).normalized(),
                    QColor(color.red(), color.green(), color.blue(), 22));
        sketch.fill({column.left(), std::min(from, to), std::max(column.width() - 1, 1.0),
                     std::max(std::abs(to - from), 1.5)},
                    color);
        const Attribution& parts = state.attribution();
        const QString name = index == 0    ? QObject::tr("The embedding")
                             : isAttention ? QObject::tr("Layer %1’s attention").arg(layer)
                                           : QObject::tr("Layer %1’s FFN").arg(layer);
        const float push = index == 0    ? parts.embedding
                           : isAttention ? parts.attention[layer]
                                         : parts.feedForward[layer];
        const Step step = index == 0    ? Step::Embedding
                          : isAttention ? Step::AttentionSum
                                        : Step::FeedForwardSum;
        sketch.spot(
            {column,
             QObject::tr("%1 adds %2, making %3").arg(name, signedText(push), figureText(sums[index], 2)),
             [&state, layer, step] {
                 state.selection().setLayer(layer);
                 state.selection().setStep(step);
             }});
    }
}

} // namespace

StepCard runningLogitCard(BlockState& state, std::optional<std::uint32_t> marked) {
    return {QObject::tr("Logit by layer"), [&state, marked](Sketch& sketch, QRectF area) {
                drawRunningLogit(sketch, area, state, marked);
                return QObject::tr("%1 ends at %2")
                    .arg(state.quotedPrediction(),
                         figureText(state.rowAt(Tap::Logits)[state.prediction().token.id], 2));
            }};
}

} // namespace lamella
