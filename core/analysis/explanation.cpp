#include "explanation.h"

#include "arithmetic_steps.h"
#include "base/wording.h"
#include "edit_factors.h"
#include "statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace lamella {
namespace {

Operand operandOf(const std::vector<SumFactor>& factors) {
    Operand operand{.origin = [factors](std::uint32_t index) { return factors[index]; }};
    for (const SumFactor& factor : factors) {
        operand.values.push_back(factor.value);
    }
    return operand;
}

Range sightOf(const ModelSpec& spec, const Trace& trace, const TraceCell& cell) {
    return positionsInSight(trace.position, spec.windowOf(cell.at.layer));
}

/// Whether an edit changes a cell apart from the terms that explain it.
bool reaches(const Probe& edit, const TraceCell& cell, std::uint32_t position) {
    const std::uint32_t unit = infoOf(cell.at.tap).columns == Axis::HeadDim ? cell.row : cell.column;
    // A layer's input is explained as the sum of all the earlier branches.
    const bool isUpstream =
        cell.at.tap == Tap::ResidualIn && edit.at.layer < cell.at.layer && isOnStream(edit.at.tap);
    return edit.kind != ProbeKind::Hide && (edit.at == cell.at || isUpstream) &&
           edit.positions.contains(position) && edit.unit.value_or(unit) == unit;
}

class Explainer {
public:
    Explainer(const Model& model, const Trace& trace, const TraceCell& cell, const CacheReader& cache)
        : model_(model), spec_(model.spec), trace_(trace), cell_(cell), cache_(cache), layer_(cell.at.layer) {
    }

    Explanation explain() const {
        using Role = WeightRole;
        switch (cell_.at.tap) {
        case Tap::Embedding:
            return {sumOf(operandOf(
                {weightFactor("E", model_.weight({Role::Embedding}), trace_.token, cell_.column)}))};
        case Tap::ResidualIn:
            return stream();
        case Tap::AttentionNorm:
            return norm({Tap::ResidualIn, layer_}, Role::AttentionNorm);
        case Tap::Query:
            return projection("WQ", Role::Query, Tap::AttentionNorm, Role::QueryBias);
        case Tap::Key:
            return projection("WK", Role::Key, Tap::AttentionNorm, Role::KeyBias);
        case Tap::Value:
            return projection("WV", Role::Value, Tap::AttentionNorm, Role::ValueBias);
        case Tap::NormedQuery:
            return norm({Tap::Query, layer_}, Role::QueryNorm);
        case Tap::NormedKey:
            return norm({Tap::Key, layer_}, Role::KeyNorm);
        case Tap::RotatedQuery:
            return rotation(spec_.qkNorm ? Tap::NormedQuery : Tap::Query);
        case Tap::RotatedKey:
            return rotation(spec_.qkNorm ? Tap::NormedKey : Tap::Key);
        case Tap::Scores:
            return isInSight() ? score() : masked();
        case Tap::Pattern:
            return isInSight() ? softmax() : masked();
        case Tap::Mixed:
            return mix();
        case Tap::AttentionOut:
            return projection("WO", Role::AttentionOut, Tap::Mixed);
        case Tap::ResidualMid:
            return {sumOf(operandOf({beside(Tap::ResidualIn), beside(Tap::AttentionOut)}))};
        case Tap::FeedForwardNorm:
            return norm({Tap::ResidualMid, layer_}, Role::FeedForwardNorm);
        case Tap::Gate:
            return projection("Wgate", Role::Gate, Tap::FeedForwardNorm);
        case Tap::Up:
            return projection("Wup", Role::Up, Tap::FeedForwardNorm);
        case Tap::Activation:
            return gatedProduct();
        case Tap::FeedForwardOut:
            return projection("Wdown", Role::Down, Tap::Activation);
        case Tap::ResidualOut:
            return {sumOf(operandOf({beside(Tap::ResidualMid), beside(Tap::FeedForwardOut)}))};
        case Tap::FinalNorm:
            return norm({Tap::ResidualOut, spec_.layers - 1}, Role::FinalNorm);
        case Tap::Logits:
            break;
        }
        return projection("U", Role::Unembedding, Tap::FinalNorm);
    }

private:
    std::span<const float> rowOf(TapId at, std::uint32_t row) const {
        return trace_.at(at.tap, at.layer).row(row);
    }
    SumFactor factorAt(const TraceCell& cell) const {
        return {nameOf(cell), rowOf(cell.at, cell.row)[cell.column], cell};
    }
    /// The same place in another tap of this layer.
    SumFactor beside(Tap tap) const { return factorAt({{tap, layer_}, cell_.row, cell_.column}); }
    bool isInSight() const {
        return sightOf(spec_, trace_, cell_).contains(cell_.column) &&
               rowOf({Tap::Scores, layer_}, cell_.row)[cell_.column] !=
                   -std::numeric_limits<float>::infinity();
    }
    std::uint32_t kvHead() const { return cell_.row / spec_.headsPerKvHead(); }

