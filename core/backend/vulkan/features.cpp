#include "backend/vulkan/features.h"

#include <algorithm>
#include <utility>

namespace lamella::vulkan {
namespace {

constexpr const char* portabilitySubset = "VK_KHR_portability_subset";

template <class Features>
Features featuresOf(const vk::raii::PhysicalDevice& physical) {
    return physical.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().template get<Features>();
}

template <class Properties>
Properties propertiesOf(const vk::raii::PhysicalDevice& physical) {
    return physical.getProperties2<vk::PhysicalDeviceProperties2, Properties>().template get<Properties>();
}

bool offers(const vk::raii::PhysicalDevice& physical, std::string_view extension) {
    return lists(physical.enumerateDeviceExtensionProperties(), extension);
}

bool isSoftware(const vk::raii::PhysicalDevice& physical) {
    return physical.getProperties().deviceType == vk::PhysicalDeviceType::eCpu;
}

bool hasIntegerDots(const vk::raii::PhysicalDevice& physical) {
    // Where a GPU's driver only emulates them, the float32 kernels are quicker.
    return offers(physical, VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME) &&
           featuresOf<vk::PhysicalDeviceShaderIntegerDotProductFeatures>(physical).shaderIntegerDotProduct !=
               0 &&
           (isSoftware(physical) ||
            propertiesOf<vk::PhysicalDeviceShaderIntegerDotProductProperties>(physical)
                    .integerDotProduct4x8BitPackedSignedAccelerated != 0);
}

std::optional<MatrixCores> findMatrixCores([[maybe_unused]] const vk::raii::PhysicalDevice& physical) {
    std::optional<MatrixCores> largest;
#ifdef LAMELLA_MATRIX_CORES
    if (!offers(physical, VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME) ||
        !offers(physical, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
        return std::nullopt;
    }
    const auto common = featuresOf<vk::PhysicalDeviceVulkan12Features>(physical);
    const auto control = featuresOf<vk::PhysicalDeviceSubgroupSizeControlFeatures>(physical);
    const auto widths = propertiesOf<vk::PhysicalDeviceSubgroupSizeControlProperties>(physical);
    const std::uint32_t lanes = std::clamp(32U, widths.minSubgroupSize, widths.maxSubgroupSize);
    if (!featuresOf<vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>(physical).cooperativeMatrix ||
        !propertiesOf<vk::PhysicalDeviceFloatControlsProperties>(physical).shaderRoundingModeRTEFloat16 ||
        !common.shaderFloat16 || !common.vulkanMemoryModelDeviceScope || !control.subgroupSizeControl ||
        !control.computeFullSubgroups ||
        !(widths.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute) || lanes > 32) {
        return std::nullopt;
    }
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
#endif
    return largest;
}

bool hasSecondVersion([[maybe_unused]] const vk::raii::PhysicalDevice& physical) {
#ifdef LAMELLA_MATRIX_CORES_2
    if (physical.getProperties().apiVersion >= VK_API_VERSION_1_3 &&
        offers(physical, VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME)) {
        const auto features = featuresOf<vk::PhysicalDeviceCooperativeMatrix2FeaturesNV>(physical);
        return features.cooperativeMatrixReductions && features.cooperativeMatrixConversions;
    }
#endif
    return false;
}

} // namespace

bool lists(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions,
                               [&](const auto& entry) { return name == entry.extensionName.data(); });
}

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

Abilities abilitiesOf(const vk::raii::PhysicalDevice& physical, const BackendOptions& options) {
    // Software only emulates them all, which serves to check another kind of device's kernels.
    const bool emulates =
        isSoftware(physical) && options.tunedFor.value_or(DeviceKind::Software) == DeviceKind::Software;
    const auto allows = [&](KernelVariant variant) {
        return !options.exact && !emulates &&
               std::ranges::find(options.without, variant) == options.without.end();
    };
    Abilities abilities{.integerDots = allows(KernelVariant::IntegerDots) && hasIntegerDots(physical),
                        .matrixCores =
                            allows(KernelVariant::MatrixCores) ? findMatrixCores(physical) : std::nullopt,
                        .sharedBytes = physical.getProperties().limits.maxComputeSharedMemorySize};
    if (abilities.matrixCores) {
        abilities.matrixCores->secondVersion =
            allows(KernelVariant::MatrixCores2) && hasSecondVersion(physical);
    }
    return abilities;
}

std::vector<KernelVariant> Abilities::variants() const {
    std::vector<KernelVariant> list;
    if (integerDots) {
        list.push_back(KernelVariant::IntegerDots);
    }
    if (matrixCores) {
        list.push_back(KernelVariant::MatrixCores);
    }
    if (matrixCores && matrixCores->secondVersion) {
        list.push_back(KernelVariant::MatrixCores2);
    }
    return list;
}

vk::raii::Device createDevice(const vk::raii::PhysicalDevice& physical, std::uint32_t queueFamily,
                              const Abilities& abilities) {
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = queueFamily, .queueCount = 1, .pQueuePriorities = &priority};
    vk::PhysicalDeviceVulkan12Features features12{.timelineSemaphore = VK_TRUE,
                                                  .bufferDeviceAddress = VK_TRUE};
    vk::PhysicalDeviceVulkan11Features features11{.pNext = &features12, .storageBuffer16BitAccess = VK_TRUE};
    const vk::PhysicalDeviceFeatures2 features{.pNext = &features11, .features = {.shaderInt64 = VK_TRUE}};
    std::vector<const char*> extensions;
    const auto enable = [&](auto& more) { more.pNext = std::exchange(features12.pNext, &more); };
    if (offers(physical, portabilitySubset)) {
        extensions.push_back(portabilitySubset);
    }
    vk::PhysicalDeviceShaderIntegerDotProductFeatures dots{.shaderIntegerDotProduct = VK_TRUE};
    if (abilities.integerDots) {
        enable(dots);
        extensions.push_back(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME);
    }
#ifdef LAMELLA_MATRIX_CORES
    vk::PhysicalDeviceCooperativeMatrixFeaturesKHR matrices{.cooperativeMatrix = VK_TRUE};
    vk::PhysicalDeviceSubgroupSizeControlFeatures widths{.subgroupSizeControl = VK_TRUE,
                                                         .computeFullSubgroups = VK_TRUE};
    if (abilities.matrixCores) {
        features12.setShaderFloat16(VK_TRUE).setVulkanMemoryModel(VK_TRUE).setVulkanMemoryModelDeviceScope(
            VK_TRUE);
        enable(matrices);
        enable(widths);
        extensions.push_back(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME);
        extensions.push_back(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
    }
#endif
#ifdef LAMELLA_MATRIX_CORES_2
    vk::PhysicalDeviceCooperativeMatrix2FeaturesNV second{.cooperativeMatrixReductions = VK_TRUE,
                                                          .cooperativeMatrixConversions = VK_TRUE};
    // Its shader is SPIR-V 1.6, which gives the workgroup's size in a way that needs this.
    vk::PhysicalDeviceMaintenance4Features sizes{.maintenance4 = VK_TRUE};
    if (abilities.matrixCores && abilities.matrixCores->secondVersion) {
        enable(second);
        enable(sizes);
        extensions.push_back(VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME);
    }
#endif
    return {physical,
            vk::DeviceCreateInfo{.pNext = &features}.setQueueCreateInfos(queue).setPEnabledExtensionNames(
                extensions)};
}

} // namespace lamella::vulkan

std::vector<lamella::LeftOutVariant> lamella::variantsLeftOutOfBuild() {
    return {
#ifndef LAMELLA_MATRIX_CORES
        {KernelVariant::MatrixCores, LAMELLA_MATRIX_CORES_NEEDS},
#endif
#ifndef LAMELLA_MATRIX_CORES_2
        {KernelVariant::MatrixCores2, LAMELLA_MATRIX_CORES_2_NEEDS},
#endif
    };
}
