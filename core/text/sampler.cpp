#include "text/sampler.h"

#include "base/error.h"
#include "base/wording.h"
#include "text/logits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace lamella {
namespace {

void requireSetting(bool valid, std::string_view name, float value, std::string_view range) {
    if (!valid || !std::isfinite(value)) {
        throw Error(Core::tr("A {} of {} is out of range.", name, value), Core::tr("Use {}.", range));
    }
}

/// Keeps the first of `ids` whose weights reach `mass`. False if they all fall short.
bool trimToMass(Tokens& ids, std::span<const float> weights, double mass) {
    double sum = 0;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        sum += weights[ids[i]];
        if (sum >= mass) {
            ids.resize(i + 1);
            return true;
        }
    }
    return false;
}

/// The fewest tokens whose weights reach `mass`, in no order. A histogram leaves just one bin to sort.
Tokens findNucleus(std::span<const float> weights, double mass) {
    const auto binOf = [](float weight) { return std::bit_cast<std::uint32_t>(weight) >> 18U; };
    std::vector<double> bins(binOf(1) + 1);
    for (const float weight : weights) {
        bins[binOf(weight)] += weight;
    }
    std::size_t edge = bins.size() - 1;
    for (; edge > 0 && bins[edge] < mass; --edge) {
        mass -= bins[edge];
    }
    Tokens inside(weights.size());
    std::size_t count = 0;
    Tokens onEdge;
    for (TokenId id = 0; id < weights.size(); ++id) {
        // Without a branch, which could not be predicted.
        inside[count] = id;
        count += binOf(weights[id]) > edge ? 1 : 0;
        if (binOf(weights[id]) == edge) {
            onEdge.push_back(id);
        }
    }
    inside.resize(count);
    std::ranges::stable_sort(onEdge, std::greater{}, [&](TokenId id) { return weights[id]; });
    trimToMass(onEdge, weights, mass);
    inside.insert(inside.end(), onEdge.begin(), onEdge.end());
    return inside;
}

/// What top-k and then top-p leave. `total` is the sum of all weights.
Tokens shortlist(std::span<const float> logits, std::span<const float> weights, double total,
                 const Sampling& settings) {
    constexpr std::size_t usuallyEnough = 64;
    Tokens ids = bestIds(logits, settings.topK > 0 ? settings.topK : usuallyEnough);
    if (settings.topK > 0) {
        total = std::accumulate(ids.begin(), ids.end(), 0.0,
                                [&](double sum, TokenId id) { return sum + weights[id]; });
    }
    const double mass = total * settings.topP;
    return trimToMass(ids, weights, mass) ? ids : findNucleus(weights, mass);
}

/// The best token weighs 1, so min-p is a floor on the weights.
float floorOf(const Sampling& settings) {
    return std::max(settings.minP, std::numeric_limits<float>::min());
}

/// 0 below `floor`. Weights are never negative, so their bits compare as they do, and that needs no branch.
float keptWeight(float weight, float floor) {
    const auto bits = std::bit_cast<std::int32_t>(weight);
    return std::bit_cast<float>(bits &
                                -static_cast<std::int32_t>(bits >= std::bit_cast<std::int32_t>(floor)));
}

double totalAbove(std::span<const float> weights, float floor) {
    // Several sums, so that none waits for another.
    std::array<double, 8> sums{};
    std::size_t first = 0;
    for (; first + sums.size() <= weights.size(); first += sums.size()) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += keptWeight(weights[first + lane], floor);
        }
    }
    for (const float weight : weights.subspan(first)) {
        sums[0] += keptWeight(weight, floor);
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// The index under the point `uniform` of the way through the weights that are at least `floor`.
std::size_t drawIndex(std::span<const float> weights, float floor, double uniform) {
    constexpr std::size_t blockSize = 512;
    std::vector<double> ends;
    for (std::size_t first = 0; first < weights.size(); first += blockSize) {
        ends.push_back(
            (ends.empty() ? 0 : ends.back()) +
            totalAbove(weights.subspan(first, std::min(blockSize, weights.size() - first)), floor));
    }
    const double point = uniform * ends.back();
    const auto block = std::upper_bound(ends.begin(), ends.end() - 1, point);
    double sum = block == ends.begin() ? 0 : block[-1];
    std::size_t chosen = 0;
    for (std::size_t i = (block - ends.begin()) * blockSize; i < weights.size() && sum <= point; ++i) {
        if (weights[i] >= floor) {
            sum += weights[i];
            chosen = i;
        }
    }
    return chosen;
}

/// The standard's distributions differ between libraries; its engines do not.
double nextPoint(std::mt19937_64& random) {
    return static_cast<double>(random() >> 11U) * 0x1p-53;
}

} // namespace

