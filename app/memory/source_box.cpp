#include "memory/source_box.h"

#include "analysis/memory/planning_config.h"
#include "analysis/presets.h"
#include "hub/headers.h"
#include "memory/captions.h"

#include <algorithm>
#include <utility>

namespace lamella {

SourceBox::SourceBox(ScenarioEditor& editor) : editor_(editor) {
    setObjectName("source");
    setAccessibleName(MemoryText::tr("Start from"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMaxVisibleItems(26);
    connect(this, &QComboBox::currentIndexChanged, this, &SourceBox::restart);
}

SourceBox::Start SourceBox::startOf(const PlannedModel& model) {
    // One that was trained for longer starts here, with room to drag either way.
    constexpr std::uint32_t startingContext = 32'768;
    return {model, std::min(model.spec.trainedContext, startingContext)};
}

void SourceBox::insertStart(int index, Start start) {
    const QSignalBlocker silence(this);
    insertItem(index, QString::fromStdString(start.model.name));
    starts_.insert(starts_.begin() + index, std::move(start));
}

void SourceBox::setOpenModel(const std::optional<OpenModel>& open) {
    const QSignalBlocker silence(this);
    // A plan for some other model is not lost when the open one changes.
    const int chosen = hasOpenModel_ && open ? currentIndex() : 0;
    if (std::exchange(hasOpenModel_, open.has_value())) {
        removeItem(0);
        starts_.erase(starts_.begin());
    }
    try {
        for (const Preset& preset : starts_.empty() ? presets() : std::vector<Preset>()) {
            insertStart(count(), startOf(preset));
        }
    } catch (const Error& error) {
        editor_.onSettled(Factor::Other, error.what());
    }
    if (open) {
        const Model& model = *open->model;
        insertStart(0, {plannedModelOf(model.name, model.spec, model.weights, model.format), open->context,
                        cacheFormatOf(open->cache.type)});
        setItemText(0, MemoryText::tr("%1 (open)").arg(itemText(0)));
    }
    chosen > 0 ? setCurrentIndex(chosen) : startOver();
}

void SourceBox::startOver() {
    const QSignalBlocker silence(this);
    setCurrentIndex(hasOpenModel_ ? 0 : findText("Llama 3.1 8B"));
    restart();
}

void SourceBox::restart() {
    if (reader_.request_stop()) {
        unsetCursor();
    }
    if (currentIndex() >= 0) {
        const Start& start = starts_.at(currentIndex());
        editor_.startFrom(start.model, start.context, start.cache);
    }
}

void SourceBox::adopt(const PlannedModel& model) {
    const QSignalBlocker silence(this);
    const auto known = std::ranges::find_if(starts_, [&](const Start& start) {
        return start.model.name == model.name && start.model.format == model.format;
    });
    const int index = known != starts_.end() ? static_cast<int>(known - starts_.begin())
                      : hasOpenModel_        ? 1
                                             : 0;
    if (known == starts_.end()) {
        insertStart(index, startOf(model));
    }
    setCurrentIndex(index);
}

void SourceBox::readHeaders(const QString& model) {
    setCursor(Qt::BusyCursor);
    editor_.onSettled(Factor::Other, {});
    reader_ = std::jthread([this, name = model.trimmed().toStdString()](const std::stop_token& stop) {
        std::optional<PlannedModel> read;
        QString problem;
        try {
            read = readPlannedModel(locateHeaders(name, {.stop = stop}).path);
            // The Weights box shows this, and can change it.
            read->format = read->format.empty() ? "bf16" : read->format;
        } catch (const std::exception& error) {
            problem = error.what();
        }
        QMetaObject::invokeMethod(this, [this, stop, read, problem] {
            if (stop.stop_requested()) {
                return;
            }
            unsetCursor();
            if (!read) {
                editor_.onSettled(Factor::Other, problem);
                return;
            }
            const QSignalBlocker silence(this);
            const int index = hasOpenModel_ ? 1 : 0;
            insertStart(index, startOf(*read));
            setCurrentIndex(index);
            restart();
        });
    });
}

} // namespace lamella
