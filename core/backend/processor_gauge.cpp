#include "backend/processor_gauge.h"

#include "backend/cpu/processor.h"
#include "backend/cpu/thread_pool.h"
#include "base/platform.h"
#include "base/processor.h"
#include "base/timing.h"
#include "base/units.h"

#include <algorithm>

namespace lamella {

struct ProcessorGauge::Parts {
    static constexpr std::uint32_t pieces = 1024;

    template <class Task>
    double secondsForAll(const Task& task) {
        return secondsFor([&] { pool.run(pieces, task); });
    }

    std::span<std::byte> piece(std::size_t index) const {
        return {memory.data() + index * (memory.size() / pieces), memory.size() / pieces};
    }

    cpu::Kernels kernels;
    cpu::ThreadPool pool;
    HostMemory memory{gibibyte};
};

ProcessorGauge::ProcessorGauge(const std::string& device, std::uint32_t threads)
    : parts_(new Parts{cpu::kernelsFor(device), cpu::ThreadPool(threads != 0 ? threads : usableCores())}) {
    parts_->secondsForAll(
        [this](std::uint32_t index) { std::ranges::fill(parts_->piece(index), std::byte{1}); });
}

ProcessorGauge::~ProcessorGauge() = default;

double ProcessorGauge::readBytesPerSecond() {
    constexpr int sweeps = 8;
    double best = 0;
    for (const bool severalStreams : {false, true}) {
        double seconds = 0;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            seconds += parts_->secondsForAll([&](std::uint32_t index) {
                parts_->kernels.readThrough(parts_->piece(index), severalStreams);
            });
        }
        best = std::max(best, sweeps * static_cast<double>(parts_->memory.size()) / seconds);
    }
    return best;
}

double ProcessorGauge::operationsPerSecond() {
    std::atomic<std::uint64_t> products = 0;
    const double seconds = parts_->secondsForAll(
        [&](std::uint32_t) { products += parts_->kernels.multiplyInRegisters(100'000); });
    return 2 * static_cast<double>(products) / seconds;
}

} // namespace lamella
