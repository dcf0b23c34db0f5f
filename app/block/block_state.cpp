#include "block/block_state.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/attribution_parts.h"
#include "analysis/statistics.h"
#include "block/prediction_text.h"
#include "widgets/token_text.h"

#include <algorithm>

namespace lamella {
namespace {

/// Whether some layers' output projections can be read in about a millisecond.
bool areQuickToRead(const ModelSpec& spec, std::uint32_t layers) {
    return std::uint64_t{spec.hidden} * spec.heads * spec.headDim * layers <= 1U << 19U;
}

} // namespace

BlockState::BlockState(Selection& selection, QObject* parent) : QObject(parent), selection_(selection) {
    connect(&selection, &Selection::changed, this, &BlockState::changed);
    connect(&workings_, &Workings::arrived, this, [this] {
        continueSearch();
        emit changed();
    });
}

void BlockState::setInspection(std::shared_ptr<const Inspection> inspection) {
    searching_ = false;
    drawRound_ = 0;
    workings_.restart(inspection);
    cursor_.forgetToken();
    if (!inspection || !inspection_ || inspection->model != inspection_->model) {
        cursor_.forgetAll();
        mapBuilder_.forget();
        headScores_.reset();
    } else if (inspection->edits != inspection_->edits) {
        mapBuilder_.forget();
    }
    inspection_ = std::move(inspection);
    if (inspection_) {
        prediction_ = predictionOf(*inspection_);
        attribution_ = attribute(model(), trace(), {prediction_.token.id}, inspection_->probes);
    }
    emit changed();
}

void BlockState::setCache(const CacheShape& cache) {
    cache_ = cache;
    mapBuilder_.forget();
    emit changed();
}

void BlockState::setHeadScores(std::shared_ptr<const HeadScores> scores) {
    headScores_ = std::move(scores);
    emit changed();
}

void BlockState::setAttentionView(AttentionView view) {
    attentionView_ = view;
    emit changed();
}

Sampling BlockState::sampling() const {
    return triedSampling_.value_or(inspection_->sampling.value_or(Sampling{}));
}

void BlockState::trySampling(std::optional<Sampling> sampling) {
    triedSampling_ = sampling;
    drawRound_ = 0;
    workings_.drop(Workings::Topic::Draws);
    emit changed();
}

void BlockState::drawAgain() {
    ++drawRound_;
    emit changed();
}

// The selection may already be that of a model whose first inspection has not come.
Step BlockState::step() const {
    return selection_.step() == Step::HeadNorm && !spec().qkNorm ? Step::Projections : selection_.step();
}

std::uint32_t BlockState::layer() const {
    return step() > Step::FeedForwardSum ? spec().layers - 1
                                         : std::min(selection_.layer(), spec().layers - 1);
}

std::uint32_t BlockState::head() const {
    return std::min(selection_.head(), spec().heads - 1);
}

std::uint32_t BlockState::source() const {
    const std::optional<std::uint32_t> chosen = selection_.source();
    return chosen && *chosen <= trace().position ? *chosen : strongest(rowAt(Tap::Pattern), 1).front();
}

std::uint32_t BlockState::firstSource() const {
    return positionsInSight(trace().position, window()).begin;
}

QString BlockState::labelAt(std::uint32_t position) const {
    return tokenLabel(model().tokenizer, inspection_->tokens[position]);
}

QString BlockState::quotedPrediction() const {
    return quotedToken(model().tokenizer, prediction_.token.id);
}

std::shared_ptr<const HeadParts> BlockState::headParts() {
    return workings_.fromWeights(
        Workings::Topic::HeadParts, {layer()},
        [attribution = attribution_, layer = layer()](const Inspection& at, const Progress& progress) {
            return headPartsOf(*at.model, at.trace, attribution, layer, progress);
        },
        areQuickToRead(spec(), 1));
}

void BlockState::selectMostTellingHead() {
    if (isEmpty()) {
        return;
    }
    searching_ = true;
    searchedFrom_ = {layer(), head()};
    continueSearch();
    emit changed();
}

void BlockState::continueSearch() {
    if (!searching_) {
        return;
    }
    const auto best = workings_.fromWeights(
        Workings::Topic::Search, {},
        [attribution = attribution_](const Inspection& at, const Progress& progress) {
            return furthest(headPushesOf(*at.model, at.trace, attribution, progress).pushes, 1).front();
        },
        areQuickToRead(spec(), spec().layers));
    searching_ = !best && workings_.problem(Workings::Topic::Search).isEmpty();
    // A user who has moved on meanwhile is not pulled back.
    if (best && isInBlock(step()) && searchedFrom_ == std::pair(layer(), head())) {
        selection_.setSource(std::nullopt);
        selection_.setLayer(*best / spec().heads);
        selection_.setHead(*best % spec().heads);
    }
}

} // namespace lamella
