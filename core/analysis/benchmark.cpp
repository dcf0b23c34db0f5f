#include "analysis/benchmark.h"

#include "backend/backend.h"
#include "backend/gauge.h"
#include "base/units.h"
#include "base/wording.h"
#include "session/model_planner.h"
#include "text/logits.h"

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
    StepCounts step;
};

double medianOf(std::vector<Round> rounds, double Round::*part) {
    std::ranges::sort(rounds, {}, part);
    return (rounds[(rounds.size() - 1) / 2].*part + rounds[rounds.size() / 2].*part) / 2;
}

void decodeAll(Session& session, Sequence& sequence, std::span<const TokenId> tokens,
               const BenchmarkWork& work, const Progress& progress) {
    const Draw greedy{.candidates = session.model().spec.vocab};
    const std::array draws{greedy, greedy};
    for (std::uint32_t left = work.generatedTokens, token = left > 0 ? tokens[work.depth] : 0; left > 0;
         --left) {
        const Lookahead lookahead{.draws = std::span(draws).first(std::min(left, 2U))};
        token = bestIds(session.decode(sequence, token, progress, lookahead), 1).front();
    }
}

StepCounts countsBetween(const BackendCounters& before, const BackendCounters& after, double steps) {
    const auto each = [&](std::uint64_t BackendCounters::*part) {
        return static_cast<double>(after.*part - before.*part) / steps;
    };
    return {.dispatches = each(&BackendCounters::dispatches),
            .barriers = each(&BackendCounters::barriers),
            .submissions = each(&BackendCounters::submissions),
            .weightBytes = each(&BackendCounters::weightBytesRead),
            .ahead = each(&BackendCounters::stepsAhead)};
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
    const BackendCounters before = session.counters();
    round.decode = millisecondsFor([&] { decodeAll(session, fork, tokens, work, progress); });
    round.step = countsBetween(before, session.counters(), std::max(work.generatedTokens, 1U));
    if (work.gauge != nullptr) {
        round.peakBytes = work.gauge->readBytesPerSecond();
        round.peakOperations = work.gauge->operationsPerSecond().value_or(0);
    }
    return round;
}

/// The total of one part of the costs of a pass over `positions`.
double workOf(const Session& session, PassRole role, Range positions, std::uint64_t OperationTiming::*part) {
    const ModelPlanner planner(session.model().spec, session.model().weights);
    const Program& program = *planner.program(role, session.cache().type);
    double total = 0;
    for (const Operation& operation : program.operations) {
        total += costOf(operation, program, planner.weights(), session.cache(), positions).*part;
    }
    return total;
}

double multipliedBytesOf(const Model& model) {
    double total = 0;
    for (const Weight& weight : model.weights) {
        const bool lookedUp =
            weight.id.role == WeightRole::Embedding && model.spec.unembedding() != weight.id.role;
        total += weight.isVector || lookedUp ? 0 : weight.bytes();
    }
    return total;
}

/// All the tokens that `work` needs, and a cache that holds the first `depth`.
std::pair<Tokens, Sequence> prepareStart(Session& session, const BenchmarkWork& work,
                                         const Progress& progress) {
    if (work.contextNeeded() > session.context()) {
        throw Error(Core::tr("The benchmark needs {} tokens of context, and the context is {}.",
                             formatCount(work.contextNeeded()), formatCount(session.context())),
                    Core::tr("Use a longer context or fewer tokens."));
    }
    Tokens tokens(work.contextNeeded());
    std::mt19937 random(0);
    std::ranges::generate(tokens, [&] { return random() % session.model().spec.vocab; });
    Sequence start;
    session.prefill(start, std::span(tokens).first(work.depth), progress);
    return {std::move(tokens), std::move(start)};
}

std::vector<OperationTiming> summedByName(const std::vector<OperationTiming>& timings, std::uint32_t passes) {
    std::vector<OperationTiming> sums;
    for (const OperationTiming& timing : timings) {
        const auto found = std::ranges::find(sums, timing.name, &OperationTiming::name);
        OperationTiming& sum = found != sums.end() ? *found : sums.emplace_back(OperationTiming{timing.name});
        sum.bytes += timing.bytes;
        sum.multiplyAdds += timing.multiplyAdds;
        sum.seconds += timing.seconds;
    }
    for (OperationTiming& sum : sums) {
        sum = {sum.name, sum.bytes / passes, sum.multiplyAdds / passes, sum.seconds / passes};
    }
    return sums;
}

} // namespace

BenchmarkProfile runProfile(Session& session, const BenchmarkWork& work, const Progress& progress) {
    const Progress cancellation{.stop = progress.stop};
    const std::pair<Tokens, Sequence> prepared = prepareStart(session, work, cancellation);
    const std::span<const TokenId> tokens = prepared.first;
    const auto profile = [&](std::uint32_t passes, const std::function<void(Sequence&)>& run) {
        Sequence fork = prepared.second;
        return summedByName(session.timed([&] { run(fork); }), passes);
    };
    return {profile(1,
                    [&](Sequence& fork) {
                        session.prefill(fork, tokens.first(work.depth + work.promptTokens), cancellation);
                    }),
            profile(work.generatedTokens,
                    [&](Sequence& fork) { decodeAll(session, fork, tokens, work, cancellation); })};
}

BenchmarkResult runBenchmark(Session& session, const BenchmarkWork& work, const Progress& progress) {
    const Progress cancellation{.stop = progress.stop};
    const auto [tokens, start] = prepareStart(session, work, cancellation);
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
            *result.prefillTokensPerSecond / work.promptTokens * 2 *
            workOf(session, PassRole::Prefill, {work.depth, work.depth + work.promptTokens},
                   &OperationTiming::multiplyAdds);
        result.inspectMilliseconds = medianOf(rounds, &Round::inspect);
    }
    if (work.generatedTokens > 0) {
        const double step = medianOf(rounds, &Round::decode) / work.generatedTokens;
        result.decodeTokensPerSecond = 1000 / step;
        const std::uint32_t middle = work.depth + work.generatedTokens / 2;
        result.decodeBytesPerSecond =
            1000 / step * workOf(session, PassRole::Decode, {middle, middle + 1}, &OperationTiming::bytes);
        if (session.gpuLayers() == session.model().spec.layers) {
            result.step = rounds.back().step;
            result.step->leastWeightBytes = multipliedBytesOf(session.model());
        }
        if (result.inspectMilliseconds) {
            result.inspectDecodeSteps = *result.inspectMilliseconds / step;
        }
    }
    if (work.gauge != nullptr) {
        result.peakBytesPerSecond = medianOf(rounds, &Round::peakBytes);
        if (const double operations = medianOf(rounds, &Round::peakOperations); operations > 0) {
            result.peakOperationsPerSecond = operations;
        }
    }
    return result;
}

} // namespace lamella
