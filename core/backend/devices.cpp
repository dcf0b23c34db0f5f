#include "backend/cpu/cpu_backend.h"
#include "backend/cpu/processor.h"
#include "backend/vulkan/tuning.h"
#include "backend/vulkan/vulkan_backend.h"

#include <algorithm>

namespace lamella {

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
    try {
        devices = vulkan::listDevices();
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
    if (options.device != "auto") {
        return vulkan::openBackend(options);
    }
    try {
        return vulkan::openBackend(options);
    } catch (const Error&) {
        return cpu::openBackend({.device = "cpu", .threads = options.threads, .exact = options.exact});
    }
}

} // namespace lamella
