#include "head_scores.h"

#include "base/wording.h"
#include "statistics.h"
#include "text/logits.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace lamella {
namespace {

/// The standard library's shuffle differs between implementations.
void shuffleAlike(std::vector<std::uint32_t>& items) {
    std::mt19937_64 random;
    for (std::size_t left = items.size(); left > 1; --left) {
        std::swap(items[left - 1], items[random() % left]);
    }
}

} // namespace

Tokens repeatedRandomTokens(const Model& model) {
    constexpr std::size_t length = repeatedRandomLength / 2;
    // With no BOS, the token that ends a text is the one that stood before each in training.
    const std::optional<TokenId> leading =
        model.hasTokenizer() ? model.tokenizer.leadingToken() : std::nullopt;
    const TokenId start = leading.value_or(model.endTokens.empty() ? 0 : model.endTokens.front());
    Tokens drawn;
    for (TokenId id = 0; id < model.spec.vocab; ++id) {
        if (id != start &&
            (!model.hasTokenizer() || (id < model.tokenizer.size() && !model.tokenizer.isSpecial(id)))) {
            drawn.push_back(id);
        }
    }
    shuffleAlike(drawn);
    drawn.resize(std::min(drawn.size(), length));
    Tokens tokens{start};
    tokens.insert(tokens.end(), drawn.begin(), drawn.end());
    tokens.insert(tokens.end(), drawn.begin(), drawn.end());
    return tokens;
}

std::uint32_t repeatedLength(std::span<const TokenId> tokens) {
    for (std::size_t length = tokens.size() / 2; length >= 2; --length) {
        if (std::ranges::equal(tokens.last(length), tokens.last(2 * length).first(length))) {
            return length;
        }
    }
    return 0;
}

std::vector<HeadRole> HeadScores::rolesOf(std::uint32_t layer, std::uint32_t head) const {
    std::vector<HeadRole> roles;
    for (const HeadRole role : headRoles) {
        if (!of(role).empty() && of(role, layer, head) > headRoleThreshold) {
            roles.push_back(role);
        }
    }
    return roles;
}

std::vector<std::uint32_t> HeadScores::holders(HeadRole role) const {
    std::vector<std::uint32_t> order = furthest(of(role), SIZE_MAX);
    std::erase_if(order, [&](std::uint32_t index) { return !(of(role)[index] > headRoleThreshold); });
    return order;
}

HeadScores scoreHeads(Session& session, const Tokens& tokens, const std::vector<Probe>& edits,
                      const Progress& progress) {
    if (tokens.size() < 2) {
        throw Error(Core::tr("Heads cannot be scored on a single token."), Core::tr("Give at least two."));
    }
    const ModelSpec& spec = session.model().spec;
    const auto length = static_cast<std::uint32_t>(tokens.size());
    const std::uint32_t repeated = repeatedLength(tokens);
    std::vector<TapId> patterns;
    patterns.reserve(spec.layers);
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        patterns.push_back({Tap::Pattern, layer});
    }
    HeadScores result{tokens, spec.heads};
    const auto add = [&](HeadRole role, const Trace& trace, std::uint32_t source, std::uint32_t count) {
        std::vector<float>& means = result.scores.at(static_cast<std::size_t>(role));
        means.resize(std::size_t{spec.layers} * spec.heads);
        for (std::size_t index = 0; index < means.size(); ++index) {
            means[index] +=
                trace.at(Tap::Pattern, index / spec.heads).row(index % spec.heads)[source] / count;
        }
    };
    const auto visit = [&](const Trace& trace) {
        if (trace.position > 0) {
            add(HeadRole::PreviousToken, trace, trace.position - 1, length - 1);
            add(HeadRole::Sink, trace, 0, length - 1);
        }
        if (trace.position >= length - repeated) {
            add(HeadRole::Induction, trace, trace.position + 1 - repeated, repeated);
        }
    };
    Sequence sequence = Sequence().edited(edits);
    session.visitTaps(sequence, tokens, patterns, {0, length}, visit, progress);
    return result;
}

Copying copyingOf(Session& session, const Tokens& tokens, const std::vector<Probe>& edits,
                  const Progress& progress) {
    const std::uint32_t repeated = repeatedLength(tokens);
    if (repeated == 0) {
        throw Error(Core::tr("The tokens do not repeat, so there is nothing to copy."));
    }
    Copying copying;
    const double count = repeated - 1;
    const auto visit = [&](std::uint32_t position, std::span<const float> logits) {
        const TokenId next = tokens[position + 1];
        copying.accuracy += bestIds(logits, 1).front() == next ? 1 : 0;
        copying.loss += logSumExp(logits) - logits[next];
    };
    Sequence sequence = Sequence().edited(edits);
    session.visitLogits(sequence, std::span(tokens).first(tokens.size() - 1), visit, progress,
                        tokens.size() - repeated);
    return {copying.accuracy / count, copying.loss / count};
}

std::vector<std::vector<Probe>> copyingTrials(const HeadScores& scores) {
    const std::vector<float>& induction = scores.of(HeadRole::Induction);
    std::vector<std::uint32_t> others(induction.size());
    std::iota(others.begin(), others.end(), 0);
    std::erase_if(others, [&](std::uint32_t index) { return induction[index] > headRoleThreshold; });
    shuffleAlike(others);
    std::vector<std::vector<Probe>> trials(copyingTrialCount);
    for (const std::uint32_t holder : scores.holders(HeadRole::Induction)) {
        trials[1].push_back(ablation(holder / scores.heads, holder % scores.heads));
        const auto nearest = std::ranges::min_element(others, {}, [&](std::uint32_t other) {
            return std::abs(static_cast<int>(other / scores.heads) - static_cast<int>(holder / scores.heads));
        });
        if (nearest != others.end()) {
            trials[2].push_back(ablation(*nearest / scores.heads, *nearest % scores.heads));
            others.erase(nearest);
        }
    }
    trials.resize(trials[1].empty() ? 1 : trials.size());
    return trials;
}

} // namespace lamella
