#pragma once

#include "analysis/memory_outlook.h"
#include "memory/chart_notes.h"
#include "widgets/themed_plot.h"

#include <functional>
#include <optional>

namespace lamella {

/// Weights, workspace and cache, stacked against the context under the budget line.
class ContextChart : public ThemedPlot {
public:
    ContextChart();

    /// Asked for the context under the pointer.
    std::function<Footprint(std::uint32_t context)> footprintAt;
    std::function<void(std::uint32_t context)> onPick;

    void setOutlook(const MemoryOutlook& outlook);
    void setRunningChat(std::optional<RunningPoint> running);

protected:
    void recolor() override;
    void paintOverlay(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void colorGraphs();
    void scaleAxes();
    std::optional<std::uint32_t> contextAt(QPoint point) const;
    void setHovered(std::optional<std::uint32_t> context);
    void describe();

    QCPGraph* weights_;
    QCPGraph* cache_;
    QCPGraph* workspace_;
    QCPGraph* multiHead_;
    std::optional<MemoryOutlook> outlook_;
    std::optional<Footprint> hovered_;
    std::optional<RunningPoint> running_;
};

} // namespace lamella
