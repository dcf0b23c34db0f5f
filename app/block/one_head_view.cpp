#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"

#include <algorithm>

namespace lamella {
namespace {

/// Where a position is drawn across `box`.
double xOfPosition(const QRectF& box, Range view, double position) {
    return box.left() + box.width() * std::clamp((position - view.begin) / (view.end - view.begin), 0.0, 1.0);
}

/// As many words as fit, the most weighed first.
void drawWeighedWords(Sketch& sketch, const QRectF& box, Range view, const BlockState& state,
                      std::span<const float> weights) {
    constexpr double pitch = 13;
    std::vector<double> taken;
    std::vector<std::uint32_t> positions = strongest(weights.subspan(view.begin, view.end - view.begin),
                                                     static_cast<std::size_t>(box.width() / 4));
    for (std::uint32_t& position : positions) {
        position += view.begin;
    }
    const std::uint32_t source = state.source();
    positions.insert(positions.begin(), source);
    for (const std::uint32_t position : positions) {
        const double x = xOfPosition(box, view, position + 0.5);
        if (view.contains(position) &&
            std::ranges::none_of(taken, [x](double at) { return std::abs(at - x) < pitch; })) {
            taken.push_back(x);
            sketch.slantedText({x, box.top() + 3}, box.height() - 3, state.labelAt(position),
                               position == source           ? theme().accent
                               : weights[position] >= 0.02F ? theme().text
                                                            : theme().quiet,
                               textFont(10));
        }
    }
}

} // namespace

void drawOneHead(Sketch& sketch, QRectF area, BlockState& state) {
    const Range sight{state.firstSource(), state.trace().position + 1};
    // A few of the later tokens show the causal mask.
    const auto count = static_cast<std::uint32_t>(
        std::min<std::size_t>(state.inspection()->tokens.size(), sight.end + std::max(4U, sight.end / 12)));
    const auto inSight = [&](Tap tap) {
        std::vector<float> values(count);
        std::ranges::copy(state.rowAt(tap).subspan(sight.begin), values.begin() + sight.begin);
        return values;
    };
    const auto takeRow = [&](const QString& name, double height, const QColor& color) {
        QRectF row = takeTop(area, height, 3);
        sketch.text(takeLeft(row, 60), name, color, textFont(11, QFont::DemiBold));
        return row;
    };
    const auto plot = [&](const QRectF& box, Tap tap, std::span<const float> values,
                          std::optional<QColor> color) {
        VectorStrip strip = stripToward(state, tap, {}, values);
        strip.scale = magnitudePercentile(values, 1);
        strip.barColor = color;
        strip.zoom = Zoom::Positions;
        strip.marked = state.source();
        strip.describe = [&state, tap](std::uint32_t position) {
            return QString("%1, %2").arg(cellText(state.cursor().cellAt(tap, position)),
                                         state.labelAt(position));
        };
        strip.pick = [pick = strip.pick, sight](std::uint32_t position) {
            pick(std::min(position, sight.end - 1));
        };
        drawBars(sketch, box, strip);
    };

    QRectF mixed = takeBottom(area, 14, 3);
    sketch.text(takeLeft(mixed, 60), "z", theme().value, textFont(11, QFont::DemiBold));
    drawStrip(sketch, mixed, stripOf(state, Tap::Mixed), theme().value);
    const QRectF words = takeBottom(area, std::clamp(area.height() * 0.25, 36.0, 62.0)).adjusted(60, 0, 0, 0);
    const double plotHeight = (area.height() - 19) / 2;
    const QRectF scores = takeRow(QObject::tr("Score"), plotHeight, theme().text);
    const QRectF mask = takeRow(QObject::tr("Mask"), 13, theme().text);
    const QRectF softmax = takeRow(QObject::tr("Softmax"), plotHeight, theme().accent);
    const std::vector<float> weights = inSight(Tap::Pattern);
    plot(scores, Tap::Scores, inSight(Tap::Scores), {});
    plot(softmax, Tap::Pattern, weights, theme().accent);

    const Range view = sketch.zoomed(mask | words, count, Zoom::Positions);
    const auto drawSpan = [&](Range span, const QString& text, const QString& hint) {
        const double left = xOfPosition(mask, view, span.begin);
        const QRectF box(left, mask.top(), xOfPosition(mask, view, span.end) - left, mask.height());
        if (box.width() <= 0) {
            return;
        }
        if (span != sight) {
            const QRectF hidden(box.left(), scores.top(), box.width(), softmax.bottom() - scores.top());
            sketch.hatch(hidden);
            sketch.spot({hidden, hint, [] {}});
        }
        sketch.fill(box, span == sight ? theme().card : theme().line, 3);
        if (textWidth(text, textFont(10)) < box.width()) {
            sketch.text(box, text, theme().quiet, textFont(10), Qt::AlignHCenter);
        }
    };
    drawSpan({0, sight.begin}, QObject::tr("−∞: outside the window"),
             QObject::tr("Masked: outside the sliding window"));
    drawSpan(sight, QObject::tr("+0: positions %1 to %2 are in sight").arg(sight.begin).arg(sight.end - 1),
             {});
    drawSpan({sight.end, count}, "−∞", QObject::tr("Masked: these tokens come later"));
    drawWeighedWords(sketch, words, view, state, weights);
}

} // namespace lamella
