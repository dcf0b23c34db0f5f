#include "memory/scenario_controls.h"

#include "analysis/presets.h"
#include "memory/budget_box.h"
#include "memory/captions.h"
#include "memory/slider_row.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QPainter>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <utility>

namespace lamella {
namespace {

/// A preset that was trained for longer starts here, with room to drag either way.
constexpr std::uint32_t presetStartingContext = 32'768;

constexpr std::array commonWeightTypes{DType::F32,  DType::F16,  DType::BF16, DType::Q8_0,
                                       DType::Q4_0, DType::Q4_K, DType::Q5_K, DType::Q6_K};

/// From the widest to the narrowest.
void showFormats(QComboBox& box, const std::set<DType>& offered, DType chosen) {
    std::vector<DType> types(offered.begin(), offered.end());
    std::ranges::stable_sort(types, std::greater(), [](DType type) { return bytesOf(type, 256); });
    const QSignalBlocker silence(box);
    box.clear();
    for (const DType type : types) {
        box.addItem(QString::fromUtf8(nameOf(type)).toUpper(), static_cast<int>(type));
    }
    box.setCurrentIndex(box.findData(static_cast<int>(chosen)));
}

std::vector<std::uint32_t> evenStops(std::uint32_t step, std::uint32_t last) {
    std::vector<std::uint32_t> stops;
    for (std::uint32_t value = step; value <= last; value += step) {
        stops.push_back(value);
    }
    return stops;
}

std::vector<std::uint32_t> logarithmicStops(std::uint32_t first, std::uint32_t last,
                                            std::uint32_t perDoubling) {
    std::vector<std::uint32_t> stops;
    for (std::uint32_t value = first; value <= last;
         value += std::max(1U, std::bit_floor(value) / perDoubling)) {
        stops.push_back(value);
    }
    return stops;
}

std::uint32_t& valueOf(Scenario& scenario, Factor factor) {
    const std::map<Factor, std::uint32_t*> values{
        {Factor::Layers, &scenario.spec.layers},   {Factor::Heads, &scenario.spec.heads},
        {Factor::KvHeads, &scenario.spec.kvHeads}, {Factor::HeadDim, &scenario.spec.headDim},
        {Factor::Context, &scenario.load.context}, {Factor::Chats, &scenario.load.chats}};
    return *values.at(factor);
}

void addControlRow(QVBoxLayout* column, QWidget* left, QWidget* right) {
    auto* row = new QHBoxLayout;
    row->addWidget(left, 1);
    row->addWidget(right);
    column->addLayout(row);
}

Label* sectionTitle(QVBoxLayout* column, const QString& title) {
    column->addSpacing(gridUnit / 2);
    column->addStretch(2);
    auto* label = new Label(title.toUpper(), Label::Role::Quiet);
    label->setFont(textFont(11, QFont::DemiBold));
    return label;
}

} // namespace

ScenarioControls::ScenarioControls(Apply apply)
    : apply_(std::move(apply)), source_(new QComboBox), reset_(new TextButton(MemoryText::tr("Reset"), 12)),
      budget_(new BudgetBox), parameters_(new Label({}, Label::Role::Quiet)), problem_(new Label) {
    source_->setObjectName("source");
    source_->setAccessibleName(MemoryText::tr("Start from"));
    source_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    source_->setMaxVisibleItems(24);
    reset_->setObjectName("reset");
    reset_->setFixedHeight(16);
    reset_->setToolTip(MemoryText::tr("Go back to this model's own shape and formats"));
    parameters_->setFont(textFont(11));
    problem_->setObjectName("problem");
    problem_->setFont(textFont(12));
    problem_->setContentsMargins(0, 4, 0, 4);
    problem_->setWordWrap(true);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 12, 16, 12);
    column->setSpacing(5);
    addControlRow(column, new Label(MemoryText::tr("Start from"), Label::Role::Quiet), reset_);
    column->addWidget(source_);
    column->addStretch(1);
    column->addWidget(new Label(MemoryText::tr("Budget: choose or type"), Label::Role::Quiet));
    column->addWidget(budget_);
    addSliders(column);
    addFormats(column);
    column->addWidget(problem_);
    column->addStretch(3);

