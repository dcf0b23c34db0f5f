#include "memory/scenario_controls.h"

#include "memory/budget_box.h"
#include "memory/captions.h"
#include "memory/slider_row.h"
#include "memory/source_box.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>
#include <QTimer>

namespace lamella {
namespace {

void addControlRow(QBoxLayout* column, QWidget* left, std::initializer_list<QWidget*> right) {
    auto* row = new QHBoxLayout;
    row->addWidget(left, 1);
    for (QWidget* widget : right) {
        row->addWidget(widget);
    }
    column->addLayout(row);
}

void addCaptionedRow(QBoxLayout* column, const QString& caption, QWidget* control) {
    control->setAccessibleName(caption);
    addControlRow(column, new Label(caption), {control});
}

/// Two controls side by side, each under its caption.
void addControlPair(QBoxLayout* column, const QStringList& captions, const QWidgetList& controls,
                    int leftShare) {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    grid->setHorizontalSpacing(6);
    for (int index = 0; index < 2; ++index) {
        controls[index]->setAccessibleName(captions[index]);
        grid->addWidget(new Label(captions[index], Label::Role::Quiet), 0, index);
        grid->addWidget(controls[index], 1, index);
        grid->setColumnStretch(index, index == 0 ? leftShare : 100 - leftShare);
    }
    column->addStretch(1);
    column->addLayout(grid);
}

Label* sectionTitle(QBoxLayout* column, const QString& title) {
    column->addSpacing(gridUnit / 2);
    column->addStretch(2);
    auto* label = new Label(title.toUpper(), Label::Role::Quiet);
    label->setFont(textFont(11, QFont::DemiBold));
    return label;
}

QString formatCaption(std::string_view name, bool planningOnly) {
    const QString caption = QString::fromUtf8(name).toUpper();
    return planningOnly ? MemoryText::tr("%1 (plan)").arg(caption) : caption;
}

} // namespace

ScenarioControls::ScenarioControls(ScenarioEditor& editor, QMenu* openMenu, QBoxLayout* actions)
    : editor_(editor), sliders_(editor), source_(new SourceBox(editor)), budget_(new BudgetBox(editor)),
      scroller_(new QScrollArea), parameters_(new Label({}, Label::Role::Quiet)), problem_(new Label) {
    using enum Factor;
    parameters_->setObjectName("parameters");
    parameters_->setFont(textFont(11));
    problem_->setObjectName("problem");
    problem_->setFont(textFont(12));
    problem_->setContentsMargins(16, 6, 16, 6);
    problem_->setWordWrap(true);
    problem_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(15, 6, 15, 0);
    column->setSpacing(3);
    const auto addSliders = [&](QBoxLayout* into, std::initializer_list<Factor> factors) {
        for (const Factor factor : factors) {
            into->addWidget(sliders_.row(factor));
            into->addStretch(into == column ? 1 : 0);
        }
    };
    addSources(column, openMenu);
    addControlRow(column, sectionTitle(column, MemoryText::tr("Model")), {parameters_});
    addSliders(column, {Layers, Heads, KvHeads, HeadDim});
    column->addWidget(sectionTitle(column, MemoryText::tr("Workload")));
    addSliders(column, {Context, Chats});
    addFormats(column);
    column->addSpacing(gridUnit / 2);
    column->addStretch(1);
    addSliders(addFold(column, "widthsFold", MemoryText::tr("Widths and vocabulary")), {Hidden, Ffn, Vocab});
    addRuntime(addFold(column, "pagesFold", MemoryText::tr("Pages and usable memory")));
    addGpus(addFold(column, "gpusFold", MemoryText::tr("Several GPUs"), [](const Scenario& scenario) {
        const std::uint32_t gpus = scenario.deployment.gpus;
        return gpus > 1 ? " · " + countText(gpus) : QString();
    }));
    column->addStretch(2);

    scroller_->setObjectName("controlScroller");
    scroller_->setWidget(content);
    makeBare(*scroller_);
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(1, 6, 1, 12);
    frame->addWidget(scroller_, 1);
    frame->addWidget(problem_);
    actions->setContentsMargins(15, 0, 15, 0);
    frame->addLayout(actions);
}

void ScenarioControls::paintEvent(QPaintEvent* event) {
    Card::paintEvent(event);
    if (problem_->isVisible()) {
        QPainter painter(this);
        fillRounded(painter, problem_->geometry().adjusted(8, 0, -8, 0),
                    blend(theme().panel, theme().key, 0.2), 6);
    }
}

template <class Place>
QComboBox* ScenarioControls::choiceBox(const QString& name, const QStringList& captions, Factor factor,
                                       const Place& place) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(captions);
    connect(box, &QComboBox::currentIndexChanged, this, [this, factor, place](int index) {
        editor_.change(factor, [&](Scenario& next) {
            place(next) = static_cast<std::decay_t<decltype(place(next))>>(index);
            if constexpr (std::is_same_v<decltype(place(next)), Runtime&>) {
                next.useRuntime(place(next));
            }
        });
    });
    showers_.emplace_back([box, place](const Scenario& scenario) {
        const QSignalBlocker silence(box);
        box->setCurrentIndex(static_cast<int>(place(scenario)));
    });
    return box;
}

