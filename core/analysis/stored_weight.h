#pragma once

#include "program/weight.h"

#include <vector>

namespace lamella {

/// One weight as its file has it. If `type` is quantised, `value` is `scale * integer + offset`.
struct StoredWeight {
    DType type = DType::F32;
    float value = 0;
    int integer = 0;
    float scale = 0;
    float offset = 0;
};

StoredWeight storedWeightOf(const Weight& weight, std::uint32_t row, std::uint32_t column);

/// Decodes one block of each row of a matrix.
std::vector<float> columnOfWeights(const Weight& weight, std::uint32_t column);

} // namespace lamella
