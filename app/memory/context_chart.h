#pragma once

#include "analysis/memory/memory_outlook.h"
#include "memory/byte_chart.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>

namespace lamella {

class NotePainter;

/// The fullest GPU's weights, workspace, cache and page waste, stacked against the context under the budget.
/// A point is a context.
class ContextChart : public ByteChart {
public:
    /// Where the running chat is on the chart.
    struct RunningPoint {
        std::uint32_t tokens = 0;
        std::uint64_t allocatedBytes = 0;
    };

    ContextChart();

    /// Asked for the context under the pointer.
    std::function<Footprint(std::uint32_t context)> footprintAt;

    void setOutlook(std::shared_ptr<const MemoryOutlook> outlook);
    void setRunningChat(std::optional<RunningPoint> running);

protected:
    void recolor() override;
    void paintOverlay(QPainter& painter) override;
    std::optional<std::uint32_t> pointAt(double key) const override;
    void setHovered(std::optional<std::uint32_t> context) override;
    double shownKey() const override;

private:
    void colorGraphs();
    void scaleAxes();
    QPointF place(double context, double bytes) const;
    QPolygonF pointsAlongTotal() const;
    QPointF multiHeadExit() const;
    void noteBudget(NotePainter& notes) const;
    const Footprint& shownFootprint() const { return hovered_ ? *hovered_ : outlook_->footprint; }

    /// In the order of `shareInks`.
    std::array<QCPGraph*, 4> layers_{};
    QCPGraph* multiHead_ = nullptr;
    std::shared_ptr<const MemoryOutlook> outlook_;
    std::optional<Footprint> hovered_;
    std::optional<RunningPoint> running_;
};

} // namespace lamella
