#include "memory/context_chart.h"

#include "memory/captions.h"
#include "shell/theme.h"

#include <algorithm>
#include <bit>

namespace lamella {
namespace {

constexpr int byteTicks = 4;
constexpr int contextTicks = 8;

QColor translucent(QColor color, float opacity) {
    color.setAlphaF(opacity);
    return color;
}

/// The least of 1, 1.25, 1.5 and 2 times a power of two that reaches `bytes`.
std::uint64_t roundByteStep(std::uint64_t bytes) {
    const std::uint64_t power = std::bit_floor(bytes);
    for (const std::uint64_t step : {power, power + power / 4, power + power / 2}) {
        if (step >= bytes) {
            return step;
        }
    }
    return 2 * power;
}

} // namespace

ContextChart::ContextChart()
    : weights_(addGraph()), cache_(addGraph()), workspace_(addGraph()), multiHead_(addGraph()) {
    setObjectName("chart");
    setAccessibleName(MemoryText::tr("Memory against context"));
    setMinimumHeight(150);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    // Margins that followed the labels would make the plot jump during a drag.
    axisRect()->setAutoMargins(QCP::msNone);
    axisRect()->setMargins({54, 10, 16, 22});
    workspace_->setChannelFillGraph(weights_);
    cache_->setChannelFillGraph(workspace_);
    weights_->setAntialiasedFill(false);
    cache_->setAntialiasedFill(false);
    colorGraphs();
}

void ContextChart::colorGraphs() {
    weights_->setPen(Qt::NoPen);
    weights_->setBrush(translucent(theme().neutral, 0.5F));
    workspace_->setPen(QPen(theme().feedForward, 1.5));
    workspace_->setBrush(translucent(theme().feedForward, 0.5F));
    cache_->setPen(QPen(theme().value, 2));
    cache_->setBrush(translucent(theme().value, 0.36F));
    multiHead_->setPen(QPen(theme().quiet, 1.5, Qt::DotLine, Qt::RoundCap));
}

void ContextChart::recolor() {
    ThemedPlot::recolor();
    colorGraphs();
}

void ContextChart::setOutlook(const MemoryOutlook& outlook) {
    outlook_ = outlook;
    hovered_.reset();
    for (QCPGraph* graph : {weights_, workspace_, cache_, multiHead_}) {
        graph->data()->clear();
    }
    for (const CurvePoint& point : outlook.curve) {
        const Footprint& at = point.footprint;
        weights_->addData(at.context, static_cast<double>(at.weightBytes));
        workspace_->addData(at.context, static_cast<double>(at.fixedBytes()));
        cache_->addData(at.context, static_cast<double>(at.totalBytes()));
        multiHead_->addData(at.context, static_cast<double>(point.multiHeadBytes));
    }
    multiHead_->setVisible(outlook.spec.kvHeads != outlook.spec.heads);
    scaleAxes();
    describe();
    replot();
}

void ContextChart::scaleAxes() {
    const Footprint& end = outlook_->curve.back().footprint;
    xAxis->setRange(0, end.context);
    setTicks(xAxis, static_cast<double>(end.context) / contextTicks,
             [](double context) { return shortCountCaption(static_cast<std::uint64_t>(context)); });

    // The budget holds the scale still while the sliders move, unless it would flatten the plot.
    const std::uint64_t budget = outlook_->budget;
    const std::uint64_t anchor = budget / 3 <= end.totalBytes() ? budget : end.totalBytes();
    const std::uint64_t top = std::max(anchor, outlook_->footprint.totalBytes());
    const std::uint64_t step = roundByteStep((top + top / 8) / byteTicks);
    yAxis->setRange(0, static_cast<double>(step * byteTicks));
    setTicks(yAxis, static_cast<double>(step),
             [](double bytes) { return bytes == 0 ? "0" : bytesText(static_cast<std::uint64_t>(bytes)); });
}

void ContextChart::setRunningChat(std::optional<RunningPoint> running) {
    running_ = running;
    updateOverlay();
}

void ContextChart::paintOverlay(QPainter& painter) {
    if (outlook_) {
        const auto place = [this](double context, double bytes) {
            return QPointF(xAxis->coordToPixel(context), yAxis->coordToPixel(bytes));
        };
        paintChartNotes(painter, axisRect()->rect(), place, *outlook_, hovered_, running_);
    }
}

std::optional<std::uint32_t> ContextChart::contextAt(QPoint point) const {
    if (!outlook_ || !axisRect()->rect().contains(point)) {
        return std::nullopt;
    }
    constexpr std::uint32_t roundContexts = 128;
    const std::uint32_t step = std::max(1U, outlook_->curve.back().footprint.context / roundContexts);
    return step * std::max(1, qRound(xAxis->pixelToCoord(point.x()) / step));
}

void ContextChart::describe() {
    if (outlook_) {
        const Footprint& shown = hovered_.value_or(outlook_->footprint);
        setAccessibleDescription(MemoryText::tr("At %1: weights %2, workspace %3, KV cache %4")
                                     .arg(tokensCaption(shown.context), bytesText(shown.weightBytes),
                                          bytesText(shown.workspaceBytes), bytesText(shown.cacheBytes)));
    }
}

void ContextChart::setHovered(std::optional<std::uint32_t> context) {
    hovered_ = context ? std::optional(footprintAt(*context)) : std::nullopt;
    describe();
    updateOverlay();
}

void ContextChart::mouseMoveEvent(QMouseEvent* event) {
    setHovered(contextAt(event->pos()));
}

void ContextChart::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
}

void ContextChart::mousePressEvent(QMouseEvent* event) {
    if (const auto context = contextAt(event->pos()); context && event->button() == Qt::LeftButton) {
        onPick(*context);
    }
}

} // namespace lamella
