#pragma once

#include "memory/slider_row.h"

namespace lamella {

/// A SliderRow for a real number, from a millionth up to `most`. Other typed values are not taken.
class DecimalSlider : public SliderRow {
    Q_OBJECT

public:
    DecimalSlider(const QString& name, const QString& caption, const std::vector<double>& stops, double most);

    std::function<void(double)> onChange;

    /// It does not call back.
    void setNumber(double number);

private:
    void take(double number);

    double number_ = 0;
};

} // namespace lamella
