#include "memory/memory_page.h"

#include "analysis/memory/scenario_file.h"
#include "analysis/memory/scenario_table.h"
#include "memory/budget_box.h"
#include "memory/captions.h"
#include "memory/figures_column.h"
#include "memory/memory_menus.h"
#include "memory/pinned_view.h"
#include "memory/running_view.h"
#include "memory/scenario_controls.h"
#include "memory/source_box.h"
#include "widgets/picture_file.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace lamella {

struct MemoryPage::Parts {
    explicit Parts(MemoryPage& owner);

    QBoxLayout* layOutActions();
    void show(const Scenario& next, Factor changed);
    void showRunningChat() const;
    void showDevices() const;
    void restore(const Scenario& scenario);
    void pin(const std::vector<Scenario>& scenarios) const;
    void reportPinned() const;
    /// Shows the Error that `action` throws, if any.
    void attempt(const std::function<void()>& action) const;
    void save(const QString& path, const std::function<void()>& write) const;

    MemoryPage& page;
    ScenarioEditor editor;
    std::optional<OpenModel> model;
    std::vector<DeviceInfo> devices;
    MemoryUse use;
    std::shared_ptr<const Sizer> sizer;
    std::shared_ptr<const MemoryOutlook> outlook;

    QPushButton* apply = new QPushButton(MemoryText::tr("Apply"));
    RunningView* running = new RunningView;
    PinnedView* pinned = new PinnedView;
    ChartCard* charts = new ChartCard(editor, running, pinned);
    FiguresColumn* figures = new FiguresColumn(editor, charts);
    ScenarioControls* controls = new ScenarioControls(editor, memoryOpenMenu(page), layOutActions());
    QWidget* content = new QWidget;
};

MemoryPage::Parts::Parts(MemoryPage& owner) : page(owner) {
    auto* columns = new QHBoxLayout(content);
    columns->setContentsMargins(12, 12, 12, 12);
    columns->setSpacing(gridUnit);
    controls->setMinimumWidth(264);
    controls->setMaximumWidth(300);
    columns->addWidget(controls, 2);
    columns->addWidget(figures, 5);

    editor.apply = [this](const Scenario& next, Factor changed) { show(next, changed); };
    editor.onSettled = [this](Factor changed, const QString& problem) {
        controls->showScenario(changed, problem);
        showRunningChat();
        if (page.onChanged) {
            page.onChanged();
        }
    };
    pinned->onRestore = [this](const Scenario& scenario) { restore(scenario); };
    pinned->onRemoved = [this] { reportPinned(); };
}

QBoxLayout* MemoryPage::Parts::layOutActions() {
    auto* pinButton = new QPushButton(MemoryText::tr("Pin"));
    pinButton->setObjectName("pin");
    pinButton->setToolTip(MemoryText::tr("Keep this scenario, to compare others with"));
    connect(pinButton, &QAbstractButton::clicked, &page,
            [this] { attempt([this] { pin({editor.scenario()}); }); });
    auto* exportButton = new QPushButton(MemoryText::tr("Export"));
    exportButton->setObjectName("export");
    exportButton->setProperty("opensMenu", true);
    connect(exportButton, &QAbstractButton::clicked, &page, [exportButton, menu = memoryExportMenu(page)] {
        menu->popup(exportButton->mapToGlobal(QPoint(0, -menu->sizeHint().height())));
    });
    apply->setObjectName("apply");
    apply->setProperty("primary", true);
    connect(apply, &QAbstractButton::clicked, &page, [this] {
        const ChatLoad& load = editor.scenario().load;
        page.onApply(load.context, engineTypeOf(load.cache).value());
    });
    auto* row = new QHBoxLayout;
    row->addWidget(pinButton);
    row->addWidget(exportButton);
    row->addStretch();
    row->addWidget(apply);
    return row;
}

void MemoryPage::Parts::show(const Scenario& next, Factor changed) {
    auto nextSizer =
        keepsSizer(changed) && sizer ? sizer : std::make_shared<const Sizer>(next.model, next.deployment);
    outlook = std::make_shared<const MemoryOutlook>(outlookFor(*nextSizer, next));
    sizer = std::move(nextSizer);
    controls->showParameters(outlook->parameters);
    figures->setOutlook(sizer, outlook, changed);
    if (changed == Factor::Gpus && next.deployment.gpus != editor.scenario().deployment.gpus) {
        charts->showView(ChartCard::View::Gpus);
    } else if (charts->view() == ChartCard::View::Running &&
               (changed != Factor::Other || !controls->source().isOpenModel())) {
        // The running chat's chart would not answer the control that was just moved.
        charts->showView(ChartCard::View::Context);
    }
}