    static SumFactor weightFactor(const std::string& symbol, const Weight& weight, std::uint32_t row,
                                  std::uint32_t column) {
        const StoredWeight stored = storedWeightOf(weight, row, column);
        return {.name = weight.isVector ? fmt::format("{}[{}]", symbol, column)
                                        : fmt::format("{}[{}, {}]", symbol, row, column),
                .value = stored.value,
                .stored = stored};
    }

    /// `values` of a tap, from the start of `firstRow` on.
    Operand traced(TapId at, std::uint32_t firstRow, std::span<const float> values) const {
        return {std::string(symbolOf(at.tap)),
                {values.begin(), values.end()},
                [at, firstRow, columns = trace_.at(at.tap, at.layer).columns](std::uint32_t index) {
                    const TraceCell cell{at, firstRow + index / columns, index % columns};
                    return SumFactor{.name = nameOf(cell), .cell = cell};
                }};
    }

    ExplainedSum sumOf(Operand left, Operand right = {}, double divisor = 1) const {
        return withTerms({nameOf(cell_), factorAt(cell_).value, std::move(left), std::move(right), divisor});
    }

    Explanation masked() const { return {.sum = {nameOf(cell_), factorAt(cell_).value}, .isMasked = true}; }

    Explanation stream() const {
        std::vector<SumFactor> parts{factorAt({{Tap::Embedding}, 0, cell_.column})};
        for (std::uint32_t layer = 0; layer < layer_; ++layer) {
            for (const Tap tap : {Tap::AttentionOut, Tap::FeedForwardOut}) {
                parts.push_back(factorAt({{tap, layer}, 0, cell_.column}));
                parts.back().name = Core::tr("{} of layer {}", symbolOf(tap), layer);
            }
        }
        return {sumOf(operandOf(parts))};
    }

    Explanation norm(TapId input, WeightRole gain) const {
        const std::span<const float> values = rowOf(input, cell_.row);
        const double rms = normDivisor(values, spec_.normEpsilon);
        const Operand all = traced(input, cell_.row, values);
        return {sumOf(operandOf({weightFactor("g", model_.weight({gain, layer_}), 0, cell_.column)}),
                      operandOf({all.at(cell_.column)}), rms),
                "rms",
                withTerms({"rms²", static_cast<float>(rms * rms), all, all,
                           static_cast<double>(values.size()), "ε", spec_.normEpsilon})};
    }

    Explanation projection(const std::string& symbol, WeightRole role, Tap input,
                           std::optional<WeightRole> bias = {}) const {
        const Weight* matrix = &model_.weight({role, layer_});
        const std::uint32_t row = cell_.row * trace_.at(cell_.at.tap, layer_).columns + cell_.column;
        ExplainedSum sum = sumOf({symbol.substr(0, 1), matrix->decodeRow(row),
                                  [symbol, matrix, row](std::uint32_t column) {
                                      return weightFactor(symbol, *matrix, row, column);
                                  }},
                                 traced({input, layer_}, 0, trace_.at(input, layer_).values));
        if (bias && spec_.qkvBias) {
            sum.biasName = Core::tr("bias");
            sum.bias = storedWeightOf(model_.weight({*bias, layer_}), 0, row).value;
        }
        return {sum};
    }

    Explanation rotation(Tap input) const {
        const std::uint32_t pairs = spec_.headDim / 2;
        const bool isFirst = cell_.column < pairs;
        // The device's angle is a product in float32 too.
        const double angle =
            rotaryFrequencies(spec_)[cell_.column % pairs] * static_cast<float>(trace_.position);
        const double magnitude = spec_.ropeScaling.magnitude;
        const auto turn = [&](const char* name, double value) {
            return SumFactor{magnitude == 1 ? name : fmt::format("{} × {:.3f}", name, magnitude),
                             static_cast<float>(value * magnitude)};
        };
        const SumFactor partner =
            factorAt({{input, layer_}, cell_.row, (cell_.column + pairs) % spec_.headDim});
        return {sumOf(operandOf({turn("cos θ", std::cos(angle)), isFirst ? turn("−sin θ", -std::sin(angle))
                                                                         : turn("sin θ", std::sin(angle))}),
                      operandOf({beside(input), partner}))};
    }

