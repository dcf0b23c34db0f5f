#include "float64_reference.h"
#include "seeded_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace lamella::test {
namespace {

using Values = Float64Reference::Values;
using Outputs = Float64Reference::Outputs;

double dot(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::multiplies<double>());
}

Values tabulate(std::size_t count, const std::function<double(std::uint32_t)>& valueAt) {
    Values values(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        values[index] = valueAt(index);
    }
    return values;
}

std::vector<float> roundedAll(Rounding rounding, std::span<const float> exact) {
    std::vector<float> values(exact.begin(), exact.end());
    if (rounding == Rounding::Half || rounding == Rounding::BFloat) {
        std::ranges::transform(exact, values.begin(), [&](float value) {
            return roundedTo(rounding == Rounding::Half ? DType::F16 : DType::BF16, value);
        });
    } else if (rounding != Rounding::None) {
        const std::size_t length = rounding == Rounding::Byte ? 32 : 16;
        const float top = rounding == Rounding::Byte ? 127 : 127 * 257;
        for (std::size_t first = 0; first < exact.size(); first += length) {
            const auto block = exact.subspan(first, std::min(length, exact.size() - first));
            const float step =
                std::abs(std::ranges::max(block, {}, [](float value) { return std::abs(value); })) *
                (1 / top);
            std::ranges::transform(block, &values[first], [&](float value) {
                return step == 0 ? 0 : std::nearbyint(value * (1 / step)) * step;
            });
        }
    }
    return values;
}

} // namespace

Outputs Float64Reference::operator()(const op::Embed& embed) const {
    const std::vector<float> row = model.readRow(model.weights[embed.table].id, token);
    return {{embed.out, Values(row.begin(), row.end())}};
}

Outputs Float64Reference::operator()(const op::RmsNorm& norm) const {
    const std::span<const float> x = tensor(norm.in);
    const std::vector<float> gain = model.readRow(model.weights[norm.gain].id);
    return {{norm.out, tabulate(x.size(), [&](std::uint32_t i) {
                 const std::span<const float> head = x.subspan(i - i % gain.size(), gain.size());
                 return x[i] / std::sqrt(dot(head, head) / static_cast<double>(head.size()) + norm.epsilon) *
                        gain[i % gain.size()];
             })}};
}

Outputs Float64Reference::operator()(const op::MatMul& product) const {
    const Weight& matrix = model.weights[product.matrix];
    const Rounding rounding = backend.productRounding(program.kind, rows, matrix.type);
    std::vector<float> x = roundedAll(rounding, tensor(product.in));
    double scale = 1;
    for (const Operation& operation : program.operations) {
        // That kernel rounds its input after the norm's gain, and leaves the norm's scale for the sums.
        const auto* norm = std::get_if<op::RmsNorm>(&operation);
        if (rounding == Rounding::TwoBytes && norm != nullptr && norm->out == product.in) {
            const std::span<const float> raw = tensor(norm->in);
            std::ranges::transform(raw, model.weights[norm->gain].decodeRow(0), x.begin(), std::multiplies());
            x = roundedAll(rounding, x);
            scale = 1 / std::sqrt(dot(raw, raw) / static_cast<double>(raw.size()) + norm->epsilon);
        }
    }
    const std::vector<float> bias =
        product.bias ? model.weights[*product.bias].decodeRow(0) : std::vector<float>(matrix.rows);
    return {{product.out, tabulate(matrix.rows, [&](std::uint32_t i) {
                 return scale * dot(x, roundedAll(rounding == Rounding::Half ? rounding : Rounding::None,
                                                  matrix.decodeRow(i))) +
                        bias[i];
             })}};
}

Outputs Float64Reference::operator()(const op::Rope& rope) const {
    const std::span<const float> x = tensor(rope.in);
    const std::uint32_t half = program.headShape.headDim / 2;
    return {{rope.out, tabulate(x.size(), [&](std::uint32_t i) {
                 const double angle = static_cast<float>(position) * program.rotary.frequencies[i % half];
                 const double partner = i / half % 2 == 0 ? -x[i + half] : x[i - half];
                 return (x[i] * std::cos(angle) + partner * std::sin(angle)) * program.rotary.magnitude;
             })}};
}

Outputs Float64Reference::operator()(const op::Attend& attend) const {
    const HeadShape& shape = program.headShape;
    const auto isMasked = [&](std::uint32_t key) {
        bool masked = attend.window != 0 && position - key >= attend.window;
        for (std::uint32_t at = attend.hidden.begin; at < attend.hidden.end; at += 3) {
            masked = masked || (Range{program.constants[at], program.constants[at + 1]}.contains(key) &&
                                position - key >= program.constants[at + 2]);
        }
        return masked && key != position;
    };
    Outputs outputs;
    for (std::uint32_t head = 0; head < shape.heads; ++head) {
        const std::uint32_t kvHead = head / (shape.heads / shape.kvHeads);
        const std::vector<float> query =
            roundedAll(attentionRounding,
                       tensor(attend.query).subspan(std::size_t{head} * shape.headDim, shape.headDim));
        const Values scores = tabulate(position + 1, [&](std::uint32_t key) {
            return isMasked(key)
                       ? -HUGE_VAL
                       : dot(query, roundedAll(attentionRounding, cached(attend.layer, false, kvHead, key))) /
                             std::sqrt(shape.headDim);
        });
        const double top = std::ranges::max(scores);
        const Values weights =
            tabulate(position + 1, [&](std::uint32_t key) { return std::exp(scores[key] - top); });
        const double total = std::reduce(weights.begin(), weights.end());
        Values mixed(shape.headDim);
        for (std::uint32_t key = 0; key <= position; ++key) {
            outputs[attend.scores].push_back(scores[key]);
            outputs[attend.pattern].push_back(weights[key] / total);
            const std::vector<float> value =
                roundedAll(attentionRounding, cached(attend.layer, true, kvHead, key));
            for (std::uint32_t i = 0; i < shape.headDim; ++i) {
                mixed[i] += weights[key] / total * value[i];
            }
        }
        outputs[attend.out].insert(outputs[attend.out].end(), mixed.begin(), mixed.end());
    }
    return outputs;
}

Outputs Float64Reference::operator()(const op::Add& add) const {
    const std::span<const float> left = tensor(add.left);
    const std::span<const float> right = tensor(add.right);
    return {{add.out, tabulate(left.size(), [&](std::uint32_t i) { return double{left[i]} + right[i]; })}};
}

Outputs Float64Reference::operator()(const op::SwiGlu& gated) const {
    const std::span<const float> gate = tensor(gated.gate);
    const std::span<const float> up = tensor(gated.up);
    return {{gated.out, tabulate(gate.size(), [&](std::uint32_t i) {
                 return gate[i] / (1 + std::exp(-double{gate[i]})) * up[i];
             })}};
}

Outputs Float64Reference::operator()(const op::Edit& edit) const {
    const std::span<const float> x = tensor(edit.in);
    return {{edit.out, tabulate(x.size(), [&](std::uint32_t i) -> double {
                 if (!edit.positions.contains(position) || !edit.columns.contains(i)) {
                     return x[i];
                 }
                 const float added =
                     edit.values
                         ? std::bit_cast<float>(program.constants[*edit.values + i - edit.columns.begin])
                         : 0;
                 return double{x[i]} * edit.factor + added;
             })}};
}

} // namespace lamella::test
