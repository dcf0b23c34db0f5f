#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"

#include <QtMath>

#include <algorithm>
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
    Tap tap;
    std::span<const float> before;
    std::span<const float> after;
};

void drawDials(Sketch& sketch, QRectF area, BlockState& state, const DialSet& set,
               const std::vector<RotaryTurn>& turns, std::uint32_t marked) {
    takeHeading(sketch, area, set.title, QObject::tr("a dial for each pair: thin before, bold after"),
                tapColor(set.tap));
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
        drawDial(sketch, face, before, after, turns[pair], tapColor(set.tap));
        if (pair == marked) {
            sketch.outline(face.adjusted(-2.5, -2.5, 2.5, 2.5), theme().accent, size, 1.5);
        }
        sketch.spot(
            {cell,
             QObject::tr("Pair %1: dimensions %1 and %2\n%3 → %4\nTurned by %5")
                 .arg(QString::number(pair), QString::number(pair + pairs), pairText(before), pairText(after),
                      turnText(turns[pair])),
             [&cursor = state.cursor(), tap = set.tap, pair] { cursor.explain(cursor.cellAt(tap, pair)); }});
    }
}

QString drawScoreByPair(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t marked) {
    const std::uint32_t source = state.source();
    const auto score = scoreToDraw(sketch, area, state);
    if (!score) {
        return {};
    }
    QRectF list = takeLeft(area, 150, 20);
    const TableRows rows = tableRowsIn(list);
    for (const std::uint32_t position : strongestWith(state.rowAt(Tap::Pattern), rows.count, source)) {
        QRectF row = takeTop(list, rows.height);
        markTableRow(
            sketch, row, position == source, [&state, position] { state.selection().setSource(position); },
            QObject::tr("Position %1, %2 back").arg(position).arg(state.trace().position - position));
        sketch.text(takeRight(row, 54), figureText(state.rowAt(Tap::Scores)[position]), theme().text,
                    figureFont(11), Qt::AlignRight);
        sketch.word(row, state.labelAt(position), theme().text, textFont(12));
    }
    const std::vector<float> parts = termsByPair(score->sum);
    const QRectF axis = takeBottom(area, 14, 2);
    sketch.text(axis, QObject::tr("fast pairs: tell distance"), theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("slow pairs: hardly turn"), theme().quiet, textFont(10), Qt::AlignRight);
    drawBars(sketch, area,
             {.values = parts,
              .scale = magnitudePercentile(parts, 1),
              .marked = marked,
              .pick = [&state](std::uint32_t pair) { state.cursor().mark(Tap::RotatedQuery, pair); },
              .zoomable = false,
              .describe =
                  [](std::uint32_t pair) { return QObject::tr("Pair %1’s part of the score").arg(pair); }});
    return QObject::tr("the bars add up to %1").arg(figureText(score->sum.total));
}

} // namespace

std::shared_ptr<const Explanation> scoreToDraw(Sketch& sketch, const QRectF& area, BlockState& state) {
    auto score =
        explanationOf(state, state.cursor().cellAt(Tap::Scores, state.source()), Workings::Topic::Score);
    if (!score || score->isMasked) {
        drawWaiting(sketch, area, state, Workings::Topic::Score,
                    score ? QObject::tr("The selected position is outside the window, or hidden.")
                          : QObject::tr("Reading the cache…"));
        return nullptr;
    }
    return score;
}

StepPage ropeStep(BlockState& state) {
    std::vector<RotaryTurn> turns;
    for (const float frequency : rotaryFrequencies(state.spec())) {
        turns.push_back(rotaryTurnOf(frequency, state.trace().position));
    }
    const std::uint32_t pair = state.cursor().cell().column % turns.size();
    const bool isNormed = state.spec().qkNorm;
    const QString normed = isNormed ? QObject::tr(", after its RMSNorm") : QString();
    const DialSet query{QObject::tr("Query of head %1").arg(state.head()) + normed, Tap::RotatedQuery,
                        state.at(isNormed ? Tap::NormedQuery : Tap::Query).row(state.head()),
                        state.at(Tap::RotatedQuery).row(state.head())};
    const DialSet key{QObject::tr("Key of KV head %1").arg(state.kvHead()) + normed, Tap::RotatedKey,
                      state.at(isNormed ? Tap::NormedKey : Tap::Key).row(state.kvHead()),
                      state.at(Tap::RotatedKey).row(state.kvHead())};
    const DialSet& worked = state.cursor().cell().at.tap == Tap::RotatedKey ? key : query;
    const double magnitude = state.spec().ropeScaling.magnitude;
    const bool isStretched = magnitude != 1;
    return {
        QObject::tr("RoPE, rotary position"),
        QObject::tr(
            "Each pair of numbers in a query or key is turned by an angle that grows with the position%1. A "
            "score then depends on the distance between two tokens, not on their places.")
            .arg(isStretched ? QObject::tr(", and scaled (YaRN)") : QString()),
        QString("( %4 ) = %3R( θ<sub>i</sub> ) ( %1 )        θ<sub>i</sub> = %2 · ω<sub>i</sub>")
            .arg(inked(QString("q<sub>i</sub>, q<sub>i+%1</sub>").arg(turns.size()), theme().query),
                 QString::number(state.trace().position),
                 isStretched ? figureText(magnitude) + " · " : QString(),
                 inked(QString("q′<sub>i</sub>, q′<sub>i+%1</sub>").arg(turns.size()), theme().query)),
        QString("i = %1:  %2 → %3   θ = %4")
            .arg(QString::number(pair), pairText(rotaryPairOf(worked.before, pair)),
                 pairText(rotaryPairOf(worked.after, pair)), turnText(turns[pair])),
        [=, &state](Sketch& sketch, QRectF area) {
            drawWavelengths(sketch, takeBottom(area, std::max(area.height() * 0.36, 76.0), 2), state, pair);
            drawDials(sketch, takeTop(area, area.height() / 2), state, query, turns, pair);
            drawDials(sketch, area, state, key, turns, pair);
        },
        {{QObject::tr("A score by frequency"),
          [&state, pair](Sketch& sketch, QRectF area) { return drawScoreByPair(sketch, area, state, pair); }},
         shiftCard(state)}};
}

} // namespace lamella