    Explanation score() const {
        const TapId keys{Tap::RotatedKey, layer_};
        const std::uint32_t source = cell_.column;
        Operand key = traced(keys, kvHead(), rowOf(keys, kvHead()));
        if (source != trace_.position) {
            key.values = cache_(layer_, kvHead(), false, {source, source + 1});
            key.origin = [own = key.origin, source](std::uint32_t index) {
                SumFactor factor = own(index);
                factor.position = source;
                return factor;
            };
        }
        const TapId queries{Tap::RotatedQuery, layer_};
        return {sumOf(traced(queries, cell_.row, rowOf(queries, cell_.row)), key, std::sqrt(spec_.headDim))};
    }

    Explanation softmax() const {
        const TapId at{Tap::Scores, layer_};
        const Range sight = sightOf(spec_, trace_, cell_);
        const std::span<const float> scores = rowOf(at, cell_.row);
        const float highest = std::ranges::max(scores.subspan(sight.begin));
        Operand powers{"exp", std::vector<float>(scores.size()), [at, row = cell_.row](std::uint32_t index) {
                           const TraceCell cell{at, row, index};
                           return SumFactor{.name = fmt::format("exp({} − max)", nameOf(cell)), .cell = cell};
                       }};
        for (std::uint32_t source = sight.begin; source < sight.end; ++source) {
            powers.values[source] = std::exp(scores[source] - highest);
        }
        const double total = std::accumulate(powers.values.begin(), powers.values.end(), 0.0);
        return {sumOf(operandOf({powers.at(cell_.column)}), {}, total), "Σ exp",
                withTerms({"Σ exp", static_cast<float>(total), powers})};
    }

    Explanation mix() const {
        const TraceCell own{{Tap::Value, layer_}, kvHead(), cell_.column};
        Operand values{"v", std::vector<float>(trace_.position + 1), [own](std::uint32_t position) {
                           return SumFactor{.name = nameOf(own), .cell = own, .position = position};
                       }};
        values.values.back() = factorAt(own).value;
        if (const Range earlier{sightOf(spec_, trace_, cell_).begin, trace_.position};
            earlier.begin < earlier.end) {
            const std::vector<float> rows = cache_(layer_, kvHead(), true, earlier);
            for (std::size_t position = earlier.begin; position < earlier.end; ++position) {
                values.values[position] = rows[(position - earlier.begin) * spec_.headDim + cell_.column];
            }
        }
        const TapId weights{Tap::Pattern, layer_};
        return {sumOf(traced(weights, cell_.row, rowOf(weights, cell_.row)), values)};
    }

    Explanation gatedProduct() const {
        SumFactor opened = beside(Tap::Gate);
        opened.name = fmt::format("SiLU({})", opened.name);
        opened.value = silu(opened.value);
        return {sumOf(operandOf({opened}), operandOf({beside(Tap::Up)}))};
    }

    const Model& model_;
    const ModelSpec& spec_;
    const Trace& trace_;
    const TraceCell& cell_;
    const CacheReader& cache_;
    std::uint32_t layer_;
};

} // namespace

bool needsCache(const ModelSpec& spec, const Trace& trace, const TraceCell& cell) {
    const Range earlier{sightOf(spec, trace, cell).begin, trace.position};
    return cell.at.tap == Tap::Scores ? earlier.contains(cell.column)
                                      : cell.at.tap == Tap::Mixed && earlier.begin < earlier.end;
}

Explanation explain(const Model& model, const Trace& trace, const TraceCell& cell, const CacheReader& cache,
                    std::span<const Probe> edits) {
    Explanation explanation = Explainer(model, trace, cell, cache).explain();
    if (std::ranges::any_of(edits, [&](const Probe& edit) { return reaches(edit, cell, trace.position); })) {
        ExplainedSum& sum = explanation.sum;
        sum.bias += sum.rounding();
        sum.biasName = sum.biasName.empty() ? Core::tr("edits") : Core::tr("{}, edits", sum.biasName);
    }
    return explanation;
}

std::vector<float> termsByPair(const ExplainedSum& score) {
    std::vector<float> pairs(score.terms.size() / 2);
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        pairs[pair] = score.terms[pair] + score.terms[pair + pairs.size()];
    }
    return pairs;
}

} // namespace lamella