    connect(source_, &QComboBox::currentIndexChanged, this, &ScenarioControls::startFromSource);
    connect(reset_, &QAbstractButton::clicked, this, &ScenarioControls::startFromSource);
    budget_->onChange = [this] { propose(scenario_, Factor::Other); };
    budget_->onRefuse = [this](const QString& problem) { showScenario(Factor::Other, problem); };
}

void ScenarioControls::paintEvent(QPaintEvent* event) {
    Card::paintEvent(event);
    if (problem_->isVisible()) {
        QPainter painter(this);
        fillRounded(painter, problem_->geometry().adjusted(-8, 0, 8, 0),
                    blend(theme().panel, theme().key, 0.2), 6);
    }
}

void ScenarioControls::addSlider(QVBoxLayout* column, Factor factor, const QString& name,
                                 const QString& caption, std::vector<std::uint32_t> stops,
                                 std::uint32_t limit) {
    auto* row = sliders_[factor] = new SliderRow(name, caption, std::move(stops));
    row->onSlide = [this, factor](std::uint32_t value) {
        // Query heads move in whole groups, so that a drag leaves the KV heads where they are.
        const std::uint32_t step = factor == Factor::Heads && value > wantedKvHeads_ ? wantedKvHeads_ : 1;
        setFactor(factor, (value + step / 2) / step * step);
    };
    row->onType = [this, factor, caption, limit](const QString& typed) {
        const std::uint64_t value = parseCount(typed.toStdString()).value_or(0);
        if (value == 0 || value > limit) {
            showScenario(
                factor,
                MemoryText::tr("%1: type a whole number from 1 to %2.").arg(caption, countText(limit)));
        } else {
            setFactor(factor, static_cast<std::uint32_t>(value));
        }
    };
    column->addWidget(row);
    column->addStretch(1);
}

void ScenarioControls::addSliders(QVBoxLayout* column) {
    using enum Factor;
    addControlRow(column, sectionTitle(column, MemoryText::tr("Model")), parameters_);
    addSlider(column, Layers, "layers", MemoryText::tr("Layers"), evenStops(1, 128), 1024);
    addSlider(column, Heads, "heads", MemoryText::tr("Query heads"), evenStops(1, 128), 1024);
    addSlider(column, KvHeads, "kvHeads", MemoryText::tr("KV heads"), {1}, 1024);
    addSlider(column, HeadDim, "headDim", MemoryText::tr("Head size"), evenStops(8, 256), 512);
    column->addWidget(sectionTitle(column, MemoryText::tr("Workload")));
    addSlider(column, Context, "context", MemoryText::tr("Context"), logarithmicStops(128, mebibyte, 8),
              maxContext);
    addSlider(column, Chats, "chats", MemoryText::tr("Concurrent chats"), logarithmicStops(1, 256, 4), 4096);
}

void ScenarioControls::addFormats(QVBoxLayout* column) {
    const auto addFormat = [&](const QString& name, const QString& caption, Factor factor) {
        auto* box = new QComboBox;
        box->setObjectName(name);
        box->setAccessibleName(caption);
        box->setFixedWidth(100);
        connect(box, &QComboBox::currentIndexChanged, this, [this, box, factor] {
            Scenario next = scenario_;
            (factor == Factor::CacheType ? next.load.kvType : next.weightType) =
                static_cast<DType>(box->currentData().toInt());
            propose(next, factor);
        });
        addControlRow(column, new Label(caption), box);
        return box;
    };
    column->addWidget(sectionTitle(column, MemoryText::tr("Formats")));
    weightType_ = addFormat("weightType", MemoryText::tr("Weights"), Factor::Other);
    cacheType_ = addFormat("cacheType", MemoryText::tr("KV cache"), Factor::CacheType);
}

