#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace lamella {

/// Measures the limits that no back end on this processor can pass. It holds 1 GiB, to outrun the caches.
class ProcessorGauge {
public:
    /// As in BackendOptions.
    ProcessorGauge(const std::string& device, std::uint32_t threads);
    ~ProcessorGauge();

    /// With one stream for each thread or with several, whichever is faster.
    double readBytesPerSecond();
    /// In float32. A multiply-add counts as two.
    double operationsPerSecond();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace lamella
