#pragma once

#include "analysis/attribution_parts.h"
#include "analysis/prediction.h"
#include "analysis/trace_cell.h"
#include "block/workings.h"
#include "session/model_edit.h"
#include "shell/selection.h"
#include "widgets/head_badges.h"

namespace lamella {

struct Workbench;

/// A place on the Block page. What is left empty stays as it is selected.
struct BlockPlace {
    std::optional<std::uint32_t> position;
    std::uint32_t layer = 0;
    Step step = Step::Attention;
    std::optional<std::uint32_t> head;
    /// With none, the position that the head weighs most.
    std::optional<std::uint32_t> source;
    /// A number to explain there.
    std::optional<TraceCell> cell;
};

/// What the Why page's tools share: the selected token, and the question that is asked of it.
class WhyState : public QObject {
    Q_OBJECT

public:
    WhyState(Workbench& bench, QObject* parent);

    /// It holds until another token is selected.
    void setGoal(const LogitGoal& goal);
    /// Moves the selection there.
    void select(const BlockPlace& place);
    void openOnBlock(const BlockPlace& place);
    /// `off` is the edit that switches a part off. If that is active, this removes it.
    void toggle(const ModelEdit& off);
    bool isOff(const ModelEdit& off) const;

    Workbench& bench() const { return bench_; }
    Workings& workings() { return workings_; }
    /// With a null model until one is open.
    const OpenModel& open() const { return open_; }
    /// The selected ones, held inside `spec`.
    std::uint32_t layerIn(const ModelSpec& spec) const;
    std::uint32_t headIn(const ModelSpec& spec) const;
    /// All that follows needs an inspection.
    bool isEmpty() const { return inspection_ == nullptr; }

    const std::shared_ptr<const Inspection>& inspection() const { return inspection_; }
    const Model& model() const { return *inspection_->model; }
    const ModelSpec& spec() const { return model().spec; }
    const Trace& trace() const { return inspection_->trace; }
    std::uint32_t layer() const { return layerIn(spec()); }
    std::uint32_t head() const { return headIn(spec()); }
    const Prediction& prediction() const { return prediction_; }
    const LogitGoal& goal() const { return goal_; }
    /// The goal's one or two tokens, which also serve as its key.
    Tokens followed() const;
    const Attribution& attribution() const { return attribution_; }
    HeadBadges badges(std::uint32_t layer, std::uint32_t head) const;

    QString labelAt(std::uint32_t position) const;
    QString quoted(TokenId id) const;
    /// "the logit of “ library”", or "the lead of “ library” over “ cell”".
    QString goalText() const;

signals:
    void changed();
    void blockWanted(const std::optional<lamella::TraceCell>& cell);
    void switchedOff();

private:
    void follow(std::shared_ptr<const Inspection> inspection);

    Workbench& bench_;
    OpenModel open_;
    std::shared_ptr<const Inspection> inspection_;
    Prediction prediction_;
    LogitGoal goal_;
    /// Whether the user chose the target, which then outlasts a change of edits.
    bool isTargetChosen_ = false;
    Attribution attribution_;
    Workings workings_;
};

} // namespace lamella
