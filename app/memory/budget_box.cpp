#include "memory/budget_box.h"

#include "analysis/sizing.h"
#include "memory/captions.h"

#include <QLineEdit>

namespace lamella {

BudgetBox::BudgetBox() {
    setObjectName("budget");
    setAccessibleName(MemoryText::tr("Budget"));
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setMaxVisibleItems(16);
    setDeviceMemory(std::nullopt);
    connect(this, &QComboBox::activated, this, [this](int index) {
        const QVariant card = itemData(index);
        choose(card.isValid() ? std::optional<std::uint64_t>(card.toULongLong()) : std::nullopt);
    });
    connect(lineEdit(), &QLineEdit::editingFinished, this, &BudgetBox::readTyped);
}

void BudgetBox::setDeviceMemory(std::optional<std::uint64_t> bytes) {
    deviceBytes_ = bytes;
    clear();
    if (bytes) {
        addItem(MemoryText::tr("This device, %1").arg(bytesText(*bytes)));
    }
    for (const qulonglong size : {4, 6, 8, 12, 16, 24, 32, 48, 80, 96}) {
        addItem(MemoryText::tr("%1 GiB GPU").arg(size), size * gibibyte);
    }
    showBudget();
}

std::uint64_t BudgetBox::bytes() const {
    return chosenBytes_.value_or(deviceBytes_.value_or(24 * gibibyte));
}

void BudgetBox::showBudget() {
    const int index = isDevice() ? 0 : findData(qulonglong{bytes()});
    setCurrentIndex(index);
    setEditText(index >= 0 ? itemText(index) : bytesText(bytes()));
}

void BudgetBox::choose(std::optional<std::uint64_t> bytes) {
    chosenBytes_ = bytes;
    showBudget();
    onChange();
}

void BudgetBox::readTyped() {
    if (!lineEdit()->isModified()) {
        return;
    }
    // Editing "24 GiB GPU" into "20 GiB GPU" should work, and nobody means bytes by a bare "20".
    const std::string typed = currentText().remove("GPU").section(", ", -1).toStdString();
    const std::uint64_t size = parseBytes(typed + "GiB").value_or(parseBytes(typed).value_or(0));
    if (size == 0 || size > maxPlannedBytes) {
        showBudget();
        onRefuse(MemoryText::tr("Type the budget as a size, such as 24 GiB or 24 GB."));
    } else {
        choose(size);
    }
}

} // namespace lamella
