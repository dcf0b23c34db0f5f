#include "lab/decimal_slider.h"

#include "widgets/label.h"

#include <QLocale>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double sliderGrain = 1e-6;

std::uint32_t grainsOf(double number) {
    return static_cast<std::uint32_t>(std::lround(number / sliderGrain));
}

QString grainsText(std::uint32_t grains) {
    return QString::number(grains / 1e6, 'f', QLocale::FloatingPointShortest);
}

} // namespace

DecimalSlider::DecimalSlider(const QString& name, const QString& caption, const std::vector<double>& stops,
                             double most)
    : SliderRow(name, caption, {0}) {
    setAccessibleName(caption);
    std::vector<std::uint32_t> grains(stops.size());
    std::ranges::transform(stops, grains.begin(), grainsOf);
    setStops(grains);
    valueText = grainsText;
    onSlide = [this](std::uint32_t value) { take(value / 1e6); };
    onType = [this, most](QString typed) {
        const double number = typed.replace(',', '.').toDouble();
        if (number >= sliderGrain && number <= most) {
            return take(grainsOf(number) / 1e6);
        }
        setNumber(number_);
        QToolTip::showText(
            mapToGlobal(rect().center()),
            plainTooltip(tr("Type a number from %1 to %2.").arg(grainsText(1), grainsText(grainsOf(most)))),
            this);
    };
}

void DecimalSlider::setNumber(double number) {
    number_ = number;
    setValue(grainsOf(number));
}

void DecimalSlider::take(double number) {
    setNumber(number);
    onChange(number);
}

} // namespace lamella
