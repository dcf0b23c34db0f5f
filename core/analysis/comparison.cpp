#include "analysis/comparison.h"

#include "base/parallel.h"
#include "base/scratch_file.h"
#include "base/wording.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr std::uint32_t comparedAtOnce = 128;
constexpr std::size_t choicesOfEach = 5;

/// Fills `rows` with one model's logits for `positions`, as far as the ids that both models have.
void readComparedLogits(ModelPair& pair, Side side, const Tokens& tokens, Range positions,
                        std::span<float> rows, const Progress& progress) {
    const std::size_t width = rows.size() / (positions.end - positions.begin);
    const ModelPair::Loaded loaded = pair.use(side, progress);
    const auto keep = [&](std::uint32_t position, std::span<const float> logits) {
        std::ranges::copy(logits.first(width), rows.subspan((position - positions.begin) * width).begin());
    };
    loaded.session.visitLogits(loaded.sequence, std::span(tokens).first(positions.end), keep,
                               {.stop = progress.stop}, positions.begin);
}

} // namespace

ComparedPosition compareLogits(std::span<const float> first, std::span<const float> second,
                               std::optional<TokenId> next) {
    // In float64 throughout: two formats of one model can differ by less than float32's own error.
    const BySide<double> highest{std::ranges::max(first), std::ranges::max(second)};
    BySide<double> total;
    double weightedGap = 0;
    for (std::size_t id = 0; id < first.size(); ++id) {
        const double own = first[id] - highest.first;
        const double other = second[id] - highest.second;
        const double weight = std::exp(own);
        total.first += weight;
        total.second += std::exp(other);
        weightedGap += weight * (own - other);
    }
    const BySide<double> logTotal{highest.first + std::log(total.first),
                                  highest.second + std::log(total.second)};
    const auto logsOf = [&](TokenId id) {
        return BySide<double>{first[id] - logTotal.first, second[id] - logTotal.second};
    };
    const auto choiceOf = [&](TokenId id) {
        const BySide<double> logs = logsOf(id);
        return ComparedPosition::Choice{
            id, {static_cast<float>(std::exp(logs.first)), static_cast<float>(std::exp(logs.second))}};
    };

    ComparedPosition compared{.kl = weightedGap / total.first + std::log(total.second / total.first)};
    for (const Side side : bothSides) {
        const auto best = likeliest(side == Side::First ? first : second, choicesOfEach, logTotal[side]);
        compared.likeliest[side] = choiceOf(best.front().id);
        for (const Candidate& candidate : best) {
            if (std::ranges::count(compared.choices, candidate.id, &ComparedPosition::Choice::id) == 0) {
                compared.choices.push_back(choiceOf(candidate.id));
            }
        }
    }
    std::ranges::stable_sort(compared.choices, std::greater(), [](const ComparedPosition::Choice& choice) {
        return std::max(choice.probability.first, choice.probability.second);
    });
    if (next) {
        compared.nextLogProbability = logsOf(*next);
    }
    return compared;
}

Comparison compareModels(ModelPair& pair, const Tokens& tokens, const Progress& progress) {
    const std::size_t width =
        std::min(pair.model(Side::First).spec.vocab, pair.model(Side::Second).spec.vocab);
    const auto count = static_cast<std::uint32_t>(tokens.size());
    pair.use(Side::First, progress).session.checkPrompt(tokens);
    if (const TokenId highest = std::ranges::max(tokens); highest >= width) {
        throw Error(Core::tr("{} has no token {}.", pair.model(Side::Second).name, highest));
    }
    BySide<std::vector<float>> rows;
    std::uint64_t done = 0;
    const auto read = [&](Side side, Range positions) {
        rows[side].resize((positions.end - positions.begin) * width);
        readComparedLogits(pair, side, tokens, positions, rows[side], progress);
        progress.report(done += positions.end - positions.begin, std::uint64_t{2} * count);
    };
    const auto inPieces = [count](const std::function<void(Range)>& work) {
        for (std::uint32_t begin = 0; begin < count; begin += comparedAtOnce) {
            work({begin, std::min(begin + comparedAtOnce, count)});
        }
    };

    std::optional<ScratchFile> waiting;
    if (pair.loading() == Loading::InTurn) {
        waiting.emplace(count * width * sizeof(float));
        inPieces([&](Range positions) {
            read(Side::First, positions);
            waiting->write(std::as_bytes(std::span(rows.first)));
        });
        waiting->rewind();
    }
    Comparison comparison{tokens, std::vector<ComparedPosition>(count)};
    inPieces([&](Range positions) {
        read(Side::Second, positions);
        if (waiting) {
            rows.first.resize(rows.second.size());
            waiting->read(std::as_writable_bytes(std::span(rows.first)));
        } else {
            read(Side::First, positions);
        }
        inParallel(positions.end - positions.begin, 8, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row) {
                const std::size_t next = positions.begin + row + 1;
                comparison.positions[next - 1] =
                    compareLogits(std::span(rows.first).subspan(row * width, width),
                                  std::span(rows.second).subspan(row * width, width),
                                  next < count ? std::optional(tokens[next]) : std::nullopt);
            }
        });
    });
    return comparison;
}

