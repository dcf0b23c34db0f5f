#pragma once

#include "memory/scenario_editor.h"

#include <QComboBox>

#include <vector>

namespace lamella {

/// One of this machine's devices, a common card, or a typed size.
class BudgetBox : public QComboBox {
public:
    explicit BudgetBox(ScenarioEditor& editor);

    void setDevices(std::vector<DeviceInfo> devices);
    void showBudget();
    /// Until then, the budget follows the open model's device.
    bool wasChosen() const { return chosen_; }

private:
    void choose(int index);
    void readTyped();

    ScenarioEditor& editor_;
    std::vector<DeviceInfo> devices_;
    bool chosen_ = false;
};

} // namespace lamella
