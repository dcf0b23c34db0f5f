#pragma once

#include "analysis/memory/memory_outlook.h"
#include "memory/chart_data.h"
#include "memory/scenario_editor.h"
#include "widgets/card.h"

#include <memory>
#include <optional>

class QButtonGroup;
class QStackedLayout;

namespace lamella {

class ContextChart;
class PinnedView;
class RunningView;
class SeriesChart;
class ShapesView;

/// The large chart, and the tabs that choose which it is. Only the one in view is kept up to date.
class ChartCard : public Card {
public:
    enum class View : std::uint8_t { Context, Layers, KvHeads, Gpus, Running, Pinned, Shapes };

    ChartCard(ScenarioEditor& editor, RunningView* running, PinnedView* pinned);

    void setOutlook(std::shared_ptr<const Sizer> sizer, std::shared_ptr<const MemoryOutlook> outlook);
    /// The running chat's tokens and all that is allocated, if that belongs on the scenario's curve.
    void setRunningPoint(std::optional<std::pair<std::uint32_t, std::uint64_t>> point);
    View view() const { return view_; }
    void showView(View view);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    QString note() const;

    std::shared_ptr<const Sizer> sizer_;
    std::shared_ptr<const MemoryOutlook> outlook_;
    View view_ = View::Context;
    std::vector<ChartInk> legend_;
    QButtonGroup* tabs_;
    QStackedLayout* stack_;
    ContextChart* context_;
    SeriesChart* series_;
    RunningView* running_;
    PinnedView* pinned_;
    ShapesView* shapes_;
};

} // namespace lamella
