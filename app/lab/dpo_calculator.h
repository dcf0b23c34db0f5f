#pragma once

#include "analysis/dpo.h"

#include <QWidget>

#include <functional>
#include <utility>
#include <vector>

namespace lamella {

class DecimalSlider;

/// A slider for beta.
DecimalSlider* betaSlider(const QString& name);

/// Four probabilities and beta, with no model behind them.
class DpoCalculator : public QWidget {
    Q_OBJECT

public:
    DpoCalculator();

    const DpoExample& example() const { return example_; }
    void reset();

    std::function<void()> onChanged;

private:
    DecimalSlider* addProbability(const QString& name, const QString& caption, double& own, double& other);
    void showExample();

    DpoExample example_;
    std::vector<std::pair<DecimalSlider*, const double*>> sliders_;
};

} // namespace lamella