QLineEdit* ScenarioControls::typedField(const QString& name, const QString& advice,
                                        const std::function<QString(const Scenario&)>& text,
                                        const std::function<bool(const QString&, Scenario&)>& read) {
    QLineEdit* field = figureField(name + "Field");
    connect(field, &QLineEdit::editingFinished, this, [this, field, advice, read] {
        if (Scenario next = editor_.scenario(); field->isModified() && read(field->text(), next)) {
            editor_.change(Factor::Usable, [&](Scenario& changed) { changed = next; });
        } else if (field->isModified()) {
            showScenario(Factor::Other, advice);
        }
    });
    showers_.emplace_back([field, text](const Scenario& scenario) { showInField(*field, text(scenario)); });
    return field;
}

QBoxLayout* ScenarioControls::addFold(QBoxLayout* column, const QString& name, const QString& title,
                                      const std::function<QString(const Scenario&)>& note) {
    auto* button = new TextButton("▸  " + title, 13);
    button->setObjectName(name);
    button->setAccessibleName(title);
    button->setCheckable(true);
    button->setFixedHeight(20);
    auto* body = new QWidget;
    body->hide();
    auto* inside = new QVBoxLayout(body);
    inside->setContentsMargins(0, 2, 0, gridUnit);
    inside->setSpacing(4);
    column->addWidget(button, 0, Qt::AlignLeft);
    column->addWidget(body);
    const Shower showTitle = [button, title, note](const Scenario& scenario) {
        button->setText((button->isChecked() ? "▾  " : "▸  ") + title + (note ? note(scenario) : QString()));
    };
    showers_.push_back(showTitle);
    connect(button, &QAbstractButton::toggled, body, [this, body, showTitle](bool open) {
        showTitle(editor_.scenario());
        body->setVisible(open);
        // Once the column has grown.
        QTimer::singleShot(30, body,
                           [this, body, open] { scroller_->ensureWidgetVisible(open ? body : this, 0, 0); });
    });
    return inside;
}

void ScenarioControls::addSources(QBoxLayout* column, QMenu* openMenu) {
    auto* open = new TextButton(MemoryText::tr("Open"), 12);
    open->setObjectName("openSource");
    open->setOpensMenu(true);
    auto* reset = new TextButton(MemoryText::tr("Reset"), 12);
    reset->setObjectName("reset");
    reset->setToolTip(MemoryText::tr("Go back to this model's own shape and formats, on one GPU"));
    open->setFixedHeight(16);
    reset->setFixedHeight(16);
    connect(open, &QAbstractButton::clicked, openMenu,
            [open, openMenu] { openMenu->popup(open->mapToGlobal(open->rect().bottomLeft())); });
    connect(reset, &QAbstractButton::clicked, this, [this] {
        Scenario plain = editor_.scenario();
        plain.useRuntime(plain.deployment.runtime);
        plain.deployment.gpus = 1;
        plain.load.evicts = false;
        editor_.replace(plain);
        source_->restart();
    });
    addControlRow(column, new Label(MemoryText::tr("Start from"), Label::Role::Quiet), {open, reset});
    column->addWidget(source_);
    QComboBox* runtime = choiceBox(
        "runtime", {"Lamella", "vLLM"}, Factor::Other,
        [](auto& scenario) -> auto& { return scenario.deployment.runtime; });
    addControlPair(column, {MemoryText::tr("Budget for each GPU"), MemoryText::tr("Runtime")},
                   {budget_, runtime}, 66);
}

