#include "memory/budget_box.h"

#include "memory/captions.h"

#include <QAbstractItemView>
#include <QLineEdit>

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

/// The size comes first, since a long name is cut.
QString budgetCaption(std::uint64_t bytes, std::string_view name) {
    return name.empty() ? bytesText(bytes) : bytesText(bytes) + " · " + QString::fromUtf8(name);
}

/// The one card that has this name or id, in any case.
const GpuCard* cardNamed(const QString& text) {
    const auto isNamed = [typed = text.simplified()](const GpuCard& card) {
        return typed.compare(QString::fromUtf8(card.name), Qt::CaseInsensitive) == 0 ||
               typed.compare(QString::fromUtf8(card.id), Qt::CaseInsensitive) == 0;
    };
    const std::span<const GpuCard> cards = commonCards();
    return std::ranges::count_if(cards, isNamed) == 1 ? &*std::ranges::find_if(cards, isNamed) : nullptr;
}

} // namespace

BudgetBox::BudgetBox(ScenarioEditor& editor) : editor_(editor) {
    setObjectName("budget");
    setAccessibleName(MemoryText::tr("Budget"));
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setMaxVisibleItems(20);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setDevices({});
    connect(this, &QComboBox::activated, this, &BudgetBox::choose);
    connect(lineEdit(), &QLineEdit::editingFinished, this, &BudgetBox::readTyped);
}

void BudgetBox::setDevices(std::vector<DeviceInfo> devices) {
    devices_ = std::move(devices);
    clear();
    for (const DeviceInfo& device : devices_) {
        addItem(budgetCaption(device.memoryBytes, device.name));
    }
    for (const GpuCard& card : commonCards()) {
        addItem(budgetCaption(card.gibibytes * gibibyte, card.name));
    }
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 16);
    showBudget();
}

void BudgetBox::showBudget() {
    const Budget& budget = editor_.scenario().budget;
    const QString caption = budgetCaption(budget.bytes, budget.name);
    if (caption != currentText() || lineEdit()->isModified()) {
        setCurrentIndex(findText(caption));
        setEditText(caption);
    }
    lineEdit()->setCursorPosition(0);
}

void BudgetBox::choose(int index) {
    chosen_ = true;
    const auto place = static_cast<std::size_t>(index);
    editor_.change(Factor::Other, [&](Scenario& next) {
        if (place < devices_.size()) {
            next.useDevice(devices_[place]);
        } else {
            next.useCard(commonCards()[place - devices_.size()]);
        }
    });
}

void BudgetBox::readTyped() {
    if (!lineEdit()->isModified()) {
        return;
    }
    // Editing "24 GiB · RTX 4090" into "20 GiB · RTX 4090" should work.
    const std::uint64_t size = typedBytes(currentText().section("·", 0, 0)).value_or(0);
    if (const GpuCard* card = cardNamed(currentText())) {
        chosen_ = true;
        editor_.change(Factor::Other, [card](Scenario& next) { next.useCard(*card); });
    } else if (size == 0 || size > maxPlannedBytes) {
        editor_.onSettled(Factor::Other,
                          MemoryText::tr("Type the budget as a size, such as 24 GiB or 24 GB."));
    } else {
        chosen_ = true;
        editor_.change(Factor::Other, [&](Scenario& next) { next.useSize(size); });
    }
}

} // namespace lamella
