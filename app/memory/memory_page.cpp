#include "memory/memory_page.h"

#include "memory/answer_card.h"
#include "memory/captions.h"
#include "memory/context_chart.h"
#include "memory/fit_map.h"
#include "memory/formula_strip.h"
#include "memory/running_cache_strip.h"
#include "memory/scenario_controls.h"
#include "memory/sharing_card.h"
#include "shell/theme.h"

#include <QBoxLayout>
#include <QPainter>
#include <QScrollArea>

#include <utility>

namespace lamella {
namespace {

QHBoxLayout* equalColumns(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    for (QWidget* widget : widgets) {
        row->addWidget(widget, 1);
    }
    return row;
}

} // namespace

/// The chart's card, with its title and its legend.
class ChartCard : public Card {
public:
    /// A window would let another engine hold less than the chart shows, so the card says what is counted.
    void setSpec(const ModelSpec& spec) {
        setAccessibleDescription(spec.slidingWindow == 0 ? QString()
                                                         : MemoryText::tr("window of %1; every row is kept")
                                                               .arg(shortCountCaption(spec.slidingWindow)));
        update();
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        Card::paintEvent(event);
        QPainter painter(this);
        QRectF header(16, 12, width() - 32, 20);
        const QString title = MemoryText::tr("Memory against context");
        drawCaption(painter, header, title, textFont(13, QFont::DemiBold), theme().text);
        header.setLeft(header.left() + captionWidth(title, textFont(13, QFont::DemiBold)) + gridUnit);
        for (const auto& [name, color] : {std::pair(MemoryText::tr("KV cache"), theme().value),
                                          std::pair(MemoryText::tr("Workspace"), theme().feedForward),
                                          std::pair(MemoryText::tr("Weights"), theme().neutral)}) {
            drawCaption(painter, header, name, textFont(12), theme().quiet, Qt::AlignRight);
            const double swatch = header.right() - captionWidth(name, textFont(12)) - 15;
            fillRounded(painter, {swatch, header.center().y() - 5, 10, 10}, color, 2);
            header.setRight(swatch - 2 * gridUnit);
        }
        drawCaption(painter, header, accessibleDescription(), textFont(11), theme().quiet);
    }
};

struct MemoryPage::Parts {
    ScenarioControls* controls =
        new ScenarioControls([this](const Scenario& next, Factor changed) { show(next, changed); });
    AnswerCard* verdict = new AnswerCard("verdict");
    AnswerCard* longestContext = new AnswerCard("longestContext");
    AnswerCard* mostChats = new AnswerCard("mostChats");
    AnswerCard* kvCache = new AnswerCard("kvCache");
    FormulaStrip* formula = new FormulaStrip;
    ChartCard* chartCard = new ChartCard;
    ContextChart* chart = new ContextChart;
    RunningCacheStrip* runningStrip = new RunningCacheStrip;
    SharingCard* sharing = new SharingCard;
    FitMap* fitMap = new FitMap;

    std::optional<OpenModel> model;
    MemoryUse use;
    Scenario scenario;
    std::shared_ptr<const Sizer> sizer;

