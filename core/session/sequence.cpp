#include "session/sequence.h"

#include "base/arithmetic.h"

#include <algorithm>

namespace lamella {

void Sequence::rewind(std::uint32_t length) {
    tokens_.resize(std::min(length, size()));
    pages_.resize(ceilDiv(size(), pageTokens_));
}

Sequence Sequence::edited(std::vector<Probe> edits) const {
    Sequence fork = *this;
    fork.edits_ = std::move(edits);
    // The edits that both lists start with are already in the cache.
    const auto differing = std::ranges::mismatch(edits_, fork.edits_);
    const auto forget = [&](const Probe& edit) { fork.rewind(edit.positions.begin); };
    std::for_each(differing.in1, edits_.end(), forget);
    std::for_each(differing.in2, fork.edits_.end(), forget);
    return fork;
}

} // namespace lamella
