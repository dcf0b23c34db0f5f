#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lamella {

/// Vulkan kernels that use what only some GPUs have. Each has a plain kernel to stand in for it.
enum class KernelVariant : std::uint8_t { IntegerDots, MatrixCores, MatrixCores2 };

inline constexpr std::array<std::string_view, 3> kernelVariantNames{"integer-dots", "matrix-cores",
                                                                    "matrix-cores-2"};

inline std::string_view nameOf(KernelVariant variant) {
    return kernelVariantNames.at(static_cast<std::size_t>(variant));
}

struct LeftOutVariant {
    KernelVariant variant;
    /// The tools that would build it.
    std::string_view needs;
};

std::vector<LeftOutVariant> variantsLeftOutOfBuild();

} // namespace lamella
