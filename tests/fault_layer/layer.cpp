// A Vulkan layer that fails on purpose. The file `order`, in the folder that LAMELLA_FAULTS names, reads
// `KIND FIRST LAST SERIAL`: the calls of that kind, counted since the serial changed, fail from FIRST to
// LAST, and leave the file `struck`.
//
//   submit   A submission loses its device.
//   wait     The same, but it seems to succeed, and only later calls tell.
//   memory   An allocation is refused.
#include <vulkan/vk_layer.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace {

struct Instance {
    VkInstance handle = nullptr;
    PFN_vkGetInstanceProcAddr next = nullptr;
};

struct Device {
    VkDevice handle = nullptr;
    PFN_vkGetDeviceProcAddr next = nullptr;
    bool isLost = false;
};

std::mutex mutex;
std::map<void*, Device> devices;
std::map<void*, Instance> instances;

/// A device and its queues start with the same pointer, as do an instance and its physical devices.
void* keyOf(void* handle) {
    return *static_cast<void**>(handle);
}

Device deviceOf(void* handle) {
    const std::scoped_lock lock(mutex);
    return devices.at(keyOf(handle));
}

Instance instanceOf(void* handle) {
    const std::scoped_lock lock(mutex);
    return instances.at(keyOf(handle));
}

template <class Function>
Function below(const Device& device, const char* name) {
    return reinterpret_cast<Function>(device.next(device.handle, name));
}

bool strikes(std::string_view kind) {
    static int counted = 0;
    static int countedSerial = 0;
    const std::scoped_lock lock(mutex);
    const std::string folder = std::getenv("LAMELLA_FAULTS");
    std::string ordered;
    int first = 0;
    int last = 0;
    int serial = 0;
    if (!(std::ifstream(folder + "/order") >> ordered >> first >> last >> serial) || ordered != kind) {
        return false;
    }
    counted = serial == countedSerial ? counted + 1 : 1;
    countedSerial = serial;
    return first <= counted && counted <= last && std::ofstream(folder + "/struck").good();
}

void lose(const Device& device) {
    // Nothing runs on a lost device, so its owner may destroy what was in use.
    below<PFN_vkDeviceWaitIdle>(device, "vkDeviceWaitIdle")(device.handle);
    const std::scoped_lock lock(mutex);
    devices.at(keyOf(device.handle)).isLost = true;
}

enum class Call : std::uint8_t { Submission, Wait, Allocation };

/// The Vulkan name of what is intercepted on a line of this file.
template <int Line>
const char* nameOnLine = nullptr;

template <int Line, Call Kind, class Handle, class... Rest>
VKAPI_ATTR VkResult VKAPI_CALL intercepted(Handle handle, Rest... rest) {
    const Device device = deviceOf(handle);
    if (Kind != Call::Allocation && device.isLost) {
        return VK_ERROR_DEVICE_LOST;
    }
    if (Kind == Call::Allocation && strikes("memory")) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    if (Kind == Call::Submission) {
        if (const bool tells = strikes("submit"); tells || strikes("wait")) {
            lose(device);
            return tells ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
        }
    }
    return below<VkResult (*)(Handle, Rest...)>(device, nameOnLine<Line>)(handle, rest...);
}

template <int Line, Call Kind, class... Arguments>
std::pair<std::string_view, PFN_vkVoidFunction> entryFor(const char* name,
                                                         VkResult (* /*signature*/)(Arguments...)) {
    nameOnLine<Line> = name;
    return {name, reinterpret_cast<PFN_vkVoidFunction>(&intercepted<Line, Kind, Arguments...>)};
}

/// Takes this layer's link from the chain that the loader put among a new object's settings.
template <class Info>
auto takeLink(const void* chain, VkStructureType type) {
    auto* info = static_cast<Info*>(const_cast<void*>(chain));
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
        info = const_cast<Info*>(static_cast<const Info*>(info->pNext));
    }
    const auto link = *info->u.pLayerInfo;
    info->u.pLayerInfo = link.pNext;
    return link;
}

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo* info,
                                              const VkAllocationCallbacks* allocator, VkInstance* made) {
    const PFN_vkGetInstanceProcAddr next =
        takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
            .pfnNextGetInstanceProcAddr;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(next(nullptr, "vkCreateInstance"))(info, allocator, made);
    if (result == VK_SUCCESS) {
        const std::scoped_lock lock(mutex);
        instances[keyOf(*made)] = {*made, next};
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkDevice* made) {
    const auto link =
        takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const VkResult result = reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(
        instanceOf(physical).handle, "vkCreateDevice"))(physical, info, allocator, made);
    if (result == VK_SUCCESS) {
        const std::scoped_lock lock(mutex);
        devices[keyOf(*made)] = {*made, link.pfnNextGetDeviceProcAddr};
    }
    return result;
}

} // namespace

#define LAMELLA_INTERCEPT(name, kind) entryFor<__LINE__, Call::kind>(#name, PFN_##name{})

extern "C" VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL deviceFunction(VkDevice device, const char* name) {
    static const std::map<std::string_view, PFN_vkVoidFunction> own{
        {"vkGetDeviceProcAddr", reinterpret_cast<PFN_vkVoidFunction>(&deviceFunction)},
        LAMELLA_INTERCEPT(vkAllocateMemory, Allocation),
        LAMELLA_INTERCEPT(vkQueueSubmit, Submission),
        LAMELLA_INTERCEPT(vkQueueWaitIdle, Wait),
        LAMELLA_INTERCEPT(vkDeviceWaitIdle, Wait),
        LAMELLA_INTERCEPT(vkWaitForFences, Wait),
        LAMELLA_INTERCEPT(vkGetFenceStatus, Wait),
        LAMELLA_INTERCEPT(vkWaitSemaphores, Wait),
        LAMELLA_INTERCEPT(vkGetSemaphoreCounterValue, Wait),
        LAMELLA_INTERCEPT(vkGetQueryPoolResults, Wait)};
    const auto found = own.find(name);
    return found != own.end() ? found->second : deviceOf(device).next(device, name);
}

extern "C" VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instanceFunction(VkInstance instance, const char* name) {
    static const std::map<std::string_view, PFN_vkVoidFunction> own{
        {"vkGetInstanceProcAddr", reinterpret_cast<PFN_vkVoidFunction>(&instanceFunction)},
        {"vkCreateInstance", reinterpret_cast<PFN_vkVoidFunction>(&createInstance)},
        {"vkCreateDevice", reinterpret_cast<PFN_vkVoidFunction>(&createDevice)}};
    const auto found = own.find(name);
    return found != own.end()    ? found->second
           : instance != nullptr ? instanceOf(instance).next(instance, name)
                                 : nullptr;
}
