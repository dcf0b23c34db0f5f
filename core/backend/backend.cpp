#include "backend/backend.h"

#include <algorithm>

namespace lamella {

void PassInput::checkAgainst(const PassLimits& limits) const {
    if (rows.empty() || rows.size() > limits.rows || sequences.size() > limits.sequences) {
        throw std::invalid_argument("a pass outside its layout's limits");
    }
}

void Backend::copyResults(std::uint64_t offset, std::span<float> into) {
    while (!into.empty()) {
        const std::span<const float> piece = results(offset);
        const std::size_t count = std::min(piece.size(), into.size());
        std::ranges::copy(piece.first(count), into.begin());
        into = into.subspan(count);
        offset += count * sizeof(float);
    }
}

} // namespace lamella
