#pragma once

#include "base/error.h"

#include <cstdint>
#include <functional>
#include <stop_token>

namespace lamella {

/// How long work tells its caller where it is, and learns that it should stop.
struct Progress {
    std::function<void(std::uint64_t done, std::uint64_t total)> onAdvance;
    std::stop_token stop;

    void throwIfCancelled() const {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }

    void report(std::uint64_t done, std::uint64_t total) const {
        if (onAdvance) {
            onAdvance(done, total);
        }
    }
};

} // namespace lamella
