#include "memory/chart_card.h"

#include "memory/captions.h"
#include "memory/context_chart.h"
#include "memory/pinned_view.h"
#include "memory/running_view.h"
#include "memory/scenario_charts.h"
#include "memory/series_chart.h"
#include "memory/shapes_view.h"
#include "shell/text_button.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QStackedLayout>

#include <algorithm>
#include <utility>

namespace lamella {

ChartCard::ChartCard(ScenarioEditor& editor, RunningView* running, PinnedView* pinned)
    : tabs_(new QButtonGroup(this)), stack_(new QStackedLayout), context_(new ContextChart),
      series_(new SeriesChart("seriesChart")), running_(running), pinned_(pinned), shapes_(new ShapesView) {
    setObjectName("chartCard");
    auto* header = new QHBoxLayout;
    header->setSpacing(gridUnit);
    for (const auto& [name, caption] : {std::pair("contextTab", MemoryText::tr("By context")),
                                        std::pair("layersTab", MemoryText::tr("By layers")),
                                        std::pair("kvHeadsTab", MemoryText::tr("By KV heads")),
                                        std::pair("gpusTab", MemoryText::tr("Each GPU")),
                                        std::pair("runningTab", MemoryText::tr("This chat")),
                                        std::pair("pinnedTab", MemoryText::tr("Pinned")),
                                        std::pair("shapesTab", MemoryText::tr("Shapes"))}) {
        auto* tab = new TextButton(caption, 13);
        tab->setObjectName(name);
        tab->setCheckable(true);
        tab->setIsTab(true);
        tab->setFixedHeight(30);
        tabs_->addButton(tab, static_cast<int>(tabs_->buttons().size()));
        header->addWidget(tab);
    }
    header->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 4, 12, 8);
    column->setSpacing(0);
    column->addLayout(header);
    // The note and the legend are painted here.
    column->addSpacing(24);
    column->addLayout(stack_, 1);
    // Only now, or the first would show for a moment as a window of its own.
    for (QWidget* view : std::initializer_list<QWidget*>{context_, series_, running_, pinned_, shapes_}) {
        stack_->addWidget(view);
    }
    tabs_->button(0)->setChecked(true);

    connect(tabs_, &QButtonGroup::idClicked, this, [this](int id) { showView(static_cast<View>(id)); });
    context_->footprintAt = [this](std::uint32_t context) {
        ChatLoad load = outlook_->scenario.load;
        load.context = context;
        return sizer_->footprint(load);
    };
    context_->onPick = [&editor](std::uint32_t context) { editor.setCount(Factor::Context, context); };
    series_->onPick = [this, &editor](std::size_t point) {
        if (view_ == View::Layers) {
            editor.setCount(Factor::Layers, outlook_->byLayers.at(point).layers);
        } else if (view_ == View::KvHeads && !outlook_->scenario.model.latent) {
            editor.setCount(Factor::KvHeads,
                            outlook_->sharing.at(outlook_->sharing.size() - 1 - point).kvHeads);
        }
    };
}

void ChartCard::setOutlook(std::shared_ptr<const Sizer> sizer, std::shared_ptr<const MemoryOutlook> outlook) {
    sizer_ = std::move(sizer);
    outlook_ = std::move(outlook);
    refresh();
}

void ChartCard::setRunningPoint(std::optional<std::pair<std::uint32_t, std::uint64_t>> point) {
    context_->setRunningChat(point ? std::optional(ContextChart::RunningPoint{point->first, point->second})
                                   : std::nullopt);
}

void ChartCard::showView(View view) {
    view_ = view;
    tabs_->button(static_cast<int>(view))->setChecked(true);
    refresh();
}

void ChartCard::refresh() {
    if (!outlook_) {
        return;
    }
    legend_ = shareInks();
    if (view_ == View::Context) {
        stack_->setCurrentWidget(context_);
        context_->setOutlook(outlook_);
    } else if (view_ == View::Running) {
        stack_->setCurrentWidget(running_);
        legend_ = RunningView::legend();
    } else if (view_ == View::Pinned) {
        stack_->setCurrentWidget(pinned_);
        pinned_->setCurrent(*outlook_);
    } else if (view_ == View::Shapes) {
        stack_->setCurrentWidget(shapes_);
        shapes_->setScenarios(pinned_->pinned(), *outlook_);
        legend_ = ShapesView::legend();
    } else {
        stack_->setCurrentWidget(series_);
        ChartData data = view_ == View::Layers    ? layersChart(*outlook_)
                         : view_ == View::KvHeads ? kvHeadsChart(*outlook_)
                                                  : gpusChart(*outlook_);
        legend_.resize(data.series.size());
        std::ranges::transform(data.series, legend_.begin(), &ChartSeries::ink);
        series_->setData(std::move(data));
    }
    setAccessibleName(tabs_->checkedButton()->text());
    series_->setAccessibleName(accessibleName());
    setAccessibleDescription(note());
    update(0, 32, width(), 26);
}

QString ChartCard::note() const {
    if (view_ == View::Running) {
        return MemoryText::tr("The cache over time, and by layer");
    }
    if (view_ == View::Pinned) {
        return MemoryText::tr("Click one to go back to it");
    }
    if (view_ == View::Shapes) {
        return MemoryText::tr("The pinned models, and then the present one");
    }
    QStringList reasons;
    for (const std::string& reason : outlook_->estimateReasons) {
        reasons << QString::fromStdString(reason);
    }
    if (!reasons.empty()) {
        return MemoryText::tr("An estimate: %1").arg(reasons.join(MemoryText::tr(", ")));
    }
    const Footprint& footprint = outlook_->footprint;
    return footprint.kvBytesWindowed < footprint.kvBytes
               ? MemoryText::tr("Exact. Evicting would leave %1").arg(bytesText(footprint.kvBytesWindowed))
               : MemoryText::tr("Exact: what Lamella allocates");
}

void ChartCard::paintEvent(QPaintEvent* event) {
    Card::paintEvent(event);
    QPainter painter(this);
    const QFont font = textFont(11);
    QRectF line(16, 38, width() - 32, 18);
    for (const ChartInk& ink : std::vector(legend_.rbegin(), legend_.rend())) {
        drawCaption(painter, line, ink.name, font, theme().quiet, Qt::AlignRight);
        const double swatch = line.right() - captionWidth(ink.name, font) - 14;
        const double height = ink.isLine ? 2 : 10;
        fillRounded(painter, {swatch, line.center().y() - height / 2, 10, height}, ink.color(), 2);
        line.setRight(swatch - 10);
    }
    const bool isEstimate = view_ < View::Running && outlook_ && !outlook_->estimateReasons.empty();
    const QFont noteFont = textFont(11, isEstimate ? QFont::DemiBold : QFont::Normal);
    drawCaption(painter, line,
                QFontMetricsF(noteFont).elidedText(accessibleDescription(), Qt::ElideRight, line.width()),
                noteFont, isEstimate ? theme().accent : theme().quiet);
}

} // namespace lamella