ComparisonSummary summaryOf(const Comparison& comparison, const std::vector<bool>& counted) {
    ComparisonSummary summary;
    BySide<double> logSum;
    double followed = 0;
    for (std::uint32_t position = 0; position < comparison.positions.size(); ++position) {
        if (!counted.empty() && !counted[position]) {
            continue;
        }
        const ComparedPosition& at = comparison.positions[position];
        if (summary.positions++ == 0 || at.kl > comparison.positions[summary.highestKlAt].kl) {
            summary.highestKlAt = position;
        }
        summary.meanKl += at.kl;
        summary.agreement += at.differs() ? 0 : 1;
        if (at.differs() && !summary.firstDifference) {
            summary.firstDifference = position;
        }
        if (at.nextLogProbability) {
            ++followed;
            logSum.first += at.nextLogProbability->first;
            logSum.second += at.nextLogProbability->second;
        }
    }
    summary.meanKl /= std::max<double>(summary.positions, 1);
    summary.agreement /= std::max<double>(summary.positions, 1);
    if (followed > 0) {
        summary.perplexity = {std::exp(-logSum.first / followed), std::exp(-logSum.second / followed)};
    }
    return summary;
}

CsvTable tableOf(const Comparison& comparison, const Tokenizer& tokenizer) {
    CsvTable table({"position", "id", "token", "kl", "top_a", "top_a_probability", "top_b",
                    "top_b_probability", "next_token", "next_logprob_a", "next_logprob_b"});
    for (std::size_t position = 0; position < comparison.positions.size(); ++position) {
        const ComparedPosition& at = comparison.positions[position];
        const TokenId id = comparison.tokens[position];
        std::vector<CsvCell> row{position, id, tokenizer.displayPiece(id), at.kl};
        for (const Side side : bothSides) {
            row.emplace_back(tokenizer.displayPiece(at.likeliest[side].id));
            row.emplace_back(at.likeliest[side].probability[side]);
        }
        if (const auto& next = at.nextLogProbability) {
            row.insert(row.end(),
                       {tokenizer.displayPiece(comparison.tokens[position + 1]), next->first, next->second});
        } else {
            row.resize(row.size() + 3);
        }
        table.add(row);
    }
    return table;
}

Tokens greedyContinuation(ModelPair& pair, Side side, std::span<const TokenId> tokens, std::uint32_t most,
                          const Progress& progress) {
    const auto ends = [&pair](TokenId id) {
        return std::ranges::any_of(bothSides, [&](Side either) {
            return std::ranges::count(pair.model(either).endTokens, id) != 0;
        });
    };
    Sequence fork = pair.use(side, progress).sequence;
    Tokens all(tokens.begin(), tokens.end());
    while (all.size() < std::min<std::size_t>(tokens.size() + most, pair.context())) {
        const std::span<const float> logits =
            pair.use(side, progress).session.predict(fork, all, {.stop = progress.stop});
        all.push_back(static_cast<TokenId>(std::ranges::max_element(logits) - logits.begin()));
        if (ends(all.back())) {
            break;
        }
    }
    return {all.begin() + static_cast<std::ptrdiff_t>(tokens.size()), all.end()};
}

} // namespace lamella
