#include "backend/vulkan/gpu.h"

#include "backend/vulkan/features.h"
#include "backend/vulkan/vulkan_backend.h"
#include "base/platform.h"
#include "base/wording.h"

#include <algorithm>

namespace lamella::vulkan {
namespace {

constexpr const char* installDriver = Core::trLater(
    "Use the processor (--device cpu), or install your GPU's Vulkan driver. For AMD and Intel on Debian and "
    "Ubuntu: `sudo apt install libvulkan1 mesa-vulkan-drivers`.");

vk::raii::Instance createInstance(const vk::raii::Context& context) {
    const vk::ApplicationInfo application{.pApplicationName = "Lamella", .apiVersion = VK_API_VERSION_1_3};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    // MoltenVK is listed only on request.
    const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (lists(context.enumerateInstanceExtensionProperties(), portability)) {
        info.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
        info.setPEnabledExtensionNames(portability);
    }
    return {context, info};
}

struct Heap {
    std::uint64_t size = 0;
    /// How much this process could hold, and how much it does.
    std::optional<std::uint64_t> budget;
    std::optional<std::uint64_t> used;
};

/// The largest that is local to the device.
Heap mainHeapOf(const vk::raii::PhysicalDevice& physical) {
    using Budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT;
    const vk::PhysicalDeviceMemoryProperties memory = physical.getMemoryProperties();
    const bool reports =
        physical.getProperties().apiVersion >= VK_API_VERSION_1_1 &&
        physical.getProperties().deviceType != vk::PhysicalDeviceType::eCpu &&
        lists(physical.enumerateDeviceExtensionProperties(), VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    Heap main;
    for (std::uint32_t index = 0; index < memory.memoryHeapCount; ++index) {
        const vk::MemoryHeap& heap = memory.memoryHeaps[index];
        if ((heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal) && heap.size > main.size) {
            main = {heap.size};
            if (reports) {
                const Budget budget =
                    physical.getMemoryProperties2<vk::PhysicalDeviceMemoryProperties2, Budget>()
                        .get<Budget>();
                main = {heap.size, budget.heapBudget[index], budget.heapUsage[index]};
            }
        }
    }
    return main;
}

DeviceInfo describe(const vk::raii::PhysicalDevice& physical, std::size_t index) {
    const vk::PhysicalDeviceProperties properties = physical.getProperties();
    DeviceInfo info{.id = fmt::format("vulkan:{}", index),
                    .name = properties.deviceName.data(),
                    .kind = properties.deviceType == vk::PhysicalDeviceType::eDiscreteGpu
                                ? DeviceKind::Discrete
                            : properties.deviceType == vk::PhysicalDeviceType::eCpu ? DeviceKind::Software
                                                                                    : DeviceKind::Integrated};
    const Heap heap = mainHeapOf(physical);
    // Older lavapipe reports 2 GiB, but allocates ordinary memory.
    info.memoryBytes = info.kind == DeviceKind::Software ? installedMemoryBytes() : heap.size;
    // A shared heap's budget falls with the file cache, which gives way when memory is asked for.
    if (info.kind == DeviceKind::Discrete) {
        info.takenBytes = heap.size - std::min(heap.size, heap.budget.value_or(heap.size));
    }
    return info;
}

/// The best first.
std::vector<Adapter> usableAdapters(const Driver& driver) {
    std::vector<Adapter> adapters;
    std::string refusals;
    vk::raii::PhysicalDevices physicals(driver.instance);
    for (std::size_t index = 0; index < physicals.size(); ++index) {
        DeviceInfo info = describe(physicals[index], index);
        const auto families = physicals[index].getQueueFamilyProperties();
        const auto family = std::ranges::find_if(families, [](const auto& entry) {
            return static_cast<bool>(entry.queueFlags & vk::QueueFlagBits::eCompute);
        });
        const std::string_view missing =
            family == families.end() ? "a compute queue" : missingFeature(physicals[index]);
        if (missing.empty()) {
            info.hasClock = family->timestampValidBits > 0;
            adapters.push_back({std::move(physicals[index]), std::move(info),
                                static_cast<std::uint32_t>(family - families.begin())});
        } else {
            refusals += Core::tr(" {} lacks {}.", info.name, missing);
        }
    }
    if (adapters.empty()) {
        throw Error(Core::tr("No usable Vulkan device was found.") + refusals,
                    Core::translated(installDriver));
    }
    std::ranges::stable_sort(adapters, [](const Adapter& a, const Adapter& b) {
        return std::tie(a.info.kind, b.info.memoryBytes) < std::tie(b.info.kind, a.info.memoryBytes);
    });
    return adapters;
}

Adapter chooseAdapter(const Driver& driver, const std::string& wanted) {
    std::string known;
    for (Adapter& adapter : usableAdapters(driver)) {
        if (wanted == "vulkan" || wanted == adapter.info.id ||
            (wanted == "auto" && adapter.info.kind != DeviceKind::Software)) {
            return std::move(adapter);
        }
        known += fmt::format(", {} ({})", adapter.info.id, adapter.info.name);
    }
    throw Error(Core::tr("There is no device \"{}\".", wanted), Core::tr("Choose from auto, cpu{}.", known));
}

std::unique_ptr<Driver> openDriver(std::uint32_t threads) {
    if (threads != 0) {
        setEnvironmentVariable("LP_NUM_THREADS", std::to_string(threads));
    }
    return std::make_unique<Driver>();
}

} // namespace

Driver::Driver() try : instance(createInstance(context)) {
    // With a driver installed but no device behind it, this is the call that fails.
    const vk::raii::PhysicalDevices physicals(instance);
} catch (const std::runtime_error&) {
    throw Error(Core::tr("No Vulkan driver was found."), Core::translated(installDriver));
}

Gpu::Gpu(const BackendOptions& options)
    : driver(openDriver(options.threads)), adapter(chooseAdapter(*driver, options.device)),
      abilities(abilitiesOf(adapter.physical, options)),
      device(createDevice(adapter.physical, adapter.queueFamily, abilities)),
      queue(device, adapter.queueFamily, 0),
      largestAllocation(
          adapter.physical
              .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceMaintenance3Properties>()
              .get<vk::PhysicalDeviceMaintenance3Properties>()
              .maxMemoryAllocationSize) {
    adapter.info.kernelVariants = abilities.variants();
}

std::optional<std::uint64_t> Gpu::reportedBytes() const {
    return mainHeapOf(adapter.physical).used;
}

std::vector<DeviceInfo> listDevices(const BackendOptions& options) {
    return explained([&] {
        const Driver driver;
        std::vector<DeviceInfo> devices;
        for (const Adapter& adapter : usableAdapters(driver)) {
            devices.push_back(adapter.info);
            devices.back().kernelVariants = abilitiesOf(adapter.physical, options).variants();
        }
        return devices;
    });
}

} // namespace lamella::vulkan
