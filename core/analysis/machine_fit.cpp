#include "analysis/machine_fit.h"

#include "base/error.h"
#include "session/placement.h"

#include <algorithm>

namespace lamella {

MachineFit fitOnMachine(const ModelCard& card, const SessionOptions& options,
                        const std::vector<DeviceInfo>& devices) try {
    constexpr std::uint32_t roomyContext = 2048;
    const Placement placement = place(card.spec, card.weights, options, devices);
    MachineFit fit{.context = placement.context,
                   .isCramped = placement.context < std::min(card.spec.trainedContext, roomyContext)};
    for (const PlacedPart& part : placement.parts) {
        fit.gpuLayers += isRealGpu(part.device) ? part.layers.end - part.layers.begin : 0;
        fit.bytes += part.plan.totalBytes();
    }
    fit.kind = fit.gpuLayers == card.spec.layers ? MachineFit::Kind::Gpu
               : fit.gpuLayers > 0               ? MachineFit::Kind::Split
                                                 : MachineFit::Kind::Processor;
    return fit;
} catch (const Error& error) {
    return {.problem = error.what()};
}

} // namespace lamella