    QWidget* layOut() const;
    void show(const Scenario& next, Factor changed);
    void showAnswers(const MemoryOutlook& outlook) const;
    void showRunningChat() const;
};

QWidget* MemoryPage::Parts::layOut() const {
    auto* chartColumn = new QVBoxLayout(chartCard);
    chartColumn->setContentsMargins(16, 34, 16, 10);
    chartColumn->setSpacing(2);
    chartColumn->addWidget(chart, 1);
    chartColumn->addWidget(runningStrip);

    auto* content = new QWidget;
    auto* columns = new QHBoxLayout(content);
    columns->setContentsMargins(12, 12, 12, 12);
    columns->setSpacing(gridUnit);
    controls->setMinimumWidth(256);
    controls->setMaximumWidth(292);
    columns->addWidget(controls, 2);
    auto* figures = new QVBoxLayout;
    columns->addLayout(figures, 5);
    figures->addLayout(equalColumns({verdict, longestContext, mostChats, kvCache}));
    figures->addWidget(formula);
    figures->addWidget(chartCard, 7);
    figures->addLayout(equalColumns({sharing, fitMap}), 4);
    return content;
}

void MemoryPage::Parts::show(const Scenario& next, Factor changed) {
    const bool sameModel =
        changed == Factor::Context || changed == Factor::Chats || changed == Factor::CacheType;
    const auto nextSizer =
        sameModel ? sizer
                  : std::make_shared<const Sizer>(
                        next.spec, weightsToPlan(next.model.get(), next.spec, next.weightType), next.traits);
    const MemoryOutlook outlook = outlookFor(*nextSizer, next.load, next.budget);
    scenario = next;
    sizer = nextSizer;
    showAnswers(outlook);
    formula->setOutlook(outlook, changed);
    chartCard->setSpec(outlook.spec);
    chart->setOutlook(outlook);
    sharing->setOutlook(outlook);
    fitMap->setOutlook(outlook);
    showRunningChat();
}

void MemoryPage::Parts::showAnswers(const MemoryOutlook& outlook) const {
    const Footprint& footprint = outlook.footprint;
    verdict->setAnswer(
        outlook.fits ? MemoryText::tr("Fits") : MemoryText::tr("Does not fit"),
        MemoryText::tr("%1 of %2").arg(bytesText(footprint.totalBytes()), bytesText(outlook.budget)),
        outlook.fits ? AnswerCard::Tone::Good : AnswerCard::Tone::Bad);
    longestContext->setAnswer(
        countText(outlook.longestContext) + (outlook.longestContext == maxContext ? "+" : ""),
        outlook.longestContext > outlook.spec.trainedContext
            ? MemoryText::tr("tokens fit; trained to %1").arg(shortCountCaption(outlook.spec.trainedContext))
            : MemoryText::tr("longest context, tokens"));
    mostChats->setAnswer(countText(outlook.mostChats),
                         MemoryText::tr("most chats at %1").arg(shortCountCaption(outlook.load.context)));
    kvCache->setAnswer(bytesText(footprint.kvBytes),
                       MemoryText::tr("cache, %1 a token").arg(bytesText(footprint.cache.bytesPerToken())));
}

void MemoryPage::Parts::showRunningChat() const {
    runningStrip->setVisible(model.has_value());
    if (model) {
        runningStrip->setCache(runningCache(model->cache, model->context, use.cachedTokens));
    }
    // On another model's curve the point would mean nothing.
    const bool onCurve = scenario.model && isAsStored(*scenario.model, scenario.spec, scenario.weightType) &&
                         use.report.allocatedBytes > 0;
    chart->setRunningChat(onCurve ? std::optional(RunningPoint{use.cachedTokens, use.report.allocatedBytes})
                                  : std::nullopt);
}

MemoryPage::MemoryPage(QWidget* parent) : QWidget(parent), parts_(std::make_unique<Parts>()) {
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(parts_->layOut());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(scroller);

    parts_->chart->footprintAt = [this](std::uint32_t context) {
        ChatLoad load = parts_->scenario.load;
        load.context = context;
        return parts_->sizer->footprint(load);
    };
    parts_->chart->onPick = [this](std::uint32_t context) {
        parts_->controls->setLoad(context, parts_->scenario.load.chats);
    };
    parts_->fitMap->onPick = [this](std::uint32_t context, std::uint32_t chats) {
        parts_->controls->setLoad(context, chats);
    };
    setModel(std::nullopt);
}

MemoryPage::~MemoryPage() {
    // A field that loses the focus as it is destroyed would call into the parts.
    delete findChild<QScrollArea*>();
}

void MemoryPage::setModel(std::optional<OpenModel> model) {
    parts_->model = model;
    parts_->use = {};
    parts_->controls->setModel(std::move(model));
}

void MemoryPage::setUse(const MemoryUse& use) {
    parts_->use = use;
    parts_->showRunningChat();
}

} // namespace lamella
