#pragma once

#include "base/timing.h"
#include "session/operation_timing.h"
#include "session/session.h"

#include <algorithm>
#include <optional>

namespace lamella {

class Gauge;

/// The same work as `llama-bench -p -n -d -r`, except that decode also chooses each token, greedily. A part
/// with 0 tokens is skipped.
struct BenchmarkWork {
    std::uint32_t promptTokens = 512;
    std::uint32_t generatedTokens = 128;
    /// How many tokens are in the cache when each part starts.
    std::uint32_t depth = 0;
    std::uint32_t repeats = 3;
    /// Measured in each round, straight after decoding; may be null.
    Gauge* gauge = nullptr;

    std::uint32_t contextNeeded() const { return depth + std::max(promptTokens, generatedTokens); }
};

/// What a Vulkan device was given for one decode step, on average.
struct StepCounts {
    double dispatches = 0;
    double barriers = 0;
    double submissions = 0;
    /// As the device holds them, and as their file does.
    double weightBytes = 0;
    double leastWeightBytes = 0;
    /// The share of steps that were running before the last one's logits were read.
    double ahead = 0;
};

/// Medians, after a warm-up.
struct BenchmarkResult {
    std::optional<double> prefillTokensPerSecond;
    std::optional<double> decodeTokensPerSecond;
    /// Every tap of the prompt's last token.
    std::optional<double> inspectMilliseconds;
    std::optional<double> inspectDecodeSteps;
    /// The file's weights and the cache, each read once a step.
    std::optional<double> decodeBytesPerSecond;
    /// Those of prefill's products and attention, with a multiply-add as two.
    std::optional<double> prefillOperationsPerSecond;
    std::optional<StepCounts> step;
    /// The gauge's.
    std::optional<double> peakBytesPerSecond;
    std::optional<double> peakOperationsPerSecond;
};

/// Progress is in rounds, the warm-up included.
BenchmarkResult runBenchmark(Session& session, const BenchmarkWork& work, const Progress& progress = {});

/// By name, in the order that each first ran, and summed over the layers.
struct BenchmarkProfile {
    /// For the whole prompt.
    std::vector<OperationTiming> prefill;
    /// For a step, on average.
    std::vector<OperationTiming> decode;
};

/// One round, with each operation timed. That slows a GPU a little.
BenchmarkProfile runProfile(Session& session, const BenchmarkWork& work, const Progress& progress = {});

} // namespace lamella
