#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "widgets/figures.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lamella {
namespace {

QString wavelengthText(double tokens) {
    return tokens < 100 || tokens > 1e12 ? figureText(tokens, 1) : countText(std::llround(tokens));
}

QString powerOfTenText(int decade) {
    const std::array units{"", "k", "M"};
    return decade < 9 ? QString::number(std::pow(10, decade % 3)) + units.at(decade / 3)
                      : QString("1e%1").arg(decade);
}

QString ropeScalingText(const ModelSpec& spec) {
    const std::array names{QObject::tr("no scaling"), QObject::tr("linear scaling ×%1"),
                           QObject::tr("Llama 3 scaling ×%1"), QObject::tr("YaRN ×%1"),
                           QObject::tr("scaled pair by pair")};
    QString name = names.at(static_cast<std::size_t>(spec.ropeScaling.kind));
    return QObject::tr("base %1, %2")
        .arg(wavelengthText(spec.ropeTheta), name.replace("%1", QString::number(spec.ropeScaling.factor)));
}

} // namespace

void drawWavelengths(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t marked) {
    const std::vector<double> wavelengths = rotaryWavelengths(state.spec());
    ModelSpec plain = state.spec();
    plain.ropeScaling = {};
    const std::vector<double> unscaled = rotaryWavelengths(plain);
    const auto pairs = static_cast<std::uint32_t>(wavelengths.size());
    takeHeading(
        sketch, area,
        QObject::tr("Pair %1 turns once in %2 tokens").arg(marked).arg(wavelengthText(wavelengths[marked])),
        ropeScalingText(state.spec()));
    const QRectF scale = takeLeft(area, 30, 6);
    area.adjust(0, 5, 0, -4);
    const std::uint32_t position = state.trace().position;
    const double decades =
        std::min(std::ceil(std::log10(std::max({wavelengths.back(), 10.0, 1.0 * position}))), 40.0);
    const auto yOf = [&](double tokens) {
        return std::round(area.bottom() -
                          area.height() * std::max(reachOf(std::log10(tokens), decades), 0.0));
    };
    const int stride = std::max(static_cast<int>(std::ceil(decades * 14 / area.height())), 1);
    for (int decade = 0; decade <= decades; decade += stride) {
        const double tokens = std::pow(10, decade);
        sketch.fill({area.left(), yOf(tokens), area.width(), 1}, theme().line);
        sketch.text({scale.left(), yOf(tokens) - 6, scale.width(), 12}, powerOfTenText(decade), theme().quiet,
                    figureFont(10), Qt::AlignRight);
    }
    for (std::uint32_t pair = 0; pair < pairs; ++pair) {
        const QRectF column = cellAcross(area, pairs, pair);
        const QPointF foot = column.bottomRight() - QPointF(column.width() > 5 ? 2 : 1, 0);
        // What the scaling adds stands out above the plain wavelength.
        sketch.fill({QPointF(column.left(), yOf(wavelengths[pair])), foot}, theme().query);
        sketch.fill({QPointF(column.left(), yOf(std::min(unscaled[pair], wavelengths[pair]))), foot},
                    pair == marked ? theme().accent : theme().neutral);
        QString hint =
            QObject::tr("Pair %1 turns once in %2 tokens").arg(pair).arg(wavelengthText(wavelengths[pair]));
        if (wavelengths[pair] != unscaled[pair]) {
            hint += QObject::tr("\nWithout the scaling, once in %1").arg(wavelengthText(unscaled[pair]));
        }
        sketch.spot({column, hint, [&state, pair] { state.cursor().mark(Tap::RotatedQuery, pair); }});
    }
    if (position > 0) {
        sketch.fill({area.left(), yOf(position), area.width(), 1}, theme().text);
        sketch.text({area.left() + 2, std::max(yOf(position) - 13, area.top() - 6), area.width(), 12},
                    QObject::tr("position %1").arg(position), theme().text, textFont(10));
    }
}

} // namespace lamella
