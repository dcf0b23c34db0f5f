#pragma once

#include <qcustomplot.h>

#include <functional>

namespace lamella {

/// A QCustomPlot in the theme's colours, for a panel. The header is heavy: include it from sources only.
class ThemedPlot : public QCustomPlot {
public:
    explicit ThemedPlot(QWidget* parent = nullptr);

    /// Puts a tick at each multiple of `step`, which `label` words.
    static void setTicks(QCPAxis* axis, double step, const std::function<QString(double)>& label);

protected:
    /// Colours the frame. An override colours its own graphs too.
    virtual void recolor();
    /// Paints above the graphs, in pixels.
    virtual void paintOverlay(QPainter& painter) = 0;
    /// Much cheaper than a replot.
    void updateOverlay();

    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    class Overlay;
};

} // namespace lamella
