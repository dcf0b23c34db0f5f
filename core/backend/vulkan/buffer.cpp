#include "backend/vulkan/buffer.h"

#include "base/units.h"
#include "base/wording.h"

namespace lamella::vulkan {
namespace {

std::uint32_t memoryTypeFor(const Gpu& gpu, std::uint32_t allowed, Residence residence) {
    using enum vk::MemoryPropertyFlagBits;
    const vk::MemoryPropertyFlags mappable = eHostVisible | eHostCoherent;
    // Reading uncached memory is many times slower, but not every device has the cached kind.
    const auto choices = residence == Residence::Host ? std::vector{mappable | eHostCached, mappable}
                                                      : std::vector<vk::MemoryPropertyFlags>{eDeviceLocal};
    const vk::PhysicalDeviceMemoryProperties memory = gpu.adapter.physical.getMemoryProperties();
    for (const vk::MemoryPropertyFlags wanted : choices) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if (((allowed >> type) & 1U) != 0 &&
                (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
                return type;
            }
        }
    }
    throw Error(Core::tr("{} offers no suitable kind of memory.", gpu.adapter.info.name),
                Core::tr("Choose another device."));
}

} // namespace

Buffer::Buffer(Gpu& gpu, std::uint64_t bytes, Residence residence, std::string_view purpose)
    : gpu_(gpu), size_(bytes) {
    const auto noRoom = [&](const std::string& reason) {
        return Core::tr("There is no room for {} ({}) on {}: {}. Use a shorter input, a smaller model or "
                        "another device, or close other programs.",
                        purpose, formatBytes(bytes), gpu.adapter.info.name, reason);
    };
    if (bytes > gpu.largestAllocation) {
        throw Error(noRoom(Core::tr("it allocates at most {} at once", formatBytes(gpu.largestAllocation))));
    }
    const bool onDevice = residence == Residence::Device;
    using enum vk::BufferUsageFlagBits;
    const vk::BufferUsageFlags copied = eTransferSrc | eTransferDst;
    const auto full = [&] {
        return DeviceFailure(noRoom(Core::tr("Lamella already holds {}", formatBytes(gpu.allocatedBytes))));
    };
    try {
        buffer_ = {gpu.device,
                   vk::BufferCreateInfo{.size = bytes,
                                        .usage = onDevice ? copied | eStorageBuffer | eShaderDeviceAddress
                                                          : copied}};
        const vk::MemoryRequirements needs = buffer_.getMemoryRequirements();
        const vk::MemoryAllocateFlagsInfo addressable{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
        memory_ = {gpu.device, vk::MemoryAllocateInfo{
                                   .pNext = onDevice ? &addressable : nullptr,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex = memoryTypeFor(gpu, needs.memoryTypeBits, residence)}};
        allocated_ = needs.size;
    } catch (const vk::OutOfDeviceMemoryError&) {
        throw full();
    } catch (const vk::OutOfHostMemoryError&) {
        throw full();
    }
    buffer_.bindMemory(*memory_, 0);
    if (onDevice) {
        address_ = gpu.device.getBufferAddress({.buffer = *buffer_});
    } else {
        mapped_ = static_cast<std::byte*>(memory_.mapMemory(0, VK_WHOLE_SIZE));
    }
    gpu.allocatedBytes += allocated_;
}

Buffer::~Buffer() {
    gpu_.allocatedBytes -= allocated_;
}

} // namespace lamella::vulkan
