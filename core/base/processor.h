#pragma once

#include <cstdint>
#include <string>

// What the system says of the processor. platform.cpp asks it.
namespace lamella {

struct ProcessorFeatures {
    /// Sums of four byte products: AVX-VNNI or NEON's, and AVX-512 VNNI.
    bool byteDot = false;
    bool wideByteDot = false;
    bool bfloatDot = false;
};

ProcessorFeatures processorFeatures();
std::string processorName();

/// The physical cores that this process may run on, or its container's quota if that is less. A core's second
/// thread adds nothing to a matrix product.
std::uint32_t usableCores();

} // namespace lamella
