#pragma once

#include <cstdint>
#include <vector>

namespace lamella {

using TokenId = std::uint32_t;
using Tokens = std::vector<TokenId>;

} // namespace lamella
