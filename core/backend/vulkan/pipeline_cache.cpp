#include "backend/vulkan/pipeline_cache.h"

#include "base/platform.h"
#include "base/whole_file.h"

#include <fstream>
#include <utility>

namespace lamella::vulkan {
namespace {

/// Kernels of old releases and other models pile up, so past this the cache starts again.
constexpr std::uint64_t largestCacheBytes = std::uint64_t{64} << 20U;

/// It stands before the driver's bytes, because drivers trust those and may crash on damaged ones.
std::string checksumOf(std::string_view data) {
    return fmt::format("{:016x}", std::hash<std::string_view>{}(data));
}

std::string soundContentsOf(const std::filesystem::path& file) {
    std::error_code unreadable;
    const std::uintmax_t size = std::filesystem::file_size(file, unreadable);
    std::string checksum = checksumOf({});
    if (unreadable || size < checksum.size() || size > largestCacheBytes) {
        return {};
    }
    std::string data(size - checksum.size(), 0);
    std::ifstream(file, std::ios::binary)
        .read(checksum.data(), std::ssize(checksum))
        .read(data.data(), std::ssize(data));
    return checksum == checksumOf(data) ? data : std::string();
}

} // namespace

PipelineCache::PipelineCache(const Gpu& gpu) {
    // One file for each model of GPU. A driver ignores what another version of it wrote.
    const vk::PhysicalDeviceProperties device = gpu.adapter.physical.getProperties();
    if (const std::optional<std::filesystem::path> folder = userCacheFolder()) {
        file_ = *folder / "kernels" / fmt::format("{:04x}-{:04x}.bin", device.vendorID, device.deviceID);
    }
    const std::string data = soundContentsOf(file_);
    cache_ = {gpu.device,
              vk::PipelineCacheCreateInfo{.initialDataSize = data.size(), .pInitialData = data.data()}};
    savedBytes_ = data.size();
}

void PipelineCache::save() {
    const std::vector<std::uint8_t> bytes = cache_.getData();
    if (file_.empty() || bytes.size() == std::exchange(savedBytes_, bytes.size())) {
        return;
    }
    const std::string_view data(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    try {
        std::filesystem::create_directories(file_.parent_path());
        writeWholeFile(file_, [&](std::ostream& out) { out << checksumOf(data) << data; });
    } catch (const std::runtime_error&) {
        file_.clear();
    }
}

} // namespace lamella::vulkan
