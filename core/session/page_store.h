#pragma once

#include "session/stage.h"

#include <deque>

namespace lamella {

/// Hands out the cache's pages, each with a part on every stage, and counts those that exist.
class PageStore {
public:
    explicit PageStore(const std::deque<Stage>& stages) : stages_(stages) {}

    std::uint64_t count() const { return count_; }

    std::shared_ptr<Page> newPage();
    std::shared_ptr<Page> copyOf(const Page& page);
    static const std::shared_ptr<Page>& partOf(const Page& page, std::size_t stage);

    /// Until the result is destroyed, a freed page waits to be used again, which is quicker than allocating.
    std::shared_ptr<void> keepFreed();

private:
    void dropFreed();

    const std::deque<Stage>& stages_;
    std::uint64_t count_ = 0;
    std::uint32_t keepers_ = 0;
    std::vector<std::unique_ptr<Page>> freed_;
};

} // namespace lamella