double logSumExp(std::span<const float> logits) {
    const float highest = highestLogit(logits);
    return highest + std::log(sumWeights(logits, highest, 1, {}));
}

std::vector<Candidate> likeliest(std::span<const float> logits, std::size_t count) {
    return logits.empty() ? std::vector<Candidate>{} : likeliest(logits, count, logSumExp(logits));
}

std::vector<Candidate> likeliest(std::span<const float> logits, std::size_t count, double logTotal) {
    std::vector<Candidate> candidates;
    for (const TokenId id : bestIds(logits, count)) {
        candidates.push_back({id, static_cast<float>(std::exp(logits[id] - logTotal))});
    }
    return candidates;
}

Sampler::Sampler(const Sampling& settings) : settings_(settings), random_(settings.seed) {
    requireSetting(settings.repetitionPenalty > 0, "repetition penalty", settings.repetitionPenalty,
                   "a number above 0 (1 is off)");
    requireSetting(settings.temperature >= 0, "temperature", settings.temperature, "0 (greedy) or more");
    requireSetting(settings.topP >= 0 && settings.topP <= 1, "top-p", settings.topP, "0 to 1 (1 is off)");
    requireSetting(settings.minP >= 0 && settings.minP <= 1, "min-p", settings.minP, "0 to 1 (0 is off)");
}

std::span<const float> Sampler::penalise(std::span<const float> logits, std::span<const TokenId> history) {
    const float penalty = settings_.repetitionPenalty;
    if (penalty == 1) {
        return logits;
    }
    penalised_.assign(logits.begin(), logits.end());
    for (const TokenId id : history) {
        if (id < logits.size()) {
            penalised_[id] = logits[id] < 0 ? logits[id] * penalty : logits[id] / penalty;
        }
    }
    return penalised_;
}

Tokens Sampler::weigh(std::span<const float> logits, std::span<const TokenId> history) {
    logits = penalise(logits, history);
    const float highest = highestLogit(logits);
    if (settings_.temperature == 0) {
        weights_ = {1};
        return bestIds(logits, 1);
    }
    weights_.resize(logits.size());
    const double total = sumWeights(logits, highest, settings_.temperature, weights_);
    if (settings_.topK == 0 && settings_.topP == 1) {
        return {};
    }
    Tokens ids = shortlist(logits, weights_, total, settings_);
    std::vector<float> kept(ids.size());
    std::ranges::transform(ids, kept.begin(), [&](TokenId id) { return weights_[id]; });
    weights_.assign(kept.begin(), kept.end());
    return ids;
}

TokenId Sampler::choose(std::span<const float> logits, std::span<const TokenId> history) {
    const Tokens ids = weigh(logits, history);
    const std::size_t index = drawIndex(weights_, floorOf(settings_), nextPoint(random_));
    return ids.empty() ? static_cast<TokenId>(index) : ids[index];
}

double Sampler::upcomingPoint(std::uint32_t later) const {
    std::mt19937_64 random = random_;
    random.discard(later);
    return nextPoint(random);
}

std::vector<float> Sampler::odds(std::span<const float> logits, std::span<const TokenId> history) {
    const Tokens ids = weigh(logits, history);
    const float floor = floorOf(settings_);
    const double total = totalAbove(weights_, floor);
    std::vector<float> chances(logits.size());
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        chances[ids.empty() ? i : ids[i]] =
            weights_[i] >= floor ? static_cast<float>(weights_[i] / total) : 0;
    }
    return chances;
}

} // namespace lamella
