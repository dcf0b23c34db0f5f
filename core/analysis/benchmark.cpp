#include "analysis/benchmark.h"

#include "base/units.h"

#include <random>
#include <vector>

namespace lamella {
namespace {

struct RoundTimes {
    double prefill = 0;
    double inspect = 0;
    double decode = 0;
};

double medianTime(std::vector<RoundTimes> rounds, double RoundTimes::*part) {
    std::ranges::sort(rounds, {}, part);
    return (rounds[(rounds.size() - 1) / 2].*part + rounds[rounds.size() / 2].*part) / 2;
}

RoundTimes timeRound(Session& session, const Sequence& start, std::span<const TokenId> tokens,
                     const BenchmarkWork& work, const Progress& progress) {
    RoundTimes times;
    if (work.promptTokens > 0) {
        Sequence fork = start;
        const auto prompt = tokens.first(work.depth + work.promptTokens);
        times.prefill = millisecondsFor([&] { session.predict(fork, prompt, progress); });
        times.inspect =
            millisecondsFor([&] { session.inspect(fork, prompt, fork.size() - 1, {}, progress); });
    }
    Sequence fork = start;
    times.decode = millisecondsFor([&] {
        for (const TokenId token : tokens.subspan(work.depth, work.generatedTokens)) {
            session.decode(fork, token, progress);
        }
    });
    return times;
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
    timeRound(session, start, tokens, warmUp, cancellation);

    std::vector<RoundTimes> rounds;
    do {
        progress.report(rounds.size() + 1, work.repeats + 1);
        rounds.push_back(timeRound(session, start, tokens, work, cancellation));
    } while (rounds.size() < work.repeats);

    BenchmarkResult result;
    if (work.promptTokens > 0) {
        result.prefillTokensPerSecond = 1000.0 * work.promptTokens / medianTime(rounds, &RoundTimes::prefill);
        result.inspectMilliseconds = medianTime(rounds, &RoundTimes::inspect);
    }
    if (work.generatedTokens > 0) {
        const double step = medianTime(rounds, &RoundTimes::decode) / work.generatedTokens;
        result.decodeTokensPerSecond = 1000 / step;
        if (result.inspectMilliseconds) {
            result.inspectDecodeSteps = *result.inspectMilliseconds / step;
        }
    }
    return result;
}

} // namespace lamella
