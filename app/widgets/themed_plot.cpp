#include "widgets/themed_plot.h"

#include "shell/theme.h"
#include "widgets/picture_file.h"

namespace lamella {

class ThemedPlot::Overlay : public QCPLayerable {
public:
    explicit Overlay(ThemedPlot* plot) : QCPLayerable(plot, "overlay"), plot_(plot) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    void draw(QCPPainter* painter) override { plot_->paintOverlay(*painter); }

private:
    ThemedPlot* plot_;
};

ThemedPlot::ThemedPlot(QWidget* parent) : QCustomPlot(parent) {
    // The plot is its parent, and deletes it.
    new Overlay(this);
    setFocusPolicy(Qt::NoFocus);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setTicker(QSharedPointer<QCPAxisTickerText>::create());
        axis->setTickLabelFont(textFont(11));
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelPadding(6);
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    xAxis->grid()->setVisible(false);
    ThemedPlot::recolor();
}

void ThemedPlot::setTicks(QCPAxis* axis, double step, const std::function<QString(double)>& label) {
    QMap<double, QString> ticks;
    for (int index = 0; index * step <= axis->range().upper; ++index) {
        ticks.insert(index * step, label(index * step));
    }
    axis->ticker().staticCast<QCPAxisTickerText>()->setTicks(ticks);
}

void ThemedPlot::recolor() {
    setBackground(theme().panel);
    xAxis->setTickLabelColor(theme().quiet);
    yAxis->setTickLabelColor(theme().quiet);
    yAxis->grid()->setPen(QPen(theme().line));
}

void ThemedPlot::updateOverlay() {
    if (isVisible()) {
        layer("overlay")->replot();
    }
}

void ThemedPlot::paintEvent(QPaintEvent* event) {
    if (isTakingPicture()) {
        QCPPainter painter(this);
        painter.setMode(QCPPainter::pmVectorized);
        toPainter(&painter);
    } else {
        QCustomPlot::paintEvent(event);
    }
}

void ThemedPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        recolor();
        replot();
    }
    QCustomPlot::changeEvent(event);
}

} // namespace lamella
