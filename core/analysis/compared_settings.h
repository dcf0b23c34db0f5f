#pragma once

#include "analysis/csv_table.h"
#include "analysis/model_pair.h"

#include <string>
#include <vector>

namespace lamella {

/// One line of two models' configurations, as people read it.
struct ComparedSetting {
    std::string name;
    BySide<std::string> value;

    bool differs() const { return value.first != value.second; }
};

/// Those that differ come first.
std::vector<ComparedSetting> settingsOf(const BySide<ModelSetup>& setups);

CsvTable tableOf(const std::vector<ComparedSetting>& settings);

} // namespace lamella
