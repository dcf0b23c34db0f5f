#pragma once

#include "engine/replies.h"
#include "memory/scenario_editor.h"

#include <QComboBox>

#include <optional>
#include <thread>
#include <vector>

namespace lamella {

/// What a scenario starts from: the open model, one whose headers were read, or a preset.
class SourceBox : public QComboBox {
public:
    explicit SourceBox(ScenarioEditor& editor);

    /// Starts over, unless the user has chosen some other model.
    void setOpenModel(const std::optional<OpenModel>& open);
    /// Chooses the open model, or a preset when there is none.
    void startOver();
    bool isOpenModel() const { return hasOpenModel_ && currentIndex() == 0; }

    /// Sets the scenario back to the chosen model.
    void restart();
    /// `model` is a MODEL argument or a configuration file. Its headers are read on another thread.
    void readHeaders(const QString& model);
    /// Shows the model of a scenario that came from elsewhere, and leaves the scenario alone.
    void adopt(const PlannedModel& model);

private:
    struct Start {
        PlannedModel model;
        std::uint32_t context = 0;
        CacheFormat cache = CacheFormat::F16;
    };
    static Start startOf(const PlannedModel& model);
    void insertStart(int index, Start start);

    ScenarioEditor& editor_;
    std::vector<Start> starts_;
    bool hasOpenModel_ = false;
    std::jthread reader_;
};

} // namespace lamella
