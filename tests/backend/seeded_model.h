#pragma once

#include "session/model.h"

#include <cmath>

namespace lamella::test {

/// Random gains, and weights large enough that attention is peaked. It has no tokenizer.
std::shared_ptr<Model> seededModel(const ModelSpec& spec, DType type);
/// The matrices take the types in turn.
std::shared_ptr<Model> seededModel(const ModelSpec& spec, std::span<const DType> types);

Tokens seededTokens(std::size_t count, std::uint32_t vocab, std::uint32_t seed = 2);

/// The nearest value that `type` can hold.
float roundedTo(DType type, float value);

/// The norm of the difference over the norm of `expected`. Equal infinities agree; any NaN gives infinity.
template <class Expected>
double relativeError(std::span<const float> actual, const Expected& expected) {
    if (actual.size() != expected.size()) {
        return INFINITY;
    }
    double difference = 0;
    double norm = 0;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        const double wanted = expected[index];
        difference += actual[index] == wanted ? 0 : std::pow(actual[index] - wanted, 2);
        norm += std::isinf(wanted) ? 0 : wanted * wanted;
    }
    return std::isnan(difference) ? INFINITY : difference == 0 ? 0 : std::sqrt(difference / norm);
}

} // namespace lamella::test

#define LAMELLA_VERIFY_CLOSE(actual, expected, tolerance, what)                                              \
    do {                                                                                                     \
        const double error = lamella::test::relativeError(actual, expected);                                 \
        QVERIFY2(error <= (tolerance), fmt::format("{} is off by {:.3g}", what, error).c_str());             \
    } while (false)
