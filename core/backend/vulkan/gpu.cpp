#include "backend/vulkan/gpu.h"

#include "backend/vulkan/vulkan_backend.h"
#include "base/platform.h"

#include <algorithm>

namespace lamella::vulkan {
namespace {

constexpr const char* installDriver =
    "Use the processor (--device cpu), or install your GPU's Vulkan driver. For AMD and Intel on Debian and "
    "Ubuntu: `sudo apt install libvulkan1 mesa-vulkan-drivers`.";
constexpr const char* portabilitySubset = "VK_KHR_portability_subset";

bool lists(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions,
                               [&](const auto& entry) { return name == entry.extensionName.data(); });
}

vk::raii::Instance createInstance(const vk::raii::Context& context) {
    const vk::ApplicationInfo application{.pApplicationName = "Lamella", .apiVersion = VK_API_VERSION_1_2};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    // MoltenVK is listed only on request.
    const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (lists(context.enumerateInstanceExtensionProperties(), portability)) {
        info.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
        info.setPEnabledExtensionNames(portability);
    }
    return {context, info};
}

/// What the shaders need and the device lacks, or nothing.
std::string_view missingFeature(const vk::raii::PhysicalDevice& physical) {
    if (physical.getProperties().apiVersion < VK_API_VERSION_1_2) {
        return "Vulkan 1.2";
    }
    const auto features =
        physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                              vk::PhysicalDeviceVulkan12Features>();
    const auto properties =
        physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>();
    const auto& subgroup = properties.get<vk::PhysicalDeviceSubgroupProperties>();
    const vk::PhysicalDeviceLimits& limits =
        properties.get<vk::PhysicalDeviceProperties2>().properties.limits;
    const std::initializer_list<std::pair<std::string_view, bool>> needs{
        {"64-bit integers", features.get<vk::PhysicalDeviceFeatures2>().features.shaderInt64},
        {"16-bit storage", features.get<vk::PhysicalDeviceVulkan11Features>().storageBuffer16BitAccess},
        {"buffer addresses", features.get<vk::PhysicalDeviceVulkan12Features>().bufferDeviceAddress},
        {"subgroup arithmetic", subgroup.subgroupSize >= 4 && (subgroup.supportedOperations &
                                                               vk::SubgroupFeatureFlagBits::eArithmetic)},
        {"32 KiB of shared memory", limits.maxComputeSharedMemorySize >= 32768},
        {"workgroups of 256",
         limits.maxComputeWorkGroupInvocations >= 256 && limits.maxComputeWorkGroupSize[0] >= 256},
    };
    for (const auto& [name, present] : needs) {
        if (!present) {
            return name;
        }
    }
    return {};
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
            refusals += fmt::format(" {} lacks {}.", info.name, missing);
        }
    }
    if (adapters.empty()) {
        throw Error("No usable Vulkan device was found." + refusals, installDriver);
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
    throw Error(fmt::format("There is no device \"{}\".", wanted),
                fmt::format("Choose from auto, cpu{}.", known));
}

std::unique_ptr<Driver> openDriver(std::uint32_t threads) {
    if (threads != 0) {
        setEnvironmentVariable("LP_NUM_THREADS", std::to_string(threads));
    }
    return std::make_unique<Driver>();
}

