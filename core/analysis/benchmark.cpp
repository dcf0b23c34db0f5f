#include "analysis/benchmark.h"

#include "backend/processor_gauge.h"
#include "base/units.h"

#include <random>
#include <vector>

namespace lamella {
namespace {

struct Round {
    double prefill = 0;
    double inspect = 0;
    double decode = 0;
    double peakBytes = 0;
    double peakOperations = 0;
};

double medianOf(std::vector<Round> rounds, double Round::*part) {
    std::ranges::sort(rounds, {}, part);
    return (rounds[(rounds.size() - 1) / 2].*part + rounds[rounds.size() / 2].*part) / 2;
}

Round timeRound(Session& session, const Sequence& start, std::span<const TokenId> tokens,
                const BenchmarkWork& work, const Progress& progress) {
    Round round;
    if (work.promptTokens > 0) {
        Sequence fork = start;
        const auto prompt = tokens.first(work.depth + work.promptTokens);
        round.prefill = millisecondsFor([&] { session.predict(fork, prompt, progress); });
        round.inspect =
            millisecondsFor([&] { session.inspect(fork, prompt, fork.size() - 1, {}, progress); });
    }
    Sequence fork = start;
    round.decode = millisecondsFor([&] {
        for (const TokenId token : tokens.subspan(work.depth, work.generatedTokens)) {
            session.decode(fork, token, progress);
        }
    });
    if (work.gauge != nullptr) {
        round.peakBytes = work.gauge->readBytesPerSecond();
        round.peakOperations = work.gauge->operationsPerSecond();
    }
    return round;
}

/// How many positions a token sees in a layer, on average over `count` tokens from `depth` on.
double meanSeen(const ModelSpec& spec, std::uint32_t depth, std::uint32_t count) {
    double seen = 0;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        const std::uint32_t window = spec.windowOf(layer) == 0 ? UINT32_MAX : spec.windowOf(layer);
        for (std::uint32_t position = depth; position < depth + count; ++position) {
            seen += std::min(position + 1, window);
        }
    }
    return seen / count / spec.layers;
}

double bytesAStep(const Session& session, const BenchmarkWork& work) {
    const Model& model = session.model();
    double bytes = meanSeen(model.spec, work.depth, work.generatedTokens) * session.cache().bytesPerToken();
    for (const Weight& weight : model.weights) {
        const bool onlyLookedUp =
            weight.id.role == WeightRole::Embedding && model.spec.unembedding() != WeightRole::Embedding;
        bytes += onlyLookedUp ? weight.rowBytes() : weight.bytes();
    }
    return bytes;
}

/// Prefill stops at the last layer's cache write, so that layer counts only for its K and V.
double operationsAPrefilledToken(const Model& model, const BenchmarkWork& work) {
    const ModelSpec& spec = model.spec;
    double products =
        2 * meanSeen(spec, work.depth, work.promptTokens) * spec.heads * spec.headDim * (spec.layers - 1);
    for (const Weight& weight : model.weights) {
        const WeightRole role = weight.id.role;
        const bool inBlock = role != WeightRole::Embedding && role != WeightRole::Unembedding;
        const bool runs =
            weight.id.layer + 1 < spec.layers || role == WeightRole::Key || role == WeightRole::Value;
        products +=
            inBlock && runs && !weight.isVector ? static_cast<double>(weight.rows) * weight.columns : 0;
    }
    return 2 * products;
}

} // namespace

BenchmarkResult runBenchmark(Session& session, const BenchmarkWork& work, const Progress& progress) {
    if (work.contextNeeded() > session.context()) {
        throw Error(fmt::format("The benchmark needs {} tokens of context, and the context is {}.",
                                formatCount(work.contextNeeded()), formatCount(session.context())),
                    "Use a longer context or fewer tokens.");
    }
    Tokens tokens(work.contextNeeded());
    std::mt19937 random(0);
    std::ranges::generate(tokens, [&] { return random() % session.model().spec.vocab; });

    const Progress cancellation{.stop = progress.stop};
    Sequence start;
    session.prefill(start, std::span(tokens).first(work.depth), cancellation);
    // A few decode steps warm up all that the rest would.
    BenchmarkWork warmUp = work;
    warmUp.generatedTokens = std::min(work.generatedTokens, 4U);
    warmUp.gauge = nullptr;
    timeRound(session, start, tokens, warmUp, cancellation);

    std::vector<Round> rounds;
    do {
        progress.report(rounds.size() + 1, work.repeats + 1);
        rounds.push_back(timeRound(session, start, tokens, work, cancellation));
    } while (rounds.size() < work.repeats);

    BenchmarkResult result;
    if (work.promptTokens > 0) {
        result.prefillTokensPerSecond = 1000.0 * work.promptTokens / medianOf(rounds, &Round::prefill);
        result.prefillOperationsPerSecond =
            *result.prefillTokensPerSecond * operationsAPrefilledToken(session.model(), work);
        result.inspectMilliseconds = medianOf(rounds, &Round::inspect);
    }
    if (work.generatedTokens > 0) {
        const double step = medianOf(rounds, &Round::decode) / work.generatedTokens;
        result.decodeTokensPerSecond = 1000 / step;
        result.decodeBytesPerSecond = 1000 / step * bytesAStep(session, work);
        if (result.inspectMilliseconds) {
            result.inspectDecodeSteps = *result.inspectMilliseconds / step;
        }
    }
    if (work.gauge != nullptr) {
        result.peakBytesPerSecond = medianOf(rounds, &Round::peakBytes);
        result.peakOperationsPerSecond = medianOf(rounds, &Round::peakOperations);
    }
    return result;
}

} // namespace lamella
