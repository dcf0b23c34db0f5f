#pragma once

#include "analysis/memory/running_cache.h"
#include "engine/replies.h"
#include "memory/chart_data.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

#include <optional>

namespace lamella {

class Label;
class RunningCacheStrip;
class SeriesChart;

/// The running chat's cache over time, by layer and by page, beside what each device's driver reports.
class RunningView : public QWidget {
public:
    RunningView();

    static std::vector<ChartInk> legend();

    void setModel(const std::optional<OpenModel>& model);
    /// Cheap enough to call for every token.
    void setUse(const MemoryUse& use);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    std::optional<OpenModel> model_;
    MemoryUse use_;
    CacheHistory history_;
    QElapsedTimer clock_;
    /// Keeps a fast reply from spending its time on the charts.
    QTimer redraw_;
    SeriesChart* overTime_;
    SeriesChart* byLayer_;
    Label* totals_;
    RunningCacheStrip* pages_;
};

} // namespace lamella
