#include "analysis/duration.h"

#include "base/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace lamella {

std::string formatDuration(double seconds) {
    if (seconds < 1) {
        return Core::tr("under a second");
    }
    if (seconds < 90) {
        return Core::tr("about {} s", seconds < 20 ? std::lround(seconds) : 5 * std::lround(seconds / 5));
    }
    return seconds < 5400 ? Core::tr("about {} min", std::lround(seconds / 60))
                          : Core::tr("about {:.1f} h", seconds / 3600);
}

} // namespace lamella
