#include "backend/vulkan/command_queue.h"
#include "backend/vulkan/pipelines.h"
#include "backend/vulkan/stopwatch.h"
#include "backend/vulkan/vulkan_backend.h"

#include <shader_constants.h>

#include <algorithm>

namespace lamella::vulkan {
namespace {

class MemoryGauge final : public Gauge {
public:
    explicit MemoryGauge(const BackendOptions& options)
        : gpu_(options), queue_(gpu_), pipelines_(gpu_),
          memory_(gpu_, std::uint64_t{1} << 30U, Residence::Device, "the bandwidth test") {}

    double readBytesPerSecond() override {
        return explained([&] { return static_cast<double>(memory_.size()) / quickestRead(); });
    }

private:
    double quickestRead() {
        constexpr std::uint32_t threads = 256;
        constexpr std::uint32_t loads = 8;
        const Dispatch read(Kernel{Shader::ReadMemory, {threads, loads}},
                            ReadMemoryArguments{memory_.address()},
                            {static_cast<std::uint32_t>(memory_.size() / threads / loads / WIDE_LOAD), 1, 1});
        pipelines_.compile({&read, 1});
        std::array<double, 4> seconds{};
        const vk::raii::CommandBuffer commands = queue_.begin();
        // Not zeros, which some memories compress.
        commands.fillBuffer(memory_.handle(), 0, memory_.size(), 0x9e3779b9U);
        endTransfers(commands);
        const Stopwatch stopwatch(gpu_, commands, seconds.size());
        for (std::uint32_t round = 0; round < seconds.size(); ++round) {
            pipelines_.record(commands, read);
            computeBarrier(commands);
            stopwatch.mark(commands, round);
        }
        commands.end();
        queue_.run({&commands, 1});
        stopwatch.read(seconds);
        return std::ranges::min(seconds);
    }

    Gpu gpu_;
    CommandQueue queue_;
    Pipelines pipelines_;
    Buffer memory_;
};

} // namespace

std::unique_ptr<Gauge> openGauge(const BackendOptions& options) {
    return explained([&] { return std::make_unique<MemoryGauge>(options); });
}

} // namespace lamella::vulkan