void ScenarioControls::setModel(std::optional<OpenModel> model) {
    model_ = std::move(model);
    budget_->setDeviceMemory(model_ ? std::optional(model_->device.memoryBytes) : std::nullopt);
    const QSignalBlocker silence(source_);
    source_->clear();
    if (model_) {
        source_->addItem(QString::fromStdString(model_->model->name));
        source_->insertSeparator(1);
    }
    try {
        for (const Preset& preset : presets()) {
            source_->addItem(QString::fromStdString(preset.name), QString::fromStdString(preset.id));
        }
        source_->setCurrentIndex(model_ ? 0 : source_->findData("llama3.1-8b"));
        startFromSource();
    } catch (const Error& error) {
        problem_->setText(error.what());
    }
}

void ScenarioControls::startFromSource() {
    Scenario start;
    if (model_ && source_->currentIndex() == 0) {
        const auto& model = model_->model;
        start = {model,
                 model->spec,
                 model->weightType(),
                 {.context = model_->context, .kvType = model_->cache.type}};
    } else {
        const ModelSpec& spec = findPreset(source_->currentData().toString().toStdString()).spec;
        start = {nullptr,
                 spec,
                 presetWeightType,
                 {.context = std::min(spec.trainedContext, presetStartingContext)}};
    }
    wantedKvHeads_ = start.spec.kvHeads;
    propose(start, Factor::Other);
}

void ScenarioControls::setLoad(std::uint32_t context, std::uint32_t chats) {
    Scenario next = scenario_;
    next.load.context = context;
    next.load.chats = chats;
    propose(next, context != scenario_.load.context ? Factor::Context : Factor::Chats);
}

void ScenarioControls::setFactor(Factor factor, std::uint32_t value) {
    Scenario next = scenario_;
    valueOf(next, factor) = value;
    if (factor == Factor::Heads) {
        const std::vector<std::uint32_t> choices = kvHeadChoices(value);
        next.spec.kvHeads = *std::prev(std::ranges::upper_bound(choices, wantedKvHeads_));
    } else if (factor == Factor::KvHeads && next.spec.heads % value == 0) {
        wantedKvHeads_ = value;
    }
    propose(next, factor);
}

void ScenarioControls::propose(Scenario scenario, Factor changed) {
    scenario.budget = budget_->bytes();
    scenario.traits = model_ && budget_->isDevice() ? model_->traits : DeviceTraits{};
    try {
        apply_(scenario, changed);
        scenario_ = std::move(scenario);
        showScenario(changed);
    } catch (const Error& error) {
        showScenario(changed, error.what());
    }
}

void ScenarioControls::showScenario(Factor lit, const QString& problem) {
    const ModelSpec& spec = scenario_.spec;
    sliders_.at(Factor::Heads)->setKeyStep(static_cast<int>(wantedKvHeads_));
    sliders_.at(Factor::KvHeads)->setStops(kvHeadChoices(spec.heads));
    const bool pastTraining = scenario_.load.context > spec.trainedContext;
    const QString mark =
        pastTraining ? MemoryText::tr("past the trained %1") : MemoryText::tr("trained to %1");
    sliders_.at(Factor::Context)
        ->setMark(spec.trainedContext, mark.arg(shortCountCaption(spec.trainedContext)), pastTraining);
    for (const auto& [factor, row] : sliders_) {
        row->setValue(valueOf(scenario_, factor));
        row->setLit(factor == lit);
    }
    std::set<DType> weightTypes(commonWeightTypes.begin(), commonWeightTypes.end());
    const Model* model = scenario_.model.get();
    if (model != nullptr) {
        weightTypes.insert(model->weightType());
    }
    showFormats(*weightType_, weightTypes, scenario_.weightType);
    // The model's own format stands for its file's whole mix.
    if (model != nullptr) {
        weightType_->setItemText(weightType_->findData(static_cast<int>(model->weightType())),
                                 QString::fromStdString(model->formatName()));
    }
    showFormats(*cacheType_, {cacheTypes.begin(), cacheTypes.end()}, scenario_.load.kvType);
    parameters_->setText(MemoryText::tr("%1 parameters").arg(countText(parameterCount(spec))));
    if (problem != problem_->text()) {
        update();
    }
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

} // namespace lamella
