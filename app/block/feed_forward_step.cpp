#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"
#include "widgets/token_text.h"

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
                         [&state, neuron] { state.cursor().mark(Tap::Activation, neuron); }});
        }
    }
    sketch.text({area.topLeft(), QSizeF(60, 12)}, "SiLU", theme().feedForward, textFont(10));
    sketch.text(axis, figureText(left, 1), theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("gate"), theme().quiet, textFont(10), Qt::AlignHCenter);
    sketch.text(axis, figureText(right, 1), theme().quiet, textFont(10), Qt::AlignRight);
}

void drawPromotedTokens(Sketch& sketch, QRectF row, const BlockState& state, const TokenRanking& tokens) {
    const QFont font = textFont(11);
    for (const RankedToken& token : tokens) {
        const QString label = tokenLabel(state.model().tokenizer, token.id);
        const double width = std::min(textWidth(label, font), 110.0) + 10;
        if (width > row.width()) {
            return;
        }
        const QRectF chip(takeLeft(row, width, 4).left(), std::round(row.center().y()) - 8, width, 16);
        const bool isPredicted = token.id == state.prediction().token.id;
        sketch.fill(chip, blend(theme().card, isPredicted ? theme().accent : theme().feedForward, 0.2), 4);
        sketch.word(chip.adjusted(5, 0, -5, 0), label, theme().text, font);
        sketch.spot(
            {chip, QObject::tr("This neuron adds %1 to the logit of %2")
                       .arg(signedText(token.score, 3), quotedToken(state.model().tokenizer, token.id))});
    }
}

QString drawStrongestNeurons(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t marked) {
    constexpr std::size_t mostTokens = 12;
    const std::span<const float> product = state.rowAt(Tap::Activation);
    const auto takeCells = [&](const QRectF& row, const QString& neuron, const QString& value,
                               const QFont& font, const QColor& color) {
        QRectF rest = row;
        sketch.text(takeLeft(rest, 46), neuron, theme().quiet, font);
        sketch.text(takeLeft(rest, 58, 16), value, color, font, Qt::AlignRight);
        return rest;
    };
    sketch.text(takeCells(takeTop(area, 16), QObject::tr("Neuron"), "a", textFont(11), theme().quiet),
                QObject::tr("The tokens that it promotes"), theme().quiet, textFont(11));
    const TableRows rows = tableRowsIn(area);
    const std::vector<std::uint32_t> listed = strongestWith(product, rows.count, marked);
    Workings::Key key = listed;
    key.push_back(state.layer());
    const auto promoted = state.workings().fromWeights(
        Workings::Topic::Neurons, key,
        [listed, layer = state.layer()](const Inspection& at, const Progress& progress) {
            return promotedTokens(*at.model, at.trace, layer, listed, mostTokens, progress);
        });
    if (!promoted) {
        drawWaiting(sketch, area.adjusted(120, 0, 0, 0), state, Workings::Topic::Neurons,
                    QObject::tr("Reading the unembedding…"));
    }
    for (std::size_t place = 0; place < listed.size(); ++place) {
        const std::uint32_t neuron = listed[place];
        const QRectF row = takeTop(area, rows.height);
        markTableRow(sketch, row, neuron == marked,
                     [&state, neuron] { state.cursor().mark(Tap::Activation, neuron); });
        const QRectF rest = takeCells(row, QString::number(neuron), figureText(product[neuron]),
                                      figureFont(11), theme().text);
        if (promoted) {
            drawPromotedTokens(sketch, rest, state, (*promoted)[place]);
        }
    }
    return QObject::tr("the FFN’s push: %1").arg(signedText(state.attribution().feedForward[state.layer()]));
}

} // namespace

StepPage feedForwardStep(BlockState& state) {
    const std::span<const float> gate = state.at(Tap::Gate).values;
    const std::span<const float> up = state.at(Tap::Up).values;
    const std::span<const float> product = state.at(Tap::Activation).values;
    const std::uint32_t neuron = state.cursor().column(Tap::Activation);
    return {QObject::tr("Feed-forward, SwiGLU"),
            QObject::tr("Two matrices widen x′ to %1 neurons, and each one’s gate decides how much of its up "
                        "value passes. "
                        "Every neuron is computed, and a third matrix narrows them to %2 again.")
                .arg(gate.size())
                .arg(state.spec().hidden),
            QString("FFN = W<sub>down</sub> ( SiLU( %1 ) ⊙ %2 )")
                .arg(inked("W<sub>gate</sub> x′", theme().feedForward),
                     inked("W<sub>up</sub> x′", theme().feedForward)),
            QObject::tr("neuron %1:  SiLU(%2) × %3 = %4")
                .arg(neuron)
                .arg(figureText(gate[neuron]), figureText(up[neuron]), figureText(product[neuron])),
            [=, &state](Sketch& sketch, QRectF area) {
                const std::vector<float> opened = silu(gate);
                const QColor color = theme().feedForward;
                const QString sparseness =
                    statisticsOf(product).notFinite > 0
                        ? meanAndRms(product)
                        : QObject::tr("%1 neurons hold half of Σ a²").arg(fewestHolding(product, 0.5));
                drawPlotRows(
                    sketch, area,
                    {{QObject::tr("Gate"), meanAndRms(gate), stripOf(state, Tap::Gate), color},
                     {QObject::tr("SiLU(gate)"), QObject::tr("negative is nearly shut"),
                      stripToward(state, Tap::Activation, "SiLU(gate)", opened), color},
                     {QObject::tr("× up"), meanAndRms(up), stripOf(state, Tap::Up), color},
                     {QObject::tr("= product a"), sparseness, stripOf(state, Tap::Activation), color}},
                    neuron, QObject::tr("neuron"));
            },
            {{QObject::tr("Strongest neurons"),
              [&state, neuron](Sketch& sketch, QRectF area) {
                  return drawStrongestNeurons(sketch, area, state, neuron);
              }},
             {"SiLU", [&state, neuron](Sketch& sketch, QRectF area) {
                  drawSiluCurve(sketch, area, state, neuron);
                  return QObject::tr("dots: the strongest neurons");
              }}}};
}

} // namespace lamella
