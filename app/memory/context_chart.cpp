#include "memory/context_chart.h"

#include "memory/captions.h"
#include "memory/chart_notes.h"
#include "memory/scenario_charts.h"

#include <algorithm>
#include <utility>

namespace lamella {

ContextChart::ContextChart() : ByteChart("chart") {
    setAccessibleName(MemoryText::tr("Memory against context"));
    // From the top down, so that each outline lies over the fill above it.
    for (std::size_t layer = layers_.size(); layer-- > 0;) {
        layers_.at(layer) = addGraph();
        layers_.at(layer)->setAntialiasedFill(false);
    }
    for (std::size_t layer = 1; layer < layers_.size(); ++layer) {
        layers_.at(layer)->setChannelFillGraph(layers_.at(layer - 1));
    }
    multiHead_ = addGraph();
    colorGraphs();
}

void ContextChart::colorGraphs() {
    const std::vector<ChartInk> inks = shareInks();
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        QColor fill = theme().*inks[layer].role;
        const bool outlined = layer == 1 || layer == 2;
        layers_.at(layer)->setPen(outlined ? QPen(fill, layer == 2 ? 2 : 1.5) : Qt::NoPen);
        fill.setAlphaF(inks[layer].opacity);
        layers_.at(layer)->setBrush(fill);
    }
    multiHead_->setPen(QPen(theme().quiet, 1.5, Qt::DotLine, Qt::RoundCap));
}

void ContextChart::recolor() {
    ThemedPlot::recolor();
    colorGraphs();
}

void ContextChart::setOutlook(std::shared_ptr<const MemoryOutlook> outlook) {
    outlook_ = std::move(outlook);
    for (int index = 0; index < graphCount(); ++index) {
        graph(index)->data()->clear();
    }
    for (const CurvePoint& point : outlook_->curve) {
        const GpuShare& share = point.share;
        layers_[0]->addData(point.context, static_cast<double>(share.weightBytes));
        layers_[1]->addData(point.context, static_cast<double>(share.fixedBytes()));
        layers_[2]->addData(point.context, static_cast<double>(share.fixedBytes() + share.kvBytes));
        multiHead_->addData(point.context, point.multiHeadBytes);
    }
    for (const PageStep& step : outlook_->pageSteps) {
        layers_[3]->addData(step.context, step.bytes);
    }
    multiHead_->setVisible(outlook_->copiedLayerBytes != 0);
    scaleAxes();
    setHovered(std::nullopt);
    replot();
}

void ContextChart::scaleAxes() {
    constexpr int contextTicks = 8;
    const CurvePoint& end = outlook_->curve.back();
    xAxis->setRange(0, end.context);
    setTicks(xAxis, static_cast<double>(end.context) / contextTicks,
             [](double context) { return shortCountCaption(static_cast<std::uint64_t>(context)); });
    // The budget holds the scale still while the sliders move, unless it would flatten the plot.
    const std::uint64_t budget = outlook_->scenario.budget.usableBytes();
    const std::uint64_t anchor = budget / 3 <= end.share.totalBytes() ? budget : end.share.totalBytes();
    scaleToBytes(static_cast<double>(std::max(anchor, outlook_->footprint.fullest().totalBytes())));
}

void ContextChart::setRunningChat(std::optional<RunningPoint> running) {
    if (std::exchange(running_, running) || running) {
        updateOverlay();
    }
}

QPointF ContextChart::place(double context, double bytes) const {
    return {xAxis->coordToPixel(context), yAxis->coordToPixel(bytes)};
}

QPolygonF ContextChart::pointsAlongTotal() const {
    constexpr int pointsPerSegment = 16;
    QPolygonF points;
    for (const CurvePoint& point : outlook_->curve) {
        const QPointF end = place(point.context, static_cast<double>(point.share.totalBytes()));
        const QLineF segment(points.empty() ? end : points.back(), end);
        for (int step = 1; step <= pointsPerSegment; ++step) {
            points << segment.pointAt(static_cast<double>(step) / pointsPerSegment);
        }
    }
    return points;
}

