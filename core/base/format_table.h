#pragma once

#include "base/dtype.h"

#include <bit>

// `formatOf` as constants, for code that is compiled once for each format.
namespace lamella {

inline constexpr std::array<Format, dtypeCount> formatTable{{
    {"f32", 1, 4},
    {"f16", 1, 2},
    {"bf16", 1, 2},
    {"q8_0", 32, 34, 8, 128},
    {"q4_0", 32, 18, 4, 8},
    {"q4_1", 32, 20, 4, 0, true},
    {"q5_0", 32, 22, 5, 16},
    {"q5_1", 32, 24, 5, 0, true},
    {"q2_k", 256, 84, 2, 0, true, 16, 4},
    {"q3_k", 256, 110, 3, 4, false, 16, 8},
    {"q4_k", 256, 144, 4, 0, true, 32, 8},
    {"q5_k", 256, 176, 5, 0, true, 32, 8},
    {"q6_k", 256, 210, 6, 32, false, 16, 8},
    {"iq4_nl", 32, 18, 4},
    {"iq4_xs", 256, 136, 4, {}, false, 32, 8},
}};

template <DType Type>
inline constexpr Format formatConstant = formatTable[static_cast<std::size_t>(Type)];

/// Calls `action.operator()<type>()`.
template <DType Candidate = DType::Q8_0, class Action>
decltype(auto) withQuantisedType(DType type, const Action& action) {
    constexpr auto next = static_cast<std::size_t>(Candidate) + 1;
    if constexpr (next < dtypeCount) {
        if (type != Candidate) {
            return withQuantisedType<static_cast<DType>(next)>(type, action);
        }
    }
    return action.template operator()<Candidate>();
}

/// The levels of the formats that have no `zeroCode`.
inline constexpr std::array<std::int8_t, 16> levelTable{-127, -104, -83, -65, -49, -35, -22, -10,
                                                        1,    13,   25,  38,  53,  69,  89,  113};

/// A repacked code is cut into two fields, each a power of two wide. This is the width of the first.
constexpr std::uint32_t lowBitsOf(const Format& format) {
    return std::bit_floor(format.codeBits);
}

} // namespace lamella
