#include "memory/running_view.h"

#include "memory/captions.h"
#include "memory/running_cache_strip.h"
#include "memory/scenario_charts.h"
#include "memory/series_chart.h"
#include "widgets/label.h"

#include <QBoxLayout>

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

ChartData historyChart(std::vector<CacheSample> samples) {
    if (!samples.empty()) {
        // The latest sample lasts on, and would otherwise have no width.
        samples.push_back(samples.back());
        samples.back().seconds *= 1.03;
    }
    ChartData data{.shape = ChartData::Shape::Steps};
    for (const ChartInk& ink : RunningView::legend()) {
        data.series.push_back({ink});
    }
    for (const CacheSample& sample : samples) {
        data.keys.push_back(sample.seconds);
        data.series[0].bytes.push_back(static_cast<double>(sample.usedBytes));
        data.series[1].bytes.push_back(
            static_cast<double>(sample.allocatedBytes - std::min(sample.allocatedBytes, sample.usedBytes)));
        data.series[2].bytes.push_back(static_cast<double>(sample.plannedBytes));
    }
    const double end = samples.empty() ? 0 : samples.back().seconds;
    const double step = std::exp2(std::ceil(std::log2(std::max(end, 0.5) / 4)));
    for (int tick = 0; tick * step <= end; ++tick) {
        data.ticks[tick * step] = MemoryText::tr("%1 s").arg(tick * step);
    }
    data.readOut = [samples](std::size_t index) {
        const CacheSample& sample = samples[index];
        return ReadOut{{tokensCaption(sample.tokens), MemoryText::tr("%1 s").arg(sample.seconds, 0, 'f', 1)},
                       {MemoryText::tr("Used"), bytesText(sample.usedBytes)},
                       {MemoryText::tr("Allocated"), bytesText(sample.allocatedBytes)},
                       {MemoryText::tr("Planned"), bytesText(sample.plannedBytes)}};
    };
    return data;
}

ChartData runningLayersChart(const std::vector<LayerCache>& layers) {
    const std::vector<ChartInk> inks = RunningView::legend();
    ChartData data{.ticks = countTicks(layers.size(), 4),
                   .series = {{inks[0]}, {{{}, &Theme::neutral, 0.5F}}, {inks[1]}}};
    for (const LayerCache& layer : layers) {
        data.keys.push_back(static_cast<double>(data.keys.size()));
        data.series[0].bytes.push_back(static_cast<double>(layer.seenBytes));
        data.series[1].bytes.push_back(static_cast<double>(layer.hiddenBytes));
        data.series[2].bytes.push_back(static_cast<double>(layer.emptyBytes));
    }
    data.ticks[0] = MemoryText::tr("layer 0");
    data.readOut = [layers](std::size_t index) {
        const LayerCache& layer = layers[index];
        const std::uint64_t used = layer.seenBytes + layer.hiddenBytes;
        ReadOut rows{{MemoryText::tr("Layer %1, used").arg(index), bytesText(used)},
                     {MemoryText::tr("Allocated"), bytesText(used + layer.emptyBytes)},
                     {MemoryText::tr("Planned when full"), bytesText(layer.fullBytes)}};
        if (layer.hiddenBytes != 0) {
            rows.emplace_back(MemoryText::tr("Behind the window"), bytesText(layer.hiddenBytes));
        }
        return rows;
    };
    return data;
}

/// A line for each device.
QString runningTotals(const MemoryReport& report) {
    QStringList lines;
    for (const DeviceMemory& part : report.parts) {
        const QString reported = !part.reportedBytes
                                     ? MemoryText::tr("the driver reports nothing")
                                     : (part.device.kind == DeviceKind::Processor
                                            ? MemoryText::tr("the system reports %1 for the whole program")
                                            : MemoryText::tr("the driver reports %1"))
                                           .arg(bytesText(*part.reportedBytes));
        const QString layers =
            report.parts.size() == 1
                ? MemoryText::tr("In all")
                : MemoryText::tr("Layers %1 to %2").arg(part.layers.begin).arg(part.layers.end - 1);
        lines << MemoryText::tr("%1: planned %2, allocated %3; %4")
                     .arg(layers, bytesText(part.plan.totalBytes()), bytesText(part.allocatedBytes),
                          reported);
    }
    return lines.join('\n');
}

} // namespace

RunningView::RunningView()
    : overTime_(new SeriesChart("overTime")), byLayer_(new SeriesChart("byLayer")),
      totals_(new Label({}, Label::Role::Quiet)), pages_(new RunningCacheStrip) {
    overTime_->setAccessibleName(MemoryText::tr("The cache over time"));
    byLayer_->setAccessibleName(MemoryText::tr("The cache by layer"));
    totals_->setObjectName("runningTotals");
    totals_->setFont(textFont(11));
    totals_->setWordWrap(true);
    auto* charts = new QHBoxLayout;
    for (SeriesChart* chart : {overTime_, byLayer_}) {
        chart->setMinimumHeight(60);
        charts->addWidget(chart, 1);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 4, 0);
    column->setSpacing(3);
    column->addLayout(charts, 1);
    column->addWidget(pages_);
    column->addWidget(totals_);
    redraw_.setSingleShot(true);
    redraw_.setInterval(100);
    connect(&redraw_, &QTimer::timeout, this, &RunningView::refresh);
    clock_.start();
}

std::vector<ChartInk> RunningView::legend() {
    return {{MemoryText::tr("Used"), &Theme::value, 0.8F},
            {MemoryText::tr("Allocated"), &Theme::value, 0.28F},
            {MemoryText::tr("Planned"), &Theme::text, 1, true}};
}

void RunningView::setModel(const std::optional<OpenModel>& model) {
    model_ = model;
    use_ = {};
    history_ = {};
    refresh();
}

void RunningView::setUse(const MemoryUse& use) {
    use_ = use;
    if (model_ && use.report.allocatedBytes != 0) {
        history_.record(static_cast<double>(clock_.elapsed()) / 1000,
                        runningCache(model_->cache, model_->context, use.cachedTokens), use.report);
    }
    if (isVisible() && !redraw_.isActive()) {
        redraw_.start();
    }
}

void RunningView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void RunningView::refresh() {
    const bool hasGrown =
        std::ranges::any_of(history_.samples(), [](const CacheSample& sample) { return sample.tokens > 0; });
    overTime_->setVisible(hasGrown);
    byLayer_->setVisible(hasGrown);
    pages_->setVisible(model_.has_value());
    totals_->setAlignment(hasGrown ? Qt::AlignLeft : Qt::AlignCenter);
    if (!model_) {
        totals_->setText(MemoryText::tr("Open a model and chat, and its cache grows here."));
        return;
    }
    const RunningCache cache = runningCache(model_->cache, model_->context, use_.cachedTokens);
    pages_->setCache(cache);
    overTime_->setData(historyChart(history_.samples()));
    byLayer_->setData(runningLayersChart(cacheByLayer(model_->model->spec, cache)));
    const QString invitation = MemoryText::tr("Send a message, and the cache grows here.");
    totals_->setText((hasGrown ? QString() : invitation + "\n\n") + runningTotals(use_.report));
}

} // namespace lamella
