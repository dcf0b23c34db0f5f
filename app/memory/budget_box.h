#pragma once

#include <QComboBox>

#include <cstdint>
#include <functional>
#include <optional>

namespace lamella {

/// This device's memory, a common card's, or a typed size.
class BudgetBox : public QComboBox {
public:
    BudgetBox();

    std::function<void()> onChange;
    std::function<void(const QString& problem)> onRefuse;

    /// Offers the device, and chooses it unless the user has chosen something else.
    void setDeviceMemory(std::optional<std::uint64_t> bytes);

    std::uint64_t bytes() const;
    bool isDevice() const { return deviceBytes_ && !chosenBytes_; }

private:
    void choose(std::optional<std::uint64_t> bytes);
    void readTyped();
    void showBudget();

    std::optional<std::uint64_t> deviceBytes_;
    std::optional<std::uint64_t> chosenBytes_;
};

} // namespace lamella