std::optional<MatrixCores> findMatrixCores([[maybe_unused]] const vk::raii::PhysicalDevice& physical) {
#ifdef LAMELLA_MATRIX_CORES
    const auto extensions = physical.enumerateDeviceExtensionProperties();
    if (!lists(extensions, VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME) ||
        !lists(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
        return std::nullopt;
    }
    using WidthFeatures = vk::PhysicalDeviceSubgroupSizeControlFeatures;
    using Widths = vk::PhysicalDeviceSubgroupSizeControlProperties;
    const auto features =
        physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features, WidthFeatures,
                              vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>();
    const Widths widths = physical.getProperties2<vk::PhysicalDeviceProperties2, Widths>().get<Widths>();
    const std::uint32_t lanes = std::clamp(32U, widths.minSubgroupSize, widths.maxSubgroupSize);
    if (!features.get<vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>().cooperativeMatrix ||
        !features.get<vk::PhysicalDeviceVulkan12Features>().shaderFloat16 ||
        !features.get<WidthFeatures>().computeFullSubgroups ||
        !(widths.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute) || lanes > 32) {
        return std::nullopt;
    }
    std::optional<MatrixCores> largest;
    for (const auto& shape : physical.getCooperativeMatrixPropertiesKHR()) {
        using enum vk::ComponentTypeKHR;
        const auto fits = [](std::uint32_t side) { return side == 8 || side == 16; };
        if (shape.AType == eFloat16 && shape.BType == eFloat16 && shape.CType == eFloat32 &&
            shape.ResultType == eFloat32 && shape.scope == vk::ScopeKHR::eSubgroup && fits(shape.MSize) &&
            fits(shape.NSize) && fits(shape.KSize) &&
            (!largest ||
             shape.MSize * shape.NSize * shape.KSize > largest->rows * largest->outputs * largest->depth)) {
            largest = {shape.MSize, shape.NSize, shape.KSize, lanes};
        }
    }
    return largest;
#else
    return std::nullopt;
#endif
}

vk::raii::Device createDevice(const Adapter& adapter, [[maybe_unused]] bool withMatrixCores) {
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = adapter.queueFamily, .queueCount = 1, .pQueuePriorities = &priority};
    vk::PhysicalDeviceVulkan12Features features12{.timelineSemaphore = VK_TRUE,
                                                  .bufferDeviceAddress = VK_TRUE};
    vk::PhysicalDeviceVulkan11Features features11{.pNext = &features12, .storageBuffer16BitAccess = VK_TRUE};
    const vk::PhysicalDeviceFeatures2 features{.pNext = &features11, .features = {.shaderInt64 = VK_TRUE}};
    std::vector<const char*> extensions;
    if (lists(adapter.physical.enumerateDeviceExtensionProperties(), portabilitySubset)) {
        extensions.push_back(portabilitySubset);
    }
#ifdef LAMELLA_MATRIX_CORES
    vk::PhysicalDeviceCooperativeMatrixFeaturesKHR matrices{.cooperativeMatrix = VK_TRUE};
    vk::PhysicalDeviceSubgroupSizeControlFeatures widths{
        .pNext = &matrices, .subgroupSizeControl = VK_TRUE, .computeFullSubgroups = VK_TRUE};
    if (withMatrixCores) {
        features12.setShaderFloat16(VK_TRUE).setVulkanMemoryModel(VK_TRUE).setPNext(&widths);
        extensions.push_back(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME);
        extensions.push_back(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
    }
#endif
    return {adapter.physical,
            vk::DeviceCreateInfo{.pNext = &features}.setQueueCreateInfos(queue).setPEnabledExtensionNames(
                extensions)};
}

} // namespace

Driver::Driver() try : instance(createInstance(context)) {
    // With a driver installed but no device behind it, this is the call that fails.
    const vk::raii::PhysicalDevices physicals(instance);
} catch (const std::runtime_error&) {
    throw Error("No Vulkan driver was found.", installDriver);
}

Gpu::Gpu(const BackendOptions& options)
    : driver(openDriver(options.threads)), adapter(chooseAdapter(*driver, options.device)),
      matrixCores(options.exact ? std::nullopt : findMatrixCores(adapter.physical)),
      device(createDevice(adapter, matrixCores.has_value())), queue(device, adapter.queueFamily, 0),
      largestAllocation(
          adapter.physical
              .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceMaintenance3Properties>()
              .get<vk::PhysicalDeviceMaintenance3Properties>()
              .maxMemoryAllocationSize) {}

std::optional<std::uint64_t> Gpu::reportedBytes() const {
    return mainHeapOf(adapter.physical).used;
}

std::vector<DeviceInfo> listDevices() {
    return explained([] {
        const Driver driver;
        std::vector<DeviceInfo> devices;
        for (const Adapter& adapter : usableAdapters(driver)) {
            devices.push_back(adapter.info);
        }
        return devices;
    });
}

} // namespace lamella::vulkan
