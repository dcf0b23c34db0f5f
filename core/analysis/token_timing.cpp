#include "analysis/token_timing.h"

#include <algorithm>
#include <iterator>

namespace lamella {

std::vector<OperationTiming> TokenTiming::inLayer(std::optional<std::uint32_t> layer) const {
    std::vector<OperationTiming> chosen;
    std::ranges::copy_if(operations, std::back_inserter(chosen),
                         [layer](const OperationTiming& operation) { return operation.layer == layer; });
    return chosen;
}

OperationTiming TokenTiming::ofBlocks() const {
    std::vector<OperationTiming> inside = operations;
    std::erase_if(inside, [](const OperationTiming& operation) { return !operation.layer; });
    return totalOf(inside);
}

TokenTiming timeToken(Session& session, const Sequence& sequence, std::span<const TokenId> tokens,
                      std::uint32_t position, const Progress& progress) {
    // Whatever the user asks for next waits for this.
    constexpr double patienceSeconds = 0.04;
    constexpr std::size_t mostRounds = 7;
    std::vector<std::vector<OperationTiming>> rounds;
    for (double spent = 0; spent < patienceSeconds && rounds.size() < mostRounds;) {
        progress.throwIfCancelled();
        Sequence fork = sequence;
        fork.rewind(position);
        rounds.push_back(session.timed([&] { session.decode(fork, tokens[position], progress); }));
        spent += totalOf(rounds.back()).seconds;
    }
    TokenTiming timing{rounds.front(), static_cast<std::uint32_t>(rounds.size())};
    std::vector<double> seconds(rounds.size());
    for (std::size_t index = 0; index < timing.operations.size(); ++index) {
        std::ranges::transform(rounds, seconds.begin(),
                               [index](const auto& round) { return round.at(index).seconds; });
        std::ranges::sort(seconds);
        timing.operations[index].seconds = seconds[(seconds.size() - 1) / 2];
    }
    return timing;
}

OperationTiming totalOf(std::span<const OperationTiming> operations) {
    OperationTiming total;
    for (const OperationTiming& operation : operations) {
        total.bytes += operation.bytes;
        total.multiplyAdds += operation.multiplyAdds;
        total.seconds += operation.seconds;
    }
    return total;
}

} // namespace lamella
