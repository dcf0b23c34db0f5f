#include "vocabulary_reading.h"

#include "arithmetic_steps.h"
#include "attribution.h"
#include "statistics.h"
#include "stored_weight.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <numeric>

namespace lamella {
namespace {

using Vectors = std::vector<std::vector<float>>;

template <class Visit>
void visitTokenRows(const Weight& table, const Progress& progress, const Visit& visit) {
    std::vector<float> row(table.columns);
    for (TokenId id = 0; id < table.rows; ++id) {
        progress.throwIfCancelled();
        decode(table.type, table.storedRow(id), row);
        visit(id, row);
    }
}

/// The final norm's gain and the unembedding, applied to each vector.
Vectors unembed(const Model& model, Vectors vectors, const Progress& progress) {
    const std::vector<float> gain = model.readRow({WeightRole::FinalNorm});
    for (std::vector<float>& vector : vectors) {
        std::ranges::transform(vector, gain, vector.begin(), std::multiplies<>());
    }
    Vectors logits(vectors.size(), std::vector<float>(model.spec.vocab));
    visitTokenRows(model.weight({WeightRole::Unembedding}), progress,
                   [&](TokenId id, std::span<const float> row) {
                       for (std::size_t index = 0; index < vectors.size(); ++index) {
                           logits[index][id] = quickDotProduct(row, vectors[index]);
                       }
                   });
    return logits;
}

} // namespace

LensReading lensReadingOf(std::span<const float> logits, std::span<const TokenId> followed,
                          std::size_t count) {
    LensReading reading{.followed = std::vector<LensReading::Standing>(followed.size())};
    if (!areFinite(logits)) {
        return reading;
    }
    const double total = logSumExp(logits);
    for (const Candidate& candidate : likeliest(logits, count, total)) {
        reading.best.push_back({candidate.id, candidate.probability});
    }
    for (std::size_t index = 0; index < followed.size(); ++index) {
        const float own = logits[followed[index]];
        const auto above = std::ranges::count_if(logits, [own](float other) { return other > own; });
        reading.followed[index] = {static_cast<float>(std::exp(own - total)),
                                   static_cast<std::uint32_t>(above + 1)};
    }
    return reading;
}

std::vector<LensReading> readLens(const Model& model, std::span<const std::span<const float>> residuals,
                                  TokenId target, std::size_t count, const Progress& progress) {
    Vectors scaled;
    for (const std::span<const float> residual : residuals) {
        scaled.push_back(normalised(residual, model.spec.normEpsilon));
    }
    std::vector<LensReading> readings;
    for (const std::vector<float>& logits : unembed(model, scaled, progress)) {
        readings.push_back(lensReadingOf(logits, {&target, 1}, count));
    }
    return readings;
}

std::vector<TokenRanking> promotedTokens(const Model& model, const Trace& trace, std::uint32_t layer,
                                         std::span<const std::uint32_t> neurons, std::size_t count,
                                         const Progress& progress) {
    const double divisor = finalDivisor(model.spec, trace);
    Vectors parts;
    for (const std::uint32_t neuron : neurons) {
        progress.throwIfCancelled();
        for (float& value :
             parts.emplace_back(columnOfWeights(model.weight({WeightRole::Down, layer}), neuron))) {
            value *= static_cast<float>(trace.at(Tap::Activation, layer).values[neuron] / divisor);
        }
    }
    std::vector<TokenRanking> rankings;
    for (const std::vector<float>& pushes : unembed(model, parts, progress)) {
        rankings.push_back(highestTokens(withoutPadding(model, pushes), count));
        std::erase_if(rankings.back(), [](const RankedToken& token) { return !(token.score > 0); });
    }
    return rankings;
}

TokenRanking nearestTokens(const Model& model, TokenId token, std::size_t count, const Progress& progress) {
    const std::vector<float> own = model.readRow({WeightRole::Embedding}, token);
    const double length = lengthOf(own);
    std::vector<float> cosines(model.spec.vocab);
    visitTokenRows(
        model.weight({WeightRole::Embedding}), progress, [&](TokenId id, std::span<const float> row) {
            const double lengths = length * std::sqrt(quickDotProduct(row, row));
            cosines[id] = lengths == 0 ? 0 : static_cast<float>(quickDotProduct(row, own) / lengths);
        });
    cosines[token] = -std::numeric_limits<float>::infinity();
    return highestTokens(withoutPadding(model, cosines), count);
}

TokenRanking highestTokens(std::span<const float> scores, std::size_t count) {
    const auto rank = [](const RankedToken& token) {
        return std::isnan(token.score) ? std::numeric_limits<float>::infinity() : token.score;
    };
    TokenRanking best;
    for (TokenId id = 0; id < scores.size() && count > 0; ++id) {
        if (best.size() < count || rank({id, scores[id]}) > rank(best.back())) {
            const RankedToken token{id, scores[id]};
            best.insert(std::ranges::upper_bound(best, rank(token), std::greater<>(), rank), token);
            best.resize(std::min(best.size(), count));
        }
    }
    return best;
}

TokenRanking highestTokensWith(std::span<const float> scores, std::size_t count, TokenId included) {
    TokenRanking best = highestTokens(scores, std::max<std::size_t>(count, 1));
    if (std::ranges::find(best, included, &RankedToken::id) == best.end()) {
        best.back() = {included, scores[included]};
    }
    return best;
}

TokenRanking tokensContaining(const Model& model, std::span<const float> logits, std::string_view text,
                              std::size_t count) {
    const auto isAlike = [](unsigned char one, unsigned char other) {
        return std::tolower(one) == std::tolower(other);
    };
    const std::span<const float> real = withoutPadding(model, logits);
    std::vector<float> scores(real.size(), -std::numeric_limits<float>::infinity());
    for (TokenId id = 0; id < scores.size(); ++id) {
        const std::string_view piece = model.tokenizer.piece(id);
        if (text.empty() ||
            std::search(piece.begin(), piece.end(), text.begin(), text.end(), isAlike) != piece.end()) {
            scores[id] = real[id];
        }
    }
    TokenRanking found = highestTokens(scores, count);
    std::erase_if(found, [](const RankedToken& token) { return std::isinf(token.score) && token.score < 0; });
    // A short word is part of many likelier ones, which must not crowd it out.
    for (const std::string& whole : {std::string(text), ' ' + std::string(text)}) {
        if (const auto id = text.empty() ? std::nullopt : model.tokenizer.find(whole);
            id && *id < real.size()) {
            std::erase_if(found, [&](const RankedToken& token) { return token.id == *id; });
            found.insert(found.begin(), {*id, real[*id]});
        }
    }
    return found;
}

std::span<const float> withoutPadding(const Model& model, std::span<const float> logits) {
    return model.hasTokenizer() ? logits.first(std::min<std::size_t>(logits.size(), model.tokenizer.size()))
                                : logits;
}

} // namespace lamella
