#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"

namespace lamella {

StepPage normStep(BlockState& state, bool feedForward) {
    const std::span<const float> input = state.at(feedForward ? Tap::ResidualMid : Tap::ResidualIn).values;
    const std::span<const float> output =
        state.at(feedForward ? Tap::FeedForwardNorm : Tap::AttentionNorm).values;
    const std::vector<float> gain = state.model().readRow(
        {feedForward ? WeightRole::FeedForwardNorm : WeightRole::AttentionNorm, state.layer()});
    const float epsilon = state.spec().normEpsilon;
    const QString divisor = figureText(normDivisor(input, epsilon));
    const std::uint32_t dimension = pickedOrStrongest(state, BlockState::Pick::Dimension, output);
    const QString h = feedForward ? "h′" : "h";
    return {feedForward ? QObject::tr("RMSNorm, before the FFN") : QObject::tr("RMSNorm, before attention"),
            QObject::tr(
                "A copy of the stream is divided by its root mean square, then multiplied by a learned gain. "
                "Only the scale changes: unlike LayerNorm, it does not remove the mean."),
            QString("x = g ⊙ %1 / rms        rms = √( mean(%1<sup>2</sup>) + ε )").arg(h),
            QString("x[%1] = %2 × %3 / %4 = %5     ε = %6")
                .arg(QString::number(dimension), figureText(gain[dimension]), figureText(input[dimension]),
                     divisor, figureText(output[dimension]), QString::number(epsilon)),
            [=, &state](Sketch& sketch, QRectF area) {
                const std::vector<float> scaled = normalised(input, epsilon);
                const QRectF card =
                    takeCard(sketch, area, area.height() * 0.29, QObject::tr("The largest outputs"),
                             QObject::tr("click any bar to follow its value"));
                drawValueTable(sketch, card,
                               {{QObject::tr("Index"), h, "÷ " + divisor, QObject::tr("× gain"), "= x"},
                                output,
                                [&](std::uint32_t index) {
                                    return QStringList{QString::number(index), figureText(input[index]),
                                                       figureText(scaled[index]), figureText(gain[index]),
                                                       figureText(output[index])};
                                },
                                dimension,
                                picker(state, BlockState::Pick::Dimension)});
                drawPlotRows(sketch, area,
                             {{QObject::tr("Input %1").arg(h), meanAndRms(input), {h, input}},
                              {QObject::tr("÷ rms %1").arg(divisor),
                               QObject::tr("the mean is scaled, not removed: ") + meanAndRms(scaled),
                               {"(" + h + " / rms)", scaled}},
                              {QObject::tr("× gain g"),
                               QObject::tr("learned, the same for every token"),
                               {.name = "g", .values = gain, .barColor = theme().neutral}},
                              {QObject::tr("= output x"), meanAndRms(output), {"x", output}}},
                             state, BlockState::Pick::Dimension, dimension);
            }};
}

} // namespace lamella
