#include "program/weight.h"

#include <stdexcept>

namespace lamella {

std::uint32_t Weight::storedIndex(std::uint32_t output) const {
    if (pairedHeadDim == 0) {
        return output;
    }
    const std::uint32_t dimension = output % pairedHeadDim;
    return output - dimension + pairedIndex(dimension, pairedHeadDim);
}

std::span<const std::byte> Weight::storedRow(std::uint32_t row) const {
    if (row >= rows) {
        throw std::out_of_range("the weight has no such row");
    }
    return stored.subspan((isVector ? 0 : storedIndex(row)) * rowBytes(), rowBytes());
}

std::vector<float> Weight::decodeRow(std::uint32_t row) const {
    std::vector<float> values(columns);
    decode(type, storedRow(row), values);
    if (isVector && pairedHeadDim != 0) {
        const std::vector<float> paired = values;
        for (std::uint32_t output = 0; output < columns; ++output) {
            values[output] = paired[storedIndex(output)];
        }
    }
    return values;
}

} // namespace lamella
