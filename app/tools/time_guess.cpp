#include "tools/time_guess.h"

#include "analysis/duration.h"
#include "engine/replies.h"

namespace lamella {
namespace {

struct TypicalRates {
    double productsPerSecond = 0;
    double bytesPerSecond = 0;
};

TypicalRates typicalRates(DeviceKind kind) {
    switch (kind) {
    case DeviceKind::Discrete:
        return {5e12, 3e11};
    case DeviceKind::Integrated:
        return {5e11, 5e10};
    case DeviceKind::Processor:
        return {1e11, 2e10};
    case DeviceKind::Software:
        break;
    }
    return {3e9, 7e8};
}

} // namespace

double guessSeconds(const OpenModel& open, ModelWork work) {
    double values = 0;
    double bytes = 0;
    for (const Weight& weight : open.model->weights) {
        values += static_cast<double>(weight.rows) * weight.columns;
        bytes += static_cast<double>(weight.bytes());
    }
    const TypicalRates rates = typicalRates(open.device.kind);
    return work.readTokens * values / rates.productsPerSecond +
           work.decodeSteps * bytes / rates.bytesPerSecond;
}

QString durationText(double seconds) {
    return QString::fromStdString(formatDuration(seconds));
}

} // namespace lamella
