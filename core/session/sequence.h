#pragma once

#include "base/token.h"
#include "program/probe.h"

#include <memory>
#include <span>
#include <vector>

namespace lamella {

struct Page;

/// The tokens that are in the KV cache, and the pages that hold them. A copy is a fork: it shares the pages,
/// and a page is copied only when a fork writes to it. It belongs to one Session and its thread, and must not
/// outlive it.
class Sequence {
public:
    const Tokens& tokens() const { return tokens_; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(tokens_.size()); }
    const std::vector<Probe>& edits() const { return edits_; }

    /// Keeps the first `length` tokens, and frees the pages past them.
    void rewind(std::uint32_t length);

    /// A fork that runs with `edits` in place of this one's. It keeps the positions that neither set touches.
    Sequence edited(std::vector<Probe> edits) const;

private:
    friend class PassRunner;
    Tokens tokens_;
    std::vector<std::shared_ptr<Page>> pages_;
    std::uint32_t pageTokens_ = 1;
    std::vector<Probe> edits_;
};

} // namespace lamella
