#include "text/logits.h"

#include "base/error.h"
#include "base/wording.h"
#include "text/exponentials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace lamella {
namespace {

// The width that every x86-64 and ARM64 processor has.
using Floats = float __attribute__((vector_size(16)));
using Integers = std::int32_t __attribute__((vector_size(16)));
constexpr std::size_t lanes = 4;
constexpr std::size_t blockSize = logitBlock;
constexpr float maskedLogit = -std::numeric_limits<float>::infinity();

inline Floats loadLanes(const float* values) {
    Floats result;
    std::memcpy(&result, values, sizeof result);
    return result;
}

inline Floats higher(Floats a, Floats b) {
    return a > b ? a : b;
}

/// Calls `visit(first, block)` with `blockSize` logits at a time; the last block is filled with masked ones.
template <typename Visit>
void forEachBlock(std::span<const float> logits, Visit visit) {
    std::size_t first = 0;
    for (; first + blockSize <= logits.size(); first += blockSize) {
        visit(first, &logits[first]);
    }
    if (first < logits.size()) {
        std::array<float, blockSize> last{};
        last.fill(maskedLogit);
        std::ranges::copy(logits.subspan(first), last.begin());
        visit(first, last.data());
    }
}

inline float highestInBlock(const float* block) {
    Floats best = loadLanes(block);
#pragma GCC unroll 16
    for (std::size_t i = lanes; i < blockSize; i += lanes) {
        best = higher(best, loadLanes(block + i));
    }
    return std::max(std::max(best[0], best[1]), std::max(best[2], best[3]));
}

} // namespace

float highestLogit(std::span<const float> logits) {
    float highest = maskedLogit;
    Integers finite = ~Integers{};
    forEachBlock(logits, [&](std::size_t, const float* block) {
        highest = std::max(highest, highestInBlock(block));
#pragma GCC unroll 16
        for (std::size_t i = 0; i < blockSize; i += lanes) {
            finite &= loadLanes(block + i) < -maskedLogit;
        }
    });
    if ((finite[0] & finite[1] & finite[2] & finite[3]) == 0 || !std::isfinite(highest)) {
        throw Error(
            Core::tr("The model produced logits that are not finite numbers."),
            Core::tr(
                "Its weights may be damaged, or may overflow 16 bits: download it again, or try --exact."));
    }
    return highest;
}

double sumWeights(std::span<const float> logits, float highest, float temperature, std::span<float> weights) {
    const float scale = std::min(1 / temperature, std::numeric_limits<float>::max());
    double total = 0;
    forEachBlock(logits, [&](std::size_t first, const float* block) {
        const std::array<float, blockSize> terms = exponentials(block, highest, scale);
        Floats sum{};
#pragma GCC unroll 16
        for (std::size_t i = 0; i < blockSize; i += lanes) {
            sum += loadLanes(&terms[i]);
        }
        total += (double{sum[0]} + sum[1]) + (double{sum[2]} + sum[3]);
        if (!weights.empty()) {
            std::memcpy(&weights[first], terms.data(),
                        std::min(blockSize, weights.size() - first) * sizeof(float));
        }
    });
    return total;
}

Spread spreadOf(std::span<const float> logits) {
    const float highest = highestLogit(logits);
    // A masked logit weighs 0, and 0 times infinity would be NaN.
    const Floats lowest = Floats{} - 100;
    double total = 0;
    double weightedGaps = 0;
    forEachBlock(logits, [&](std::size_t, const float* block) {
        const std::array<float, blockSize> terms = exponentials(block, highest, 1);
        Floats sum{};
        Floats weighted{};
        for (std::size_t i = 0; i < blockSize; i += lanes) {
            const Floats gap = higher(loadLanes(block + i) - highest, lowest);
            const Floats weight = loadLanes(&terms[i]);
            sum += weight;
            weighted += weight * gap;
        }
        total += (double{sum[0]} + sum[1]) + (double{sum[2]} + sum[3]);
        weightedGaps += (double{weighted[0]} + weighted[1]) + (double{weighted[2]} + weighted[3]);
    });
    return {.logTotal = highest + std::log(total), .entropy = std::log(total) - weightedGaps / total};
}

Tokens bestIds(std::span<const float> logits, std::size_t count) {
    if (count == 0) {
        return {};
    }
    const auto better = [&](TokenId a, TokenId b) {
        return logits[a] > logits[b] || (logits[a] == logits[b] && a < b);
    };
    Tokens ids;
    bool full = false;
    float bar = maskedLogit;
    const auto prune = [&] {
        std::nth_element(ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(count - 1), ids.end(),
                         better);
        ids.resize(count);
        bar = logits[ids.back()];
        full = true;
    };
    forEachBlock(logits, [&](std::size_t first, const float* block) {
        if (full && highestInBlock(block) <= bar) {
            return;
        }
        for (std::size_t id = first; id < std::min(first + blockSize, logits.size()); ++id) {
            if (!full || logits[id] > bar) {
                ids.push_back(static_cast<TokenId>(id));
            }
        }
        if (ids.size() / 2 >= count) {
            prune();
        }
    });
    if (ids.size() > count) {
        prune();
    }
    std::sort(ids.begin(), ids.end(), better);
    return ids;
}

} // namespace lamella