/// Where the multi-head line leaves the plot, through its top or its right side.
QPointF ContextChart::multiHeadExit() const {
    const QRectF plot = axisRect()->rect();
    QPointF previous = plot.bottomLeft();
    for (const CurvePoint& point : outlook_->curve) {
        const QPointF next = place(point.context, point.multiHeadBytes);
        if (next.y() < plot.top()) {
            return previous + (next - previous) * (previous.y() - plot.top()) / (previous.y() - next.y());
        }
        previous = next;
    }
    return previous;
}

void ContextChart::noteBudget(NotePainter& notes) const {
    const QRectF plot = axisRect()->rect();
    const std::uint32_t longest = outlook_->longestContext;
    const Budget& budget = outlook_->scenario.budget;
    const QPointF full = place(longest, static_cast<double>(budget.usableBytes()));
    const QString fullAt = longest == 0 ? MemoryText::tr("no room for a cache")
                           : longest == maxContext
                               ? MemoryText::tr("full beyond %1").arg(shortCountCaption(maxContext))
                               : MemoryText::tr("full at %1").arg(countText(longest));
    if (full.y() < plot.top() - 1) {
        notes.level(full.y(), MemoryText::tr("%1, %2").arg(budgetLevelCaption(budget), fullAt));
        return;
    }
    notes.level(full.y(), budgetLevelCaption(budget));
    if (longest > 0 && full.x() <= plot.right()) {
        notes.dot(full, theme().key);
        notes.label(full, fullAt, theme().key);
    } else {
        notes.label({plot.right(), full.y()}, longest > 0 ? fullAt + " →" : fullAt, theme().key);
    }
}

void ContextChart::paintOverlay(QPainter& painter) {
    if (!outlook_) {
        return;
    }
    const QRectF plot = axisRect()->rect();
    const ModelSpec& spec = outlook_->scenario.model.spec;
    NotePainter notes(painter, plot, pointsAlongTotal());
    const double trainedX = place(spec.trainedContext, 0).x();
    if (trainedX < plot.right() - 1) {
        painter.fillRect(plot.adjusted(trainedX - plot.left(), 0, 0, 0),
                         QBrush(theme().line, Qt::BDiagPattern));
    }
    const auto topOf = [&](const Footprint& footprint) {
        return place(footprint.context, static_cast<double>(footprint.fullest().totalBytes()));
    };
    notes.mark(topOf(outlook_->footprint), theme().accent);
    if (hovered_) {
        notes.mark(topOf(*hovered_), theme().text);
    }
    noteBudget(notes);
    if (running_) {
        const QPointF now = place(running_->tokens, static_cast<double>(running_->allocatedBytes));
        if (plot.adjusted(-2, 0, 2, 0).contains(now)) {
            notes.dot(now, theme().value);
            notes.label(now, MemoryText::tr("now, %1").arg(bytesText(running_->allocatedBytes)),
                        theme().value);
        }
    }
    if (multiHead_->visible()) {
        notes.label(multiHeadExit(), MemoryText::tr("cache with %1 KV heads").arg(spec.heads), theme().quiet);
    }
    if (trainedX < plot.right() - 1) {
        notes.label({trainedX, plot.top() + 1},
                    MemoryText::tr("trained to %1").arg(shortCountCaption(spec.trainedContext)),
                    theme().quiet);
    }
    const Footprint& shown = shownFootprint();
    notes.readOut(topOf(shown).x(), shareReadOut(tokensCaption(shown.context), shown.fullest()));
}

std::optional<std::uint32_t> ContextChart::pointAt(double key) const {
    if (!outlook_) {
        return std::nullopt;
    }
    constexpr std::uint32_t roundContexts = 128;
    const std::uint32_t step = std::max(1U, outlook_->curve.back().context / roundContexts);
    return step *
           std::clamp<int>(qRound(key / step), 1, static_cast<int>(outlook_->curve.back().context / step));
}

double ContextChart::shownKey() const {
    return outlook_ ? shownFootprint().context : 0;
}

void ContextChart::setHovered(std::optional<std::uint32_t> context) {
    if (outlook_) {
        hovered_ = context ? std::optional(footprintAt(*context)) : std::nullopt;
        setAccessibleDescription(
            spoken(shareReadOut(tokensCaption(shownFootprint().context), shownFootprint().fullest())));
    }
}

} // namespace lamella
