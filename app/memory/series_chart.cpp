#include "memory/series_chart.h"

#include "memory/captions.h"
#include "memory/chart_notes.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace lamella {
namespace {

double stackedHeight(const ChartData& data, std::size_t point, std::size_t leftOut = 0) {
    double height = 0;
    for (const ChartSeries& series : std::span(data.series).first(data.series.size() - leftOut)) {
        height += series.ink.isLine ? 0 : series.bytes[point];
    }
    return height;
}

} // namespace

SeriesChart::SeriesChart(const QString& name) : ByteChart(name) {}

void SeriesChart::setData(ChartData data) {
    data_ = std::move(data);
    addPlottables();
    scaleAxes();
    setHovered(hovered_ && *hovered_ < data_.keys.size() ? hovered_ : std::nullopt);
    replot(rpQueuedReplot);
}

void SeriesChart::addPlottables() {
    clearPlottables();
    const QVector<double> keys(data_.keys.begin(), data_.keys.end());
    QVector<double> heights(keys.size());
    QCPBars* barsBelow = nullptr;
    QCPGraph* areaBelow = nullptr;
    for (const ChartSeries& series : data_.series) {
        const QVector<double> values(series.bytes.begin(), series.bytes.end());
        if (data_.shape == ChartData::Shape::Bars && !series.ink.isLine) {
            // The plot is its parent, and deletes it.
            auto* bars = new QCPBars(xAxis, yAxis);
            bars->setData(keys, values, true);
            bars->setWidth(keys.size() < 3 ? 0.4 : 0.72);
            bars->setPen(Qt::NoPen);
            bars->setBrush(series.ink.color());
            bars->setAntialiasedFill(false);
            bars->moveAbove(std::exchange(barsBelow, bars));
            continue;
        }
        QCPGraph* graph = addGraph();
        graph->setLineStyle(data_.shape == ChartData::Shape::Steps  ? QCPGraph::lsStepLeft
                            : data_.shape == ChartData::Shape::Bars ? QCPGraph::lsStepCenter
                                                                    : QCPGraph::lsLine);
        if (series.ink.isLine) {
            graph->setData(keys, values, true);
            graph->setPen(QPen(series.ink.color(), 1.5, Qt::DashLine));
            continue;
        }
        std::ranges::transform(heights, values, heights.begin(), std::plus());
        graph->setData(keys, heights, true);
        graph->setPen(Qt::NoPen);
        graph->setBrush(series.ink.color());
        graph->setChannelFillGraph(std::exchange(areaBelow, graph));
    }
}

void SeriesChart::scaleAxes() {
    double top = 0;
    for (std::size_t point = 0; point < data_.keys.size(); ++point) {
        top = std::max(top, stackedHeight(data_, point));
        for (const ChartSeries& series : data_.series) {
            top = std::max(top, series.bytes[point]);
        }
    }
    // A budget far above would flatten the plot.
    scaleToBytes(data_.level && data_.level->second < 4 * top ? std::max(top, data_.level->second) : top);
    const double margin = data_.shape == ChartData::Shape::Bars ? 0.6 : 0;
    const double last = data_.keys.empty() ? 1 : data_.keys.back();
    xAxis->setRange(-margin, std::max(last + margin, 1e-3));
    xAxis->ticker().staticCast<QCPAxisTickerText>()->setTicks(QMap<double, QString>(data_.ticks));
}

void SeriesChart::recolor() {
    ThemedPlot::recolor();
    addPlottables();
}

void SeriesChart::paintOverlay(QPainter& painter) {
    const QRectF plot = axisRect()->rect();
    const auto topOf = [&](std::size_t point) {
        return QPointF(xAxis->coordToPixel(data_.keys[point]),
                       yAxis->coordToPixel(stackedHeight(data_, point, data_.imagined)));
    };
    QPolygonF outline;
    for (std::size_t point = 0; point < data_.keys.size(); ++point) {
        outline << topOf(point);
    }
    NotePainter notes(painter, plot, outline);
    if (data_.level) {
        notes.level(yAxis->coordToPixel(data_.level->second), data_.level->first);
    }
    if (data_.current) {
        notes.mark(topOf(*data_.current), theme().accent);
    }
    if (hovered_) {
        notes.mark(topOf(*hovered_), theme().text);
    }
    if (const auto shown = hovered_ ? hovered_ : data_.current) {
        notes.readOut(topOf(*shown).x(), data_.readOut(*shown), true);
    }
}

std::optional<std::uint32_t> SeriesChart::pointAt(double key) const {
    if (data_.keys.empty()) {
        return std::nullopt;
    }
    const auto distance = [key](double other) { return std::abs(other - key); };
    return std::ranges::min_element(data_.keys, {}, distance) - data_.keys.begin();
}

double SeriesChart::shownKey() const {
    return data_.keys.empty() ? 0
                              : data_.keys[hovered_.value_or(data_.current.value_or(data_.keys.size() - 1))];
}

void SeriesChart::setHovered(std::optional<std::uint32_t> point) {
    hovered_ = point;
    const auto shown = hovered_ ? hovered_ : data_.current;
    setAccessibleDescription(
        data_.keys.empty() ? QString() : spoken(data_.readOut(shown.value_or(data_.keys.size() - 1))));
}

} // namespace lamella
