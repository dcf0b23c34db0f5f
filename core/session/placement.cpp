#include "session/placement.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/units.h"
#include "base/wording.h"

#include <algorithm>

namespace lamella {
namespace {

constexpr std::uint32_t contextStep = 256;

/// The largest number up to `most` that passes, or 0. All below one that passes must pass.
template <class Test>
std::uint32_t largestPassing(std::uint32_t most, const Test& passes) {
    std::uint32_t known = most == 0 || passes(most) ? most : 0;
    for (std::uint32_t failing = most; known + 1 < failing;) {
        const std::uint32_t middle = known + (failing - known) / 2;
        (passes(middle) ? known : failing) = middle;
    }
    return known;
}

const DeviceInfo& deviceNamed(const std::string& id, const std::vector<DeviceInfo>& devices) {
    const auto found = std::ranges::find_if(devices, [&](const DeviceInfo& device) {
        const bool isProcessor = device.kind == DeviceKind::Processor;
        return id == device.id || (namesProcessor(id) && isProcessor) || (id == "vulkan" && !isProcessor) ||
               (id == "auto" && device.kind != DeviceKind::Software);
    });
    if (found == devices.end()) {
        throw Error(Core::tr("There is no device \"{}\".", id), Core::tr("Choose another device."));
    }
    return *found;
}

/// What is asked of one memory, and what it has.
struct Shortfall {
    std::string memory;
    std::uint64_t usable = 0;
    std::uint64_t weights = 0;
    std::uint64_t cache = 0;
    std::uint64_t workspace = 0;

    void add(const MemoryPlan& plan) {
        weights += plan.weightBytes;
        cache += plan.cacheBytes();
        workspace += plan.workspaceBytes();
    }
    bool isReal() const { return weights + cache + workspace > usable; }
};

/// A model with a given number of its layers on the GPU.
class Split {
public:
    Split(const ModelSpec& spec, const std::vector<Weight>& weights, const SessionOptions& options,
          const DeviceInfo& processor, const DeviceInfo& gpu, std::uint32_t gpuLayers)
        : options_(options), processor_(processor), gpu_(gpu) {
        const auto add = [&](const DeviceInfo& device, Range layers) {
            if (layers.begin < layers.end) {
                parts_.push_back({device, layers});
                planners_.emplace_back(spec, weights, traitsOf(device.kind), layers);
            }
        };
        add(processor, {0, spec.layers - gpuLayers});
        add(gpu, {spec.layers - gpuLayers, spec.layers});
    }

    Placement at(std::uint32_t context) const {
        Placement placement{context, parts_};
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            placement.parts[part].plan =
                planners_[part].plan(Workload::full(context, 1, options_.cacheType()));
        }
        return placement;
    }

    /// The GPU's, and the system's. Only a discrete GPU has memory of its own.
    std::array<Shortfall, 2> demandsAt(std::uint32_t context) const {
        std::array demands{
            Shortfall{gpu_.name, std::min(usableBytes(gpu_), options_.gpuBytes.value_or(UINT64_MAX))},
            Shortfall{Core::tr("This computer's memory"), usableBytes(processor_)}};
        for (const PlacedPart& part : at(context).parts) {
            if (part.device.kind != DeviceKind::Processor) {
                demands[0].add(part.plan);
            }
            if (part.device.kind != DeviceKind::Discrete) {
                demands[1].add(part.plan);
            }
        }
        return demands;
    }

    bool fits(std::uint32_t context) const {
        return std::ranges::none_of(demandsAt(context), &Shortfall::isReal);
    }

    std::uint32_t longestContext(std::uint32_t most) const {
        const auto tokens = [&](std::uint32_t steps) { return std::min(most, steps * contextStep); };
        return tokens(largestPassing(ceilDiv(most, contextStep),
                                     [&](std::uint32_t steps) { return fits(tokens(steps)); }));
    }

    [[noreturn]] void refuse(std::uint32_t context) const {
        const std::array demands = demandsAt(context);
        const Shortfall& lack = demands[0].isReal() ? demands[0] : demands[1];
        const std::uint32_t longest = longestContext(context);
        throw Error(
            Core::tr("{} {} has {} to spare, but the weights take {}, a cache of {} "
                     "tokens {}, and the workspace {}.",
                     longest == 0 ? Core::tr("The weights do not fit.") : Core::tr("The cache does not fit."),
                     lack.memory, formatBytes(lack.usable), formatBytes(lack.weights), formatCount(context),
                     formatBytes(lack.cache), formatBytes(lack.workspace)),
            longest != 0          ? Core::tr("A context of {} fits (--context).", formatCount(longest))
            : demands[0].isReal() ? Core::tr("Put fewer layers on the GPU (--gpu-layers).")
                                  : Core::tr("Choose a smaller model, or a quantised file of this one."));
    }

private:
    const SessionOptions& options_;
    const DeviceInfo& processor_;
    const DeviceInfo& gpu_;
    std::vector<PlacedPart> parts_;
    std::vector<ModelPlanner> planners_;
};

} // namespace

std::uint64_t usableBytes(const DeviceInfo& device) {
    const std::uint64_t free = device.memoryBytes - std::min(device.takenBytes, device.memoryBytes);
    return free - std::min(free / 8, device.kind == DeviceKind::Discrete ? gibibyte / 2 : 4 * gibibyte);
}

Placement place(const ModelSpec& spec, const std::vector<Weight>& weights, const SessionOptions& options,
                const std::vector<DeviceInfo>& devices) {
    const std::uint32_t wanted =
        options.context != 0 ? options.context : std::min(spec.trainedContext, maxContext);
    if (wanted == 0 || wanted > maxContext) {
        throw Error(Core::tr("The context must be from 1 to {} tokens.", formatCount(maxContext)));
    }
    const DeviceInfo& chosen = deviceNamed(options.device, devices);
    const DeviceInfo processor = deviceNamed("cpu", devices);
    const auto splitWith = [&](std::uint32_t gpuLayers) {
        return Split(spec, weights, options, processor, chosen, gpuLayers);
    };

    const std::uint32_t needed = options.context != 0 ? wanted : std::min(wanted, options.leastContext);
    const auto fitsGpu = [&](std::uint32_t gpuLayers) {
        return !splitWith(gpuLayers).demandsAt(needed)[0].isReal();
    };
    const Split split = splitWith(chosen.kind == DeviceKind::Processor ? 0
                                  : options.gpuLayers ? std::min(*options.gpuLayers, spec.layers)
                                                      : largestPassing(spec.layers, fitsGpu));
    const std::uint32_t context = split.longestContext(wanted);
    if (context == 0 || context < options.context) {
        split.refuse(options.context != 0 ? wanted : std::min(wanted, contextStep));
    }
    return split.at(context);
}

} // namespace lamella
