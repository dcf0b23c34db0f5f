#include "why/why_state.h"

#include "block/prediction_text.h"
#include "shell/workbench.h"
#include "widgets/token_text.h"

#include <algorithm>

namespace lamella {

WhyState::WhyState(Workbench& bench, QObject* parent) : QObject(parent), bench_(bench) {
    workings_.setCacheRunner([&bench](const CacheJob& job) { bench.inspector.run(job); });
    connect(&bench.engine, &Engine::opened, this, [this](Request, const OpenModel& open) {
        open_ = open;
        emit changed();
    });
    connect(&bench.inspector, &Inspector::inspectionChanged, this,
            [this] { follow(bench_.inspector.inspection()); });
    connect(&bench.selection, &Selection::changed, this, &WhyState::changed);
    connect(&bench.headRoles, &HeadRoles::changed, this, &WhyState::changed);
    connect(&bench.conversation.edits(), &ActiveEdits::changed, this, &WhyState::changed);
    connect(&workings_, &Workings::arrived, this, &WhyState::changed);
}

void WhyState::follow(std::shared_ptr<const Inspection> inspection) {
    const bool isSameToken = inspection && inspection_ && inspection->model == inspection_->model &&
                             inspection->trace.position == trace().position &&
                             sharedLength(inspection->tokens, inspection_->tokens) > trace().position;
    workings_.restart(inspection);
    inspection_ = std::move(inspection);
    if (inspection_) {
        prediction_ = predictionOf(*inspection_);
        isTargetChosen_ = isTargetChosen_ && isSameToken;
        goal_.target = isTargetChosen_ ? goal_.target : prediction_.token.id;
        if (!isSameToken || goal_.against == goal_.target) {
            goal_.against.reset();
        }
        attribution_ = attribute(model(), trace(), goal_, inspection_->probes);
    }
    emit changed();
}

void WhyState::setGoal(const LogitGoal& goal) {
    goal_ = {goal.target, goal.against == goal.target ? std::nullopt : goal.against};
    isTargetChosen_ = true;
    attribution_ = attribute(model(), trace(), goal_, inspection_->probes);
    emit changed();
}

void WhyState::select(const BlockPlace& place) {
    Selection& selection = bench_.selection;
    selection.setToken(place.position ? place.position : selection.token());
    selection.setLayer(place.layer);
    selection.setStep(place.step);
    selection.setHead(place.head.value_or(selection.head()));
    selection.setSource(place.source);
}

void WhyState::openOnBlock(const BlockPlace& place) {
    select(place);
    emit blockWanted(place.cell);
}

bool WhyState::isOff(const ModelEdit& off) const {
    return std::ranges::count(bench_.conversation.edits().list(), off) > 0;
}

void WhyState::toggle(const ModelEdit& off) {
    if (isOff(off)) {
        bench_.conversation.edits().remove(off);
    } else {
        bench_.conversation.edits().apply(off);
        emit switchedOff();
    }
}

std::uint32_t WhyState::layerIn(const ModelSpec& spec) const {
    return std::min(bench_.selection.layer(), spec.layers - 1);
}

std::uint32_t WhyState::headIn(const ModelSpec& spec) const {
    return std::min(bench_.selection.head(), spec.heads - 1);
}

Tokens WhyState::followed() const {
    return goal_.against ? Tokens{goal_.target, *goal_.against} : Tokens{goal_.target};
}

HeadBadges WhyState::badges(std::uint32_t layer, std::uint32_t head) const {
    return {bench_.headRoles.of(model()).get(), layer, head};
}

QString WhyState::labelAt(std::uint32_t position) const {
    return tokenLabel(model().tokenizer, inspection_->tokens[position]);
}

QString WhyState::quoted(TokenId id) const {
    return quotedToken(model().tokenizer, id);
}

QString WhyState::goalText() const {
    return goal_.against ? tr("the lead of %1 over %2").arg(quoted(goal_.target), quoted(*goal_.against))
                         : tr("the logit of %1").arg(quoted(goal_.target));
}

} // namespace lamella
