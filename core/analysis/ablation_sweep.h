#pragma once

#include "session/model_edit.h"
#include "session/session.h"

#include <functional>

namespace lamella {

/// Each of a layer's heads, then its FFN, then the whole layer, switched off.
std::vector<ModelEdit> ablationsIn(std::uint32_t layer, const ModelSpec& spec);

/// How many tokens could be read in the time of a sweep over `length` tokens.
std::uint64_t ablationWork(std::uint64_t length, const ModelSpec& spec);

/// What each of `ablationsIn(layer)`, alone, does to the probability of one token.
struct AblatedLayer {
    std::uint32_t layer = 0;
    float before = 0;
    std::vector<float> changes;

    float after(std::size_t index) const { return before + changes[index]; }
};

/// For `target` after `tokens`, from the last layer down, which is the quickest first. `visit` may use the
/// Session. Progress is in `ablationWork`'s unit.
void sweepAblations(Session& session, Sequence sequence, const Tokens& tokens, TokenId target,
                    const std::function<void(const AblatedLayer&)>& visit, const Progress& progress = {});

} // namespace lamella
