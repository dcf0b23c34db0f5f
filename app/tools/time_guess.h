#pragma once

#include <QString>

#include <cstdint>

namespace lamella {

struct OpenModel;

struct ModelWork {
    /// Tokens that are read many at a time.
    std::uint64_t readTokens = 0;
    /// Passes of one token, or of one small batch.
    std::uint64_t decodeSteps = 0;
};

/// From the model's size and typical rates for its kind of device, so good to within a few times. JobStrip
/// corrects it by the runs that it has seen.
double guessSeconds(const OpenModel& open, ModelWork work);

/// "under a second", "about 20 s", "about 3 min".
QString durationText(double seconds);

} // namespace lamella
