#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "base/units.h"

#include <QtMath>

#include <algorithm>
#include <array>
#include <cmath>

namespace lamella {
namespace {

QString pairText(const RotaryPair& pair) {
    return "(" + figureText(pair.x, 2) + ", " + figureText(pair.y, 2) + ")";
}

QString turnText(const RotaryTurn& turn) {
    const QString degrees =
        (turn.degrees < 1 ? figureText(turn.degrees) : QString::number(turn.degrees, 'f', 1)) + "°";
    return turn.turns > 0 ? QString("%1×360° + %2").arg(turn.turns).arg(degrees) : degrees;
}

QString wavelengthText(const RotaryTurn& turn) {
    return turn.wavelength < 100 || turn.wavelength > 1e12
               ? figureText(turn.wavelength, 1)
               : QString::fromStdString(formatCount(std::llround(turn.wavelength)));
}

QString powerOfTenText(int decade) {
    const std::array units{"", "k", "M"};
    return decade < 9 ? QString::number(std::pow(10, decade % 3)) + units.at(decade / 3)
                      : QString("1e%1").arg(decade);
}

void drawDial(Sketch& sketch, const QRectF& face, const RotaryPair& before, const RotaryPair& after,
              const RotaryTurn& turn, const QColor& color) {
    const double radius = face.width() / 2;
    sketch.dot(face.center(), radius, theme().card);
    if (!std::isfinite(before.length + after.length) || after.length == 0) {
        return;
    }
    constexpr int sixteenths = 16;
    sketch.painter.setBrush(blend(theme().card, color, 0.24));
    sketch.painter.drawPie(face, qRound(qRadiansToDegrees(before.angle) * sixteenths),
                           qRound(turn.degrees * sixteenths));
    const auto tip = [&](double angle) {
        return face.center() + QPointF(std::cos(angle), -std::sin(angle)) * (radius - 1);
    };
    sketch.line(face.center(), tip(before.angle), theme().quiet);
    sketch.line(face.center(), tip(after.angle), color, radius > 10 ? 2 : 1.4);
    sketch.dot(tip(after.angle), std::min(2.6, radius / 5), color);
}

struct DialSet {
    QString title;
    QColor color;
    std::span<const float> before;
    std::span<const float> after;
};

void drawDials(Sketch& sketch, QRectF area, BlockState& state, const DialSet& set,
               const std::vector<RotaryTurn>& turns, std::uint32_t marked) {
    takeHeading(sketch, area, set.title, QObject::tr("a dial for each pair: thin before, bold after"),
                set.color);
    const auto pairs = static_cast<std::uint32_t>(turns.size());
    const auto rowsFor = [pairs](std::uint32_t columns) {
        return std::ceil(static_cast<double>(pairs) / columns);
    };
    const auto sizeFor = [&](std::uint32_t columns) {
        return std::min(area.width() / columns, area.height() / rowsFor(columns));
    };
    std::uint32_t columns = 1;
    for (std::uint32_t tried = 2; tried <= pairs; ++tried) {
        columns = pairs % tried == 0 && sizeFor(tried) >= sizeFor(columns) ? tried : columns;
    }
    const double size = sizeFor(columns);
    const double rowHeight = area.height() / rowsFor(columns);
    for (std::uint32_t pair = 0; pair < pairs; ++pair) {
        const std::uint32_t row = pair / columns;
        const QRectF cell = cellAcross({area.left(), area.top() + row * rowHeight, area.width(), rowHeight},
                                       columns, pair % columns);
        QRectF face(0, 0, size * 0.86, size * 0.86);
        face.moveCenter(cell.center());
        const RotaryPair before = rotaryPairOf(set.before, pair);
        const RotaryPair after = rotaryPairOf(set.after, pair);
        drawDial(sketch, face, before, after, turns[pair], set.color);
        if (pair == marked) {
            sketch.outline(face.adjusted(-2.5, -2.5, 2.5, 2.5), theme().accent, size, 1.5);
        }
        sketch.spot({cell,
                     QObject::tr("Pair %1: dimensions %1 and %2\n%3 → %4\nTurned by %5")
                         .arg(QString::number(pair), QString::number(pair + pairs), pairText(before),
                              pairText(after), turnText(turns[pair])),
                     [&state, pair] { state.pick(BlockState::Pick::Pair, pair); }});
    }
}

void drawWavelengths(Sketch& sketch, QRectF area, BlockState& state, const std::vector<RotaryTurn>& turns,
                     std::uint32_t marked) {
    const auto pairs = static_cast<std::uint32_t>(turns.size());
    const QRectF scale = takeLeft(area, 36, 6);
    const QRectF axis = takeBottom(area, 14, 2);
    area.adjust(0, 6, 0, 0);
    const std::uint32_t position = state.trace().position;
    const double decades = std::ceil(std::log10(std::max({turns.back().wavelength, 10.0, 1.0 * position})));
    const auto yOf = [&](double tokens) {
        return std::round(area.bottom() - area.height() * reachOf(std::log10(tokens), decades));
    };
    const int stride = static_cast<int>(std::ceil(std::min(decades, 40.0) * 16 / area.height()));
    for (int decade = 0; decade <= std::min(decades, 40.0); decade += std::max(stride, 1)) {
        const double tokens = std::pow(10, decade);
        sketch.fill({area.left(), yOf(tokens), area.width(), 1}, theme().line);
        sketch.text({scale.left(), yOf(tokens) - 6, scale.width(), 12}, powerOfTenText(decade), theme().quiet,
                    figureFont(10), Qt::AlignRight);
    }
    for (std::uint32_t pair = 0; pair < pairs; ++pair) {
        const QRectF column = cellAcross(area, pairs, pair);
        sketch.fill({QPointF(column.left(), yOf(turns[pair].wavelength)),
                     column.bottomRight() - QPointF(column.width() > 5 ? 2 : 1, 0)},
                    pair == marked ? theme().accent : theme().neutral);
        sketch.spot(
            {column,
             QObject::tr("Pair %1 turns once in %2 tokens").arg(pair).arg(wavelengthText(turns[pair])),
             [&state, pair] { state.pick(BlockState::Pick::Pair, pair); }});
    }
    if (position > 0) {
        sketch.fill({area.left(), yOf(position), area.width(), 1}, theme().text);
        sketch.text({area.left(), yOf(position) - 14, area.width() - 4, 13},
                    QObject::tr("position %1").arg(position), theme().text, textFont(10), Qt::AlignRight);
    }
    sketch.text(axis, QObject::tr("pair 0: fast, tells neighbours apart"), theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("pair %1: slow, reaches far").arg(pairs - 1), theme().quiet, textFont(10),
                Qt::AlignRight);
}

} // namespace

StepPage ropeStep(BlockState& state) {
    std::vector<RotaryTurn> turns;
    for (const float frequency : rotaryFrequencies(state.spec())) {
        turns.push_back(rotaryTurnOf(frequency, state.trace().position));
    }
    const std::uint32_t pair = state.picked(BlockState::Pick::Pair).value_or(0);
    const bool isNormed = state.spec().qkNorm;
    const QString normed = isNormed ? QObject::tr(", after its RMSNorm") : QString();
    const DialSet query{QObject::tr("Query of head %1").arg(state.head()) + normed, theme().query,
                        state.at(isNormed ? Tap::NormedQuery : Tap::Query).row(state.head()),
                        state.at(Tap::RotatedQuery).row(state.head())};
    const DialSet key{QObject::tr("Key of KV head %1").arg(state.kvHead()) + normed, theme().key,
                      state.at(isNormed ? Tap::NormedKey : Tap::Key).row(state.kvHead()),
                      state.at(Tap::RotatedKey).row(state.kvHead())};
    const double magnitude = state.spec().ropeScaling.magnitude;
    const bool isStretched = magnitude != 1;
    return {
        QObject::tr("RoPE, rotary position"),
        QObject::tr(
            "Each pair of numbers in a query or key is turned by an angle that grows with the position%1. A "
            "score then depends on the distance between two tokens, not on their places.")
            .arg(isStretched ? QObject::tr(", and scaled (YaRN)") : QString()),
        QString("( %1 ) ← %3R( θ<sub>i</sub> ) ( %1 )        θ<sub>i</sub> = %2 · ω<sub>i</sub>")
            .arg(inked(QString("q<sub>i</sub>, q<sub>i+%1</sub>").arg(turns.size()), theme().query),
                 QString::number(state.trace().position),
                 isStretched ? figureText(magnitude) + " · " : QString()),
        QString("i = %1:  %2 → %3   θ = %4")
            .arg(QString::number(pair), pairText(rotaryPairOf(query.before, pair)),
                 pairText(rotaryPairOf(query.after, pair)), turnText(turns[pair])),
        [=, &state](Sketch& sketch, QRectF area) {
            const QRectF card = takeCard(
                sketch, area, area.height() * 0.38, QObject::tr("Wavelengths, in tokens"),
                QObject::tr("pair %1 turns once in %2 tokens").arg(pair).arg(wavelengthText(turns[pair])));
            drawWavelengths(sketch, card, state, turns, pair);
            drawDials(sketch, takeTop(area, area.height() / 2 - 2, 4), state, query, turns, pair);
            drawDials(sketch, area, state, key, turns, pair);
        }};
}

} // namespace lamella
