#pragma once

#include "backend/vulkan/gpu.h"

namespace lamella::vulkan {

enum class Residence : std::uint8_t { Device, Host };

/// One allocation, counted in `Gpu::allocatedBytes` for as long as it lives.
class Buffer {
public:
    /// `purpose` completes "There is no room for ...".
    Buffer(Gpu& gpu, std::uint64_t bytes, Residence residence, std::string_view purpose);
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer();

    vk::Buffer handle() const { return *buffer_; }
    std::uint64_t size() const { return size_; }
    /// Of a device buffer.
    std::uint64_t address() const { return address_; }
    /// Of a host buffer.
    std::span<std::byte> mapped() const { return {mapped_, size_}; }

private:
    Gpu& gpu_;
    std::uint64_t size_;
    std::uint64_t allocated_ = 0;
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Buffer buffer_ = nullptr;
    std::uint64_t address_ = 0;
    std::byte* mapped_ = nullptr;
};

} // namespace lamella::vulkan
