#include "shell/selection.h"

#include <algorithm>
#include <tuple>

namespace lamella {
namespace {

std::uint32_t indexWithin(std::int64_t index, std::int64_t count) {
    return static_cast<std::uint32_t>(std::max<std::int64_t>(0, std::min(index, count - 1)));
}

} // namespace

template <typename Value>
bool Selection::assign(Value& part, const Value& value) {
    if (part == value) {
        return false;
    }
    part = value;
    // A token cannot attend to a later one.
    if (source_ > token_) {
        source_.reset();
    }
    emit changed();
    return true;
}

bool Selection::moveTo(std::int64_t layer, Step step) {
    step = step == Step::HeadNorm && !hasHeadNorm_ ? Step::Projections : step;
    const std::uint32_t reached = indexWithin(isInBlock(step)           ? layer
                                              : step == Step::Embedding ? 0
                                                                        : layers_,
                                              layers_);
    if (reached == layer_ && step == step_) {
        return false;
    }
    layer_ = reached;
    step_ = step;
    blockStep_ = isInBlock(step) ? step : blockStep_;
    emit changed();
    return true;
}

std::vector<Step> Selection::blockSteps() const {
    std::vector<Step> steps;
    for (int index = 0; index < stepCount; ++index) {
        if (const auto step = static_cast<Step>(index);
            isInBlock(step) && (step != Step::HeadNorm || hasHeadNorm_)) {
            steps.push_back(step);
        }
    }
    return steps;
}

void Selection::setLimits(std::uint32_t tokens, std::uint32_t layers, std::uint32_t heads, bool hasHeadNorm) {
    tokens_ = tokens;
    layers_ = layers;
    heads_ = heads;
    hasHeadNorm_ = hasHeadNorm;
    // Nothing is announced until every part is inside the limits.
    const auto before = std::tuple(token_, layer_, step_, head_);
    {
        const QSignalBlocker blocker(this);
        setToken(token_);
        setHead(head_);
        moveTo(layer_, step_);
    }
    if (before != std::tuple(token_, layer_, step_, head_)) {
        emit changed();
    }
}

void Selection::setToken(std::optional<std::uint32_t> token) {
    assign(token_, token && tokens_ > 0 ? std::optional(indexWithin(*token, tokens_)) : std::nullopt);
}

void Selection::setLayer(std::uint32_t layer) {
    moveTo(layer, blockStep_);
}

void Selection::setStep(Step step) {
    moveTo(layer_, step);
}

void Selection::setHead(std::uint32_t head) {
    assign(head_, indexWithin(head, heads_));
}

void Selection::setSource(std::optional<std::uint32_t> source) {
    assign(source_, source);
}

void Selection::setFollows(bool follows) {
    assign(follows_, follows);
}

bool Selection::moveToken(int by) {
    return token_ && assign(token_, std::optional(indexWithin(std::int64_t{*token_} + by, tokens_)));
}

bool Selection::moveLayer(int by) {
    if (isInBlock(step_)) {
        return moveTo(std::int64_t{layer_} + by, step_);
    }
    return (step_ == Step::Embedding) == (by > 0) && moveTo(layer_, blockStep_);
}

bool Selection::moveStep(int by) {
    // The walk counts from the embedding, at -1.
    const std::vector<Step> steps = blockSteps();
    const std::int64_t perLayer = std::ssize(steps);
    const std::int64_t inBlocks = std::max(layers_, 1U) * perLayer;
    constexpr int firstAfter = static_cast<int>(Step::FinalNorm);
    const std::int64_t from = isInBlock(step_)
                                  ? layer_ * perLayer + (std::ranges::find(steps, step_) - steps.begin())
                              : step_ == Step::Embedding ? -1
                                                         : inBlocks + static_cast<int>(step_) - firstAfter;
    const std::int64_t to = from + by;
    if (to < 0) {
        return moveTo(0, Step::Embedding);
    }
    return to < inBlocks
               ? moveTo(to / perLayer, steps[to % perLayer])
               : moveTo(layer_, static_cast<Step>(indexWithin(firstAfter + to - inBlocks, stepCount)));
}

bool Selection::moveHead(int by) {
    return assign(head_, indexWithin(std::int64_t{head_} + by, heads_));
}

} // namespace lamella
