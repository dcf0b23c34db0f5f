#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace lamella {

/// Measures the limits that no back end on a device can pass. It holds 1 GiB there, to outrun the caches.
class Gauge {
public:
    virtual ~Gauge() = default;

    virtual double readBytesPerSecond() = 0;
    /// In float32, for the processor alone. A multiply-add counts as two.
    virtual std::optional<double> operationsPerSecond() { return std::nullopt; }
};

/// For a DeviceInfo's id.
std::unique_ptr<Gauge> openGauge(const std::string& device, std::uint32_t threads);

} // namespace lamella
