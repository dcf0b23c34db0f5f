#pragma once

#include "engine/replies.h"
#include "memory/chart_card.h"

#include <QWidget>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace lamella {

/// What a model's shape and a workload do to a memory budget. It works with no model open.
class MemoryPage : public QWidget {
public:
    explicit MemoryPage(QWidget* parent = nullptr);
    ~MemoryPage() override;

    /// Asks for the open model to run again, with another context and cache.
    std::function<void(std::uint32_t context, DType kvType)> onApply;
    /// Gives the pinned scenarios as text for `setPinned`, each time that they change.
    std::function<void(const QString&)> onPinnedChanged;
    /// With the path of each file that was written.
    std::function<void(const QString&)> onSaved;
    /// After each change of the scenario.
    std::function<void()> onChanged;

    void setModel(std::optional<OpenModel> model);
    void setDevices(std::vector<DeviceInfo> devices);
    /// Cheap enough to call for every token.
    void setUse(const MemoryUse& use);
    void setPinned(const QString& text);
    /// Goes back to the open model's own scenario, and shows its running chat.
    void showOpenModel();
    /// The last becomes the present scenario, and the others take the place of all that are pinned.
    void showScenarios(const std::vector<Scenario>& scenarios, ChartCard::View view);
    /// For the present scenario. Null until one could be planned.
    std::shared_ptr<const MemoryOutlook> outlook() const;

    // What the page's menus do once a name is chosen. A failure is shown on the page.
    /// `model` is a configuration file or a MODEL argument, of which only the headers are read.
    void startFrom(const QString& model);
    /// The present scenario first, then the pinned ones.
    void saveTo(const QString& path);
    void openSaved(const QString& path);
    /// As PNG, SVG or CSV, by the extension.
    void exportTo(const QString& path);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace lamella
