#include "backend/cpu/cpu_backend.h"
#include "backend/cpu/processor.h"
#include "backend/cpu/thread_pool.h"
#include "base/platform.h"
#include "base/processor.h"
#include "base/timing.h"
#include "base/units.h"

#include <algorithm>

namespace lamella::cpu {
namespace {

class ProcessorGauge final : public Gauge {
public:
    explicit ProcessorGauge(const BackendOptions& options)
        : kernels_(kernelsFor(options.device)),
          pool_(options.threads != 0 ? options.threads : usableCores()) {
        secondsForAll([this](std::uint32_t index) { std::ranges::fill(piece(index), std::byte{1}); });
    }

    /// With one stream for each thread or with several, whichever is faster.
    double readBytesPerSecond() override {
        constexpr int sweeps = 8;
        double best = 0;
        for (const bool severalStreams : {false, true}) {
            double seconds = 0;
            for (int sweep = 0; sweep < sweeps; ++sweep) {
                seconds += secondsForAll(
                    [&](std::uint32_t index) { kernels_.readThrough(piece(index), severalStreams); });
            }
            best = std::max(best, sweeps * static_cast<double>(memory_.size()) / seconds);
        }
        return best;
    }

    std::optional<double> operationsPerSecond() override {
        std::atomic<std::uint64_t> products = 0;
        const double seconds =
            secondsForAll([&](std::uint32_t) { products += kernels_.multiplyInRegisters(100'000); });
        return 2 * static_cast<double>(products) / seconds;
    }

private:
    static constexpr std::uint32_t pieces = 1024;

    template <class Task>
    double secondsForAll(const Task& task) {
        return secondsFor([&] { pool_.run(pieces, task); });
    }

    std::span<std::byte> piece(std::size_t index) const {
        return {memory_.data() + index * (memory_.size() / pieces), memory_.size() / pieces};
    }

    Kernels kernels_;
    ThreadPool pool_;
    HostMemory memory_{gibibyte};
};

} // namespace

std::unique_ptr<Gauge> openGauge(const BackendOptions& options) {
    return std::make_unique<ProcessorGauge>(options);
}

} // namespace lamella::cpu
