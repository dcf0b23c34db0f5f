#pragma once

#include <string>

namespace lamella {

/// An estimate, rounded: "under a second", "about 20 s", "about 3 min".
std::string formatDuration(double seconds);

} // namespace lamella
