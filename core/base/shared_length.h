#pragma once

#include "base/token.h"

#include <algorithm>
#include <span>

namespace lamella {

/// How many tokens both start with.
inline std::size_t sharedLength(std::span<const TokenId> first, std::span<const TokenId> second) {
    return std::ranges::mismatch(first, second).in1 - first.begin();
}

} // namespace lamella