void ScenarioControls::addFormats(QBoxLayout* column) {
    auto* weights = new QComboBox;
    weights->setObjectName("weightType");
    weights->setMaxVisibleItems(26);
    weights->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const std::string& name : weightFormatNames()) {
        weights->addItem(formatCaption(name, isPlanningOnlyFormat(name)), QString::fromStdString(name));
    }
    connect(weights, &QComboBox::currentIndexChanged, this, [this, weights] {
        const std::string name = weights->currentData().toString().toStdString();
        editor_.change(Factor::Other, [&](Scenario& next) { next.deployment.weightFormat = name; });
    });
    showers_.emplace_back([weights](const Scenario& scenario) {
        const QSignalBlocker silence(weights);
        const std::string& own = scenario.model.format;
        // A file may have a mix that cannot be planned for any other model.
        if (weights->findData(QString::fromStdString(own)) != weights->count() - 1 &&
            weights->count() > std::ssize(weightFormatNames())) {
            weights->removeItem(weights->count() - 1);
        }
        if (weights->findData(QString::fromStdString(own)) < 0) {
            weights->addItem(formatCaption(own, false), QString::fromStdString(own));
        }
        const std::string& chosen = scenario.deployment.weightFormat;
        weights->setCurrentIndex(weights->findData(QString::fromStdString(chosen.empty() ? own : chosen)));
    });
    QStringList caches;
    for (const CacheFormat format : cacheFormats) {
        caches << formatCaption(nameOf(format), !engineTypeOf(format));
    }
    QComboBox* cache = choiceBox(
        "cacheType", caches, Factor::CacheType, [](auto& scenario) -> auto& { return scenario.load.cache; });
    addControlPair(column, {MemoryText::tr("Weights"), MemoryText::tr("KV cache")}, {weights, cache}, 50);
}

void ScenarioControls::addRuntime(QBoxLayout* column) {
    column->addWidget(sliders_.row(Factor::PageSize));
    column->addWidget(sliders_.row(Factor::Usable));
    const auto readReserve = [](const QString& typed, Scenario& next) {
        next.budget.reserveBytes = typedBytes(typed).value_or(UINT64_MAX);
        return next.budget.reserveBytes <= maxPlannedBytes;
    };
    addCaptionedRow(column, MemoryText::tr("Reserve"),
                    typedField(
                        "reserve", MemoryText::tr("Type the reserve as a size, such as 512 MiB."),
                        [](const Scenario& shown) { return bytesText(shown.budget.reserveBytes); },
                        readReserve));
    auto* evict = new QCheckBox(MemoryText::tr("Evict what a window hides"));
    evict->setObjectName("evict");
    evict->setToolTip(MemoryText::tr("For a sliding window or chunks. Lamella itself keeps every token."));
    connect(evict, &QAbstractButton::clicked, this, [this](bool evicts) {
        editor_.change(Factor::Usable, [&](Scenario& next) { next.load.evicts = evicts; });
    });
    showers_.emplace_back([evict](const Scenario& scenario) { evict->setChecked(scenario.load.evicts); });
    column->addWidget(evict);
}

void ScenarioControls::addGpus(QBoxLayout* column) {
    column->addWidget(sliders_.row(Factor::Gpus));
    addCaptionedRow(column, MemoryText::tr("Split"),
                    choiceBox(
                        "split", {MemoryText::tr("By tensor"), MemoryText::tr("By layer")}, Factor::Other,
                        [](auto& scenario) -> auto& { return scenario.deployment.split; }));
    const auto readBandwidth = [](const QString& typed, Scenario& next) {
        const std::uint64_t gigabytes = parseCount(typed.toStdString()).value_or(0);
        next.budget.bandwidth = gigabytes * gigabytePerSecond;
        return gigabytes > 0 && gigabytes <= maxBandwidth / gigabytePerSecond;
    };
    addCaptionedRow(
        column, MemoryText::tr("Bandwidth, GB/s"),
        typedField(
            "bandwidth", MemoryText::tr("Type the bandwidth in whole GB/s, such as 1,008."),
            [](const Scenario& shown) { return countText(shown.budget.bandwidth / gigabytePerSecond); },
            readBandwidth));
}

void ScenarioControls::showScenario(Factor lit, const QString& problem) {
    // With the presets unreadable there may be no scenario yet.
    if (editor_.scenario().model.spec.heads != 0) {
        sliders_.showScenario(lit);
        budget_->showBudget();
        for (const Shower& show : showers_) {
            show(editor_.scenario());
        }
    }
    if (problem != problem_->text()) {
        update();
    }
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

void ScenarioControls::showParameters(const ParameterCounts& counts) {
    const auto billions = [](std::uint64_t count) {
        return QString::number(static_cast<double>(count) / 1e9, 'f', 1);
    };
    const bool dense = counts.active == counts.total;
    parameters_->setText(dense ? MemoryText::tr("%1 parameters").arg(countText(counts.total))
                               : MemoryText::tr("%1B parameters, %2B active")
                                     .arg(billions(counts.total), billions(counts.active)));
    parameters_->setToolTip(dense ? QString()
                                  : MemoryText::tr("%1 in all, and %2 for each token")
                                        .arg(countText(counts.total), countText(counts.active)));
}

} // namespace lamella
