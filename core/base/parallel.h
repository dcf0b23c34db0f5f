#pragma once

#include "base/arithmetic.h"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace lamella {

/// Calls `work(begin, end)` on parts of `[0, count)`, one for each core but none shorter than `shortest`.
template <class Work>
void inParallel(std::size_t count, std::size_t shortest, const Work& work) {
    const std::size_t length =
        std::max(shortest, ceilDiv(count, std::max(1U, std::thread::hardware_concurrency())));
    std::vector<std::future<void>> others;
    for (std::size_t begin = length; begin < count; begin += length) {
        others.push_back(
            std::async(std::launch::async, std::cref(work), begin, std::min(begin + length, count)));
    }
    work(0, std::min(length, count));
    for (std::future<void>& other : others) {
        other.get();
    }
}

} // namespace lamella
