#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// The SiLU curve, with the strongest neurons on it.
void drawSiluCurve(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t marked) {
    const std::span<const float> gates = state.at(Tap::Gate).values;
    const Statistics range = statisticsOf(gates);
    const double left = std::min(range.minimum, -4.0);
    const double right = std::max(range.maximum, 2.0);
    const double floor = -0.3 - right / 20;
    const QRectF axis = takeBottom(area, 14, 2);
    area.adjust(4, 6, -4, 0);
    const auto pointOf = [&](double gate) {
        return QPointF(area.left() + area.width() * (gate - left) / (right - left),
                       area.bottom() -
                           area.height() * (silu(static_cast<float>(gate)) - floor) / (right - floor));
    };
    sketch.fill({area.left(), std::round(pointOf(0).y()), area.width(), 1}, theme().line);
    sketch.fill({std::round(pointOf(0).x()), area.top(), 1, area.height()}, theme().line);
    constexpr int segments = 80;
    QPolygonF curve;
    for (int index = 0; index <= segments; ++index) {
        curve << pointOf(left + (right - left) * index / segments);
    }
    sketch.painter.setPen(QPen(theme().feedForward, 1.8));
    sketch.painter.drawPolyline(curve);
    std::vector<std::uint32_t> neurons = strongest(state.at(Tap::Activation).values, 12);
    neurons.push_back(marked);
    for (const std::uint32_t neuron : neurons) {
        if (std::isfinite(gates[neuron])) {
            const QPointF point = pointOf(gates[neuron]);
            sketch.dot(point, neuron == marked ? 4.5 : 2.5, neuron == marked ? theme().accent : theme().text);
            sketch.spot({{point - QPointF(5, 5), QSizeF(10, 10)},
                         QObject::tr("Neuron %1: SiLU(%2) = %3")
                             .arg(neuron)
                             .arg(figureText(gates[neuron]), figureText(silu(gates[neuron]))),
                         [&state, neuron] { state.pick(BlockState::Pick::Neuron, neuron); }});
        }
    }
    sketch.text({area.topLeft(), QSizeF(60, 12)}, "SiLU", theme().feedForward, textFont(10));
    sketch.text(axis, figureText(left, 1), theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("gate"), theme().quiet, textFont(10), Qt::AlignHCenter);
    sketch.text(axis, figureText(right, 1), theme().quiet, textFont(10), Qt::AlignRight);
}

} // namespace

StepPage feedForwardStep(BlockState& state) {
    const std::span<const float> gate = state.at(Tap::Gate).values;
    const std::span<const float> up = state.at(Tap::Up).values;
    const std::span<const float> product = state.at(Tap::Activation).values;
    const std::uint32_t neuron = pickedOrStrongest(state, BlockState::Pick::Neuron, product);
    return {QObject::tr("Feed-forward, SwiGLU"),
            QObject::tr("Two matrices widen x to %1 neurons, and each one’s gate decides how much of its up "
                        "value passes. "
                        "Every neuron is computed, and a third matrix narrows them to %2 again.")
                .arg(gate.size())
                .arg(state.spec().hidden),
            QString("FFN = W<sub>down</sub> ( SiLU( %1 ) ⊙ %2 )")
                .arg(inked("W<sub>gate</sub> x", theme().feedForward),
                     inked("W<sub>up</sub> x", theme().feedForward)),
            QObject::tr("neuron %1:  SiLU(%2) × %3 = %4")
                .arg(neuron)
                .arg(figureText(gate[neuron]), figureText(up[neuron]), figureText(product[neuron])),
            [=, &state](Sketch& sketch, QRectF area) {
                const std::vector<float> opened = silu(gate);
                QRectF card =
                    takeCard(sketch, area, area.height() * 0.36, QObject::tr("The strongest neurons"),
                             QObject::tr("the FFN adds %1 to %2")
                                 .arg(signedText(state.attribution().feedForward[state.layer()]),
                                      state.quotedPrediction()));
                drawSiluCurve(sketch, takeLeft(card, card.width() * 0.32, 18), state, neuron);
                drawValueTable(sketch, card,
                               {{QObject::tr("Neuron"), QObject::tr("gate"), "SiLU", QObject::tr("× up"),
                                 QObject::tr("= product")},
                                product,
                                [&](std::uint32_t index) {
                                    return QStringList{QString::number(index), figureText(gate[index]),
                                                       figureText(opened[index]), figureText(up[index]),
                                                       figureText(product[index])};
                                },
                                neuron,
                                picker(state, BlockState::Pick::Neuron)});
                const QColor color = theme().feedForward;
                const QString sparseness = statisticsOf(product).notFinite > 0
                                               ? meanAndRms(product)
                                               : QObject::tr("half the sum of squares is in %1 of %2 neurons")
                                                     .arg(fewestHolding(product, 0.5))
                                                     .arg(product.size());
                drawPlotRows(sketch, area,
                             {{QObject::tr("Gate"), meanAndRms(gate), {"gate", gate}, color},
                              {QObject::tr("SiLU(gate)"),
                               QObject::tr("a negative gate is nearly shut"),
                               {"SiLU(gate)", opened},
                               color},
                              {QObject::tr("× up"), meanAndRms(up), {"up", up}, color},
                              {QObject::tr("= product"), sparseness, {"product", product}, color}},
                             state, BlockState::Pick::Neuron, neuron);
            }};
}

} // namespace lamella