void MemoryPage::Parts::showRunningChat() const {
    const ChatLoad& load = editor.scenario().load;
    const bool isOpenModel = model && outlook && controls->source().isOpenModel();
    const std::optional<DType> kvType = engineTypeOf(load.cache);
    const bool sameCache = isOpenModel && kvType == model->cache.type;
    apply->setEnabled(isOpenModel && kvType && !(sameCache && load.context == model->context));
    apply->setToolTip(!isOpenModel ? MemoryText::tr("Start from the open model to change how it runs")
                      : !kvType
                          ? MemoryText::tr("Lamella only plans this cache format")
                          : MemoryText::tr("Load the open model again with this context and cache format"));
    // On another model's curve the point would mean nothing.
    const bool onCurve = sameCache && outlook->estimateReasons.empty() && use.report.parts.size() == 1 &&
                         editor.scenario().deployment.device == model->device.kind &&
                         outlook->footprint.weightBytes == use.report.plan.weightBytes &&
                         outlook->footprint.bytesPerToken == model->cache.bytesPerToken();
    charts->setRunningPoint(onCurve ? std::optional(std::pair(use.cachedTokens, use.report.allocatedBytes))
                                    : std::nullopt);
}

void MemoryPage::Parts::showDevices() const {
    controls->budget().setDevices(devices.empty() && model ? std::vector{model->device} : devices);
}

void MemoryPage::Parts::restore(const Scenario& scenario) {
    controls->source().adopt(scenario.model);
    editor.replace(scenario);
}

void MemoryPage::Parts::pin(const std::vector<Scenario>& scenarios) const {
    pinned->add(scenarios);
    charts->showView(charts->view() == ChartCard::View::Shapes ? charts->view() : ChartCard::View::Pinned);
    reportPinned();
}

void MemoryPage::Parts::reportPinned() const {
    if (page.onPinnedChanged) {
        page.onPinnedChanged(pinned->pinned().empty()
                                 ? QString()
                                 : QString::fromStdString(scenariosToText(pinned->scenarios())));
    }
}

void MemoryPage::Parts::attempt(const std::function<void()>& action) const {
    controls->showScenario(Factor::Other, {});
    try {
        action();
    } catch (const Error& error) {
        controls->showScenario(Factor::Other, error.what());
    }
}

void MemoryPage::Parts::save(const QString& path, const std::function<void()>& write) const {
    attempt([&] {
        write();
        if (page.onSaved) {
            page.onSaved(path);
        }
    });
}

MemoryPage::MemoryPage(QWidget* parent) : QWidget(parent), parts_(std::make_unique<Parts>(*this)) {
    auto* scroller = new QScrollArea;
    scroller->setObjectName("pageScroller");
    scroller->setWidget(parts_->content);
    makeBare(*scroller);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(scroller);
    setModel(std::nullopt);
}

MemoryPage::~MemoryPage() {
    // A field that loses the focus as it is destroyed would call into the parts.
    parts_->editor.apply = [](const Scenario&, Factor) {};
    parts_->editor.onSettled = [](Factor, const QString&) {};
    delete parts_->content;
}

void MemoryPage::setModel(std::optional<OpenModel> model) {
    Parts& parts = *parts_;
    parts.model = std::move(model);
    parts.use = {};
    parts.running->setModel(parts.model);
    parts.showDevices();
    parts.controls->source().setOpenModel(parts.model);
    if (parts.controls->source().isOpenModel() && !parts.controls->budget().wasChosen()) {
        parts.editor.change(Factor::Other, [&](Scenario& next) { next.useDevice(parts.model->device); });
    }
}

void MemoryPage::setDevices(std::vector<DeviceInfo> devices) {
    parts_->devices = std::move(devices);
    parts_->showDevices();
}

void MemoryPage::setUse(const MemoryUse& use) {
    parts_->use = use;
    parts_->running->setUse(use);
    parts_->showRunningChat();
}

void MemoryPage::setPinned(const QString& text) {
    if (!text.isEmpty()) {
        parts_->attempt([&] { parts_->pinned->add(scenariosFromText(text.toStdString())); });
    }
}

void MemoryPage::showOpenModel() {
    parts_->controls->source().startOver();
    parts_->charts->showView(ChartCard::View::Running);
}

void MemoryPage::showScenarios(const std::vector<Scenario>& scenarios, ChartCard::View view) {
    parts_->pinned->clear();
    parts_->pin({scenarios.begin(), scenarios.end() - 1});
    parts_->restore(scenarios.back());
    parts_->charts->showView(view);
}

std::shared_ptr<const MemoryOutlook> MemoryPage::outlook() const {
    return parts_->outlook;
}

void MemoryPage::startFrom(const QString& model) {
    parts_->controls->source().readHeaders(model);
}

void MemoryPage::saveTo(const QString& path) {
    std::vector<Scenario> scenarios = parts_->pinned->scenarios();
    scenarios.insert(scenarios.begin(), parts_->editor.scenario());
    parts_->save(path, [&] { saveScenarios(path.toStdString(), scenarios); });
}

void MemoryPage::openSaved(const QString& path) {
    parts_->attempt([&] {
        const std::vector<Scenario> saved = openScenarios(path.toStdString());
        if (saved.size() > 1) {
            parts_->pin({saved.begin() + 1, saved.end()});
        }
        parts_->restore(saved.front());
    });
}

void MemoryPage::exportTo(const QString& path) {
    parts_->save(path, [&] {
        if (!path.endsWith(".csv", Qt::CaseInsensitive)) {
            savePicture(*parts_->content, path);
        } else if (parts_->outlook) {
            saveScenarioTable(path.toStdString(), *parts_->outlook, parts_->pinned->pinned());
        }
    });
}

} // namespace lamella
