#include "backend/cpu/cpu_backend.h"
#include "backend/cpu/processor.h"
#include "backend/vulkan/tuning.h"
#include "backend/vulkan/vulkan_backend.h"
#include "base/wording.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace lamella {
namespace {

BackendOptions withChosenKernels(BackendOptions options) {
    const char* chosen = std::getenv("LAMELLA_KERNELS");
    std::istringstream words(chosen == nullptr ? "" : chosen);
    for (std::string word; words >> word;) {
        const auto* const variant = std::ranges::find_if(
            kernelVariantNames, [&](std::string_view name) { return word == fmt::format("no-{}", name); });
        if (variant != kernelVariantNames.end()) {
            options.without.push_back(static_cast<KernelVariant>(variant - kernelVariantNames.begin()));
        } else if (word == "discrete" || word == "integrated") {
            options.tunedFor = word == "discrete" ? DeviceKind::Discrete : DeviceKind::Integrated;
        } else {
            throw Error(
                Core::tr("LAMELLA_KERNELS has the unknown word \"{}\".", word),
                Core::tr("Separate these with spaces: no-integer-dots, no-matrix-cores, no-matrix-cores-2, "
                         "discrete, integrated."));
        }
    }
    return options;
}

} // namespace

DeviceTraits traitsOf(DeviceKind kind) {
    if (kind == DeviceKind::Processor) {
        return {.largestAllocation = UINT64_MAX,
                .parallelGroups = 64,
                .attentionSpan = 16384,
                .isProcessor = true};
    }
    return vulkan::tuningFor(kind, {}).traits;
}

DeviceInfo processorDevice() {
    return cpu::describe(cpu::kernelsFor("cpu"), "cpu");
}

std::vector<std::string> processorVariants() {
    std::vector<std::string> ids;
    for (const cpu::Kernels& kernels : cpu::usableKernels()) {
        ids.push_back(cpu::idOf(kernels));
    }
    return ids;
}

std::vector<DeviceInfo> listDevices() {
    std::vector<DeviceInfo> devices;
    const BackendOptions options = withChosenKernels({});
    try {
        devices = vulkan::listDevices(options);
    } catch (const Error&) {
        // Asking for `vulkan` gives the reason.
    }
    devices.insert(std::ranges::find(devices, DeviceKind::Software, &DeviceInfo::kind), processorDevice());
    return devices;
}

std::unique_ptr<Backend> openBackend(const BackendOptions& options) {
    if (namesProcessor(options.device)) {
        return cpu::openBackend(options);
    }
    const BackendOptions chosen = withChosenKernels(options);
    if (options.device != "auto") {
        return vulkan::openBackend(chosen);
    }
    try {
        return vulkan::openBackend(chosen);
    } catch (const Error&) {
        return cpu::openBackend({.device = "cpu", .threads = options.threads, .exact = options.exact});
    }
}

std::unique_ptr<Gauge> openGauge(const std::string& device, std::uint32_t threads) {
    return namesProcessor(device) ? cpu::openGauge({device, threads}) : vulkan::openGauge({device, threads});
}

} // namespace lamella
