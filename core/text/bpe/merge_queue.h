#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <vector>

namespace lamella {

/// The merges that wait in one word. The lowest rank comes out first, and the leftmost among equals.
/// A long word's later ranks wait in lists that are mostly in order already, which keeps its time linear.
class MergeQueue {
public:
    struct Entry {
        std::uint32_t rank;
        std::uint32_t place;
    };

    /// The queue must be empty.
    void begin(std::size_t symbols) {
        constexpr std::size_t longWord = 1024;
        currentRank_ = symbols < longWord ? std::numeric_limits<std::uint32_t>::max() : 0;
    }

    void push(Entry entry) {
        const std::uint64_t key = std::uint64_t{entry.rank} << 32U | entry.place;
        if (entry.rank > currentRank_) {
            later_[entry.rank].push_back(key);
        } else {
            heap_.push_back(key);
            std::push_heap(heap_.begin(), heap_.end(), std::greater{});
        }
    }

    bool empty() const { return heap_.empty() && current_.empty() && later_.empty(); }

    Entry pop() {
        if (heap_.empty() && current_.empty()) {
            takeNextRank();
        }
        const bool fromHeap = !heap_.empty() && (current_.empty() || heap_.front() < current_.back());
        if (fromHeap) {
            std::pop_heap(heap_.begin(), heap_.end(), std::greater{});
        }
        std::vector<std::uint64_t>& source = fromHeap ? heap_ : current_;
        const std::uint64_t key = source.back();
        source.pop_back();
        return {static_cast<std::uint32_t>(key >> 32U), static_cast<std::uint32_t>(key)};
    }

private:
    void takeNextRank() {
        currentRank_ = later_.begin()->first;
        current_ = std::move(later_.begin()->second);
        later_.erase(later_.begin());
        if (!std::ranges::is_sorted(current_)) {
            std::ranges::sort(current_);
        }
        std::ranges::reverse(current_);
    }

    std::uint32_t currentRank_ = 0;
    /// Whatever arrives with the current rank or a lower one.
    std::vector<std::uint64_t> heap_;
    /// What waited for the current rank, the leftmost last.
    std::vector<std::uint64_t> current_;
    std::map<std::uint32_t, std::vector<std::uint64_t>> later_;
};

} // namespace lamella
