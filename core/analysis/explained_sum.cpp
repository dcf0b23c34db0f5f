#include "explained_sum.h"

#include <cmath>
#include <numeric>

namespace lamella {
namespace {

ExplainedSum explainProducts(std::span<const float> left, std::span<const float> right, double divisor,
                             double bias, float total) {
    ExplainedSum sum{{left.begin(), left.end()}, {right.begin(), right.end()}, divisor, {}, bias, 0, total};
    for (std::size_t index = 0; index < left.size(); ++index) {
        sum.terms.push_back(static_cast<float>(double{left[index]} * right[index] / divisor));
    }
    sum.rounding = total - bias - sum.sumWithout({});
    return sum;
}

} // namespace

double ExplainedSum::sumWithout(std::span<const std::uint32_t> listed) const {
    std::vector<float> others = terms;
    for (const std::uint32_t index : listed) {
        others[index] = 0;
    }
    return std::accumulate(others.begin(), others.end(), 0.0);
}

ExplainedSum explainScore(const Trace& trace, std::uint32_t layer, std::uint32_t head, std::uint32_t source,
                          std::span<const float> key) {
    const std::span<const float> query = trace.at(Tap::RotatedQuery, layer).row(head);
    return explainProducts(query, key, std::sqrt(query.size()), 0,
                           trace.at(Tap::Scores, layer).row(head)[source]);
}

ExplainedSum explainProjection(const Model& model, const Trace& trace, TapId tap, std::uint32_t index) {
    const auto role = [&](WeightRole query, WeightRole key, WeightRole value) {
        return WeightId{tap.tap == Tap::Query ? query : tap.tap == Tap::Key ? key : value, tap.layer};
    };
    const WeightId matrix = role(WeightRole::Query, WeightRole::Key, WeightRole::Value);
    const WeightId bias = role(WeightRole::QueryBias, WeightRole::KeyBias, WeightRole::ValueBias);
    return explainProducts(model.readRow(matrix, index), trace.at(Tap::AttentionNorm, tap.layer).values, 1,
                           model.spec.qkvBias ? model.readRow(bias)[index] : 0,
                           trace.at(tap.tap, tap.layer).values[index]);
}

} // namespace lamella
