#pragma once

#include "memory/scenario_editor.h"

#include <map>

namespace lamella {

class SliderRow;

/// A slider for each of a scenario's whole numbers. Whoever lays a row out owns it.
class ScenarioSliders {
public:
    explicit ScenarioSliders(ScenarioEditor& editor);

    SliderRow* row(Factor factor) const { return rows_.at(factor); }
    void showScenario(Factor lit);

private:
    void add(Factor factor, const QString& name, const QString& caption, std::vector<std::uint32_t> stops,
             std::uint32_t limit);

    ScenarioEditor& editor_;
    std::map<Factor, SliderRow*> rows_;
};

} // namespace lamella
