#pragma once

#include "widgets/themed_plot.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace lamella {

/// A chart of bytes, whose points the pointer or the keys read out and pick. What numbers a point is the
/// chart's own.
class ByteChart : public ThemedPlot {
public:
    std::function<void(std::uint32_t point)> onPick;

protected:
    explicit ByteChart(const QString& name);

    /// The nearest to a place on the horizontal axis, if there is any.
    virtual std::optional<std::uint32_t> pointAt(double key) const = 0;
    virtual void setHovered(std::optional<std::uint32_t> point) = 0;
    /// Where the read-out is on the horizontal axis: at the hovered point, or else at the scenario's own.
    virtual double shownKey() const = 0;

    /// Sets a range from 0 that holds `bytes`, with round ticks.
    void scaleToBytes(double bytes);

    bool event(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    std::optional<std::uint32_t> pointUnder(QPoint pointer) const;
    /// To the right, or to the left if negative.
    void moveReadOut(int points);
    /// False if the key is not the chart's.
    bool press(const QKeyEvent& key);
};

} // namespace lamella
