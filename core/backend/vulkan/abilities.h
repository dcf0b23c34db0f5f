#pragma once

#include "backend/kernel_variant.h"

#include <optional>

namespace lamella::vulkan {

/// What a device's matrix cores multiply at once: half-precision operands into float32 sums.
struct MatrixCores {
    std::uint32_t rows;
    std::uint32_t outputs;
    std::uint32_t depth;
    /// The subgroup width to run them at.
    std::uint32_t lanes;
    /// Whether they can also reduce a matrix's rows, and turn sums into an operand.
    bool secondVersion = false;
};

/// What a device's kernels may use, beyond what every device has.
struct Abilities {
    bool integerDots = false;
    std::optional<MatrixCores> matrixCores;
    std::uint32_t sharedBytes = 32768;

    std::vector<KernelVariant> variants() const;
};

} // namespace lamella::vulkan
