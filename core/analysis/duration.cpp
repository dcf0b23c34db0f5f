#include "analysis/duration.h"

#include <fmt/format.h>

#include <cmath>

namespace lamella {

std::string formatDuration(double seconds) {
    if (seconds < 1) {
        return "under a second";
    }
    if (seconds < 90) {
        return fmt::format("about {} s", seconds < 20 ? std::lround(seconds) : 5 * std::lround(seconds / 5));
    }
    return seconds < 5400 ? fmt::format("about {} min", std::lround(seconds / 60))
                          : fmt::format("about {:.1f} h", seconds / 3600);
}

} // namespace lamella
