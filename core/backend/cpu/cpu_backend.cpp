#include "backend/cpu/cpu_backend.h"

#include "backend/cpu/pass.h"
#include "backend/cpu/processor.h"
#include "base/processor.h"

#include <algorithm>

namespace lamella::cpu {
namespace {

/// Counts its bytes for as long as it holds them.
class CountedMemory {
public:
    CountedMemory(std::uint64_t bytes, std::uint64_t& counter) : memory_(bytes), counter_(counter) {
        counter_ += memory_.size();
    }
    ~CountedMemory() { counter_ -= memory_.size(); }
    CountedMemory(const CountedMemory&) = delete;
    CountedMemory& operator=(const CountedMemory&) = delete;

    const HostMemory* operator->() const { return &memory_; }

private:
    HostMemory memory_;
    std::uint64_t& counter_;
};

struct HostPage final : Page {
    HostPage(std::uint64_t bytes, std::uint64_t& counter) : memory(bytes, counter) { memory->populate(); }

    CountedMemory memory;
};

struct PreparedPass final : Executable {
    std::shared_ptr<const Program> program;
    PassLayout layout;
};

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(const BackendOptions& options)
        : kernels_(kernelsFor(options.device)), device_(describe(kernels_, options.device)),
          exact_(options.exact), pool_(options.threads != 0 ? options.threads : usableCores()) {}

    const DeviceInfo& device() const override { return device_; }
    const DeviceTraits& traits() const override { return traits_; }
    Rounding productRounding(PassKind kind, std::uint32_t rows, DType weights) const override {
        const DType operand = operandTypeFor(kernels_, exact_, kind, rows, weights);
        return operand == DType::Q8_0   ? Rounding::Byte
               : operand == DType::BF16 ? Rounding::BFloat
                                        : Rounding::None;
    }
    BackendCounters counters() const override {
        return {.allocatedBytes = allocatedBytes_ + (weights_ ? weights_->heldBytes() : 0)};
    }
    std::optional<std::uint64_t> reportedBytes() const override { return residentBytes(); }

    void load(const MemoryPlan& plan, std::span<const Weight> weights, const Progress& progress) override {
        cache_ = plan.cache;
        provision(plan);
        weights_ = std::make_unique<HostWeights>(plan, weights, pool_, progress);
    }

    void provision(const MemoryPlan& plan) override {
        resize(scratch_, plan.scratchBytes);
        resize(results_, plan.resultBytes);
    }

    std::unique_ptr<Page> allocatePage() override {
        return std::make_unique<HostPage>(cache_.pageBytes(), allocatedBytes_);
    }

    void copyPage(const Page& from, Page& to) override {
        std::copy_n(bytesOf(from), cache_.pageBytes(), bytesOf(to));
    }

    void readPage(const Page& page, std::uint64_t offset, std::span<std::byte> into) override {
        std::copy_n(bytesOf(page) + offset, into.size(), into.begin());
    }

    std::unique_ptr<Executable> prepare(std::shared_ptr<const Program> program, PassLayout layout) override {
        auto pass = std::make_unique<PreparedPass>();
        pass->program = std::move(program);
        pass->layout = std::move(layout);
        return pass;
    }

    void run(Executable& executable, const PassInput& input, const std::stop_token& stop) override {
        const auto& pass = static_cast<const PreparedPass&>(executable);
        input.checkAgainst(pass.layout.limits);
        resultBytes_ = pass.layout.resultBytes;
        runPass({*pass.program, pass.layout, input, cache_, *weights_, kernels_, exact_, pool_,
                 (*scratch_)->data(), (*results_)->data(), stop});
    }

    std::span<const float> results(std::uint64_t offset) override {
        return {reinterpret_cast<const float*>((*results_)->data() + offset),
                (resultBytes_ - offset) / sizeof(float)};
    }

private:
    void resize(std::unique_ptr<CountedMemory>& memory, std::uint64_t bytes) {
        if (!memory || (*memory)->size() != bytes) {
            memory = std::make_unique<CountedMemory>(bytes, allocatedBytes_);
        }
    }

    Kernels kernels_;
    DeviceInfo device_;
    DeviceTraits traits_ = traitsOf(DeviceKind::Processor);
    bool exact_;
    ThreadPool pool_;
    CacheShape cache_;
    std::uint64_t allocatedBytes_ = 0;
    std::unique_ptr<HostWeights> weights_;
    std::unique_ptr<CountedMemory> scratch_;
    std::unique_ptr<CountedMemory> results_;
    std::uint64_t resultBytes_ = 0;
};

} // namespace

std::byte* bytesOf(const Page& page) {
    return static_cast<const HostPage&>(page).memory->data();
}

std::unique_ptr<Backend> openBackend(const BackendOptions& options) {
    return std::make_unique<CpuBackend>(options);
}

} // namespace lamella::cpu
