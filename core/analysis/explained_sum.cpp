#include "explained_sum.h"

#include "statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamella {
namespace {

/// Four figures of the largest line, and three places wherever they fit.
int decimalsFor(double largest) {
    if (!std::isfinite(largest) || largest == 0) {
        return 3;
    }
    const auto exponent = static_cast<int>(std::floor(std::log10(largest)));
    return exponent < 0 ? 3 - exponent : std::clamp(5 - exponent, 0, 3);
}

} // namespace

SumFactor Operand::at(std::uint32_t index) const {
    SumFactor factor = origin(index);
    factor.value = values[index];
    return factor;
}

double ExplainedSum::rounding() const {
    return total - bias - sumWithout({});
}

double ExplainedSum::sumWithout(std::span<const std::uint32_t> listed) const {
    std::vector<float> others = terms;
    for (const std::uint32_t index : listed) {
        others[index] = 0;
    }
    return std::accumulate(others.begin(), others.end(), 0.0);
}

ExplainedSum withTerms(ExplainedSum sum) {
    sum.terms.resize(sum.left.values.size());
    for (std::size_t index = 0; index < sum.terms.size(); ++index) {
        const double right = sum.right.values.empty() ? 1 : sum.right.values[index];
        sum.terms[index] = static_cast<float>(sum.left.values[index] * right / sum.divisor);
    }
    return sum;
}

Ledger ledgerOf(const ExplainedSum& sum, std::size_t count, std::optional<std::uint32_t> included) {
    const std::vector<std::uint32_t> listed = strongestWith(sum.terms, count, included);
    const double others = sum.sumWithout(listed);
    Ledger ledger{.decimals = decimalsFor(
                      std::max({std::abs(double{sum.total}), std::abs(double{sum.terms[listed.front()]}),
                                std::abs(others), std::abs(sum.bias)})),
                  .otherCount = sum.terms.size() - listed.size()};
    // Adding zero turns minus zero into zero.
    const auto rounded = [unit = std::pow(10.0, ledger.decimals)](double value) {
        return std::round(value * unit) / unit + 0.0;
    };
    ledger.others = rounded(others);
    ledger.bias = rounded(sum.bias);
    ledger.total = rounded(sum.total);
    double left = ledger.total - ledger.others - ledger.bias;
    for (const std::uint32_t index : listed) {
        ledger.lines.push_back({index, rounded(sum.terms[index])});
        left -= ledger.lines.back().value;
    }
    ledger.rounding = rounded(left);
    return ledger;
}

} // namespace lamella
