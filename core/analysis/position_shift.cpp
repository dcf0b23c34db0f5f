#include "analysis/position_shift.h"

#include <complex>

namespace lamella {

double shiftedScore(const ModelSpec& spec, const ExplainedSum& score, std::uint32_t queryShift,
                    std::uint32_t keyShift) {
    const std::vector<float> frequencies = rotaryFrequencies(spec);
    const std::size_t pairs = frequencies.size();
    double total = 0;
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        const auto turned = [&](const Operand& vector, double shift) {
            return std::complex<double>(vector.values[pair], vector.values[pair + pairs]) *
                   std::polar(1.0, shift * frequencies[pair]);
        };
        total += (turned(score.left, queryShift) * std::conj(turned(score.right, keyShift))).real();
    }
    return total / score.divisor;
}

} // namespace lamella
