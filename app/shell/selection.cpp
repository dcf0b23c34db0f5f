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

void Selection::setLimits(std::uint32_t tokens, std::uint32_t layers, std::uint32_t heads) {
    tokens_ = tokens;
    layers_ = layers;
    heads_ = heads;
    const auto before = std::tuple(layer_, head_);
    layer_ = indexWithin(layer_, layers_);
    head_ = indexWithin(head_, heads_);
    if (token_ && *token_ >= tokens_) {
        setToken(token_);
    } else if (before != std::tuple(layer_, head_)) {
        emit changed();
    }
}

void Selection::setToken(std::optional<std::uint32_t> token) {
    assign(token_, token && tokens_ > 0 ? std::optional(indexWithin(*token, tokens_)) : std::nullopt);
}

void Selection::setLayer(std::uint32_t layer) {
    assign(layer_, indexWithin(layer, layers_));
}

void Selection::setStep(Step step) {
    assign(step_, step);
}

void Selection::setHead(std::uint32_t head) {
    assign(head_, indexWithin(head, heads_));
}

void Selection::setSource(std::optional<std::uint32_t> source) {
    assign(source_, source);
}

bool Selection::moveToken(int by) {
    return token_ && assign(token_, std::optional(indexWithin(std::int64_t{*token_} + by, tokens_)));
}

bool Selection::moveLayer(int by) {
    return assign(layer_, indexWithin(std::int64_t{layer_} + by, layers_));
}

bool Selection::moveStep(int by) {
    const std::int64_t from = std::int64_t{layer_} * stepCount + static_cast<int>(step_);
    const std::uint32_t to = indexWithin(from + by, std::int64_t{std::max(layers_, 1U)} * stepCount);
    if (to == from) {
        return false;
    }
    layer_ = to / stepCount;
    step_ = static_cast<Step>(to % stepCount);
    emit changed();
    return true;
}

bool Selection::moveHead(int by) {
    return assign(head_, indexWithin(std::int64_t{head_} + by, heads_));
}

} // namespace lamella
