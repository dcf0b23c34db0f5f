#include "backend/vulkan/vulkan_backend.h"

#include "backend/vulkan/lowering.h"
#include "backend/vulkan/pass_inputs.h"
#include "backend/vulkan/pipelines.h"
#include "backend/vulkan/stopwatch.h"
#include "backend/vulkan/weight_store.h"

#include <algorithm>

namespace lamella::vulkan {
namespace {

/// All that recorded commands depend on, beyond their program.
struct RecordingKey {
    std::uint64_t workspace = 0;
    std::uint32_t rows = 0;
    std::uint32_t depth = 0;
    bool timed = false;

    bool operator==(const RecordingKey&) const = default;
};

struct RecordedPass final : Executable {
    std::shared_ptr<const Program> program;
    PassLayout layout;
    RecordingKey key;
    std::unique_ptr<Stopwatch> stopwatch;
    std::vector<vk::raii::CommandBuffer> batches;
    std::uint64_t dispatches = 0;
};

class VulkanBackend final : public Backend {
public:
    explicit VulkanBackend(const BackendOptions& options)
        : gpu_(options),
          tuning_(tuningFor(options.tunedFor.value_or(gpu_.adapter.info.kind), gpu_.matrixCores)),
          queue_(gpu_), pipelines_(gpu_) {
        tuning_.traits.largestAllocation = gpu_.largestAllocation;
    }

    const DeviceInfo& device() const override { return gpu_.adapter.info; }
    const DeviceTraits& traits() const override { return tuning_.traits; }
    DType operandType(PassKind kind, std::uint32_t /*rows*/, DType /*weights*/) const override {
        return kind == PassKind::Prefill && tuning_.matrixCores ? DType::F16 : DType::F32;
    }
    std::optional<std::uint64_t> reportedBytes() const override { return gpu_.reportedBytes(); }
    BackendCounters counters() const override { return {gpu_.allocatedBytes, recordings_, dispatches_}; }

    void load(const MemoryPlan& plan, std::span<const Weight> weights, const Progress& progress) override {
        cache_ = plan.cache;
        provision(plan);
        explained([&] {
            weights_ = std::make_unique<WeightStore>(gpu_, plan);
            weights_->upload(weights, queue_, *transfer_, progress);
        });
    }

    void provision(const MemoryPlan& plan) override {
        explained([&] {
            resize(scratch_, plan.scratchBytes, Residence::Device, "the workspace");
            resize(results_, plan.resultBytes, Residence::Device, "the logits and inspected values");
            resize(transfer_, plan.transferBytes, Residence::Host, "the transfer buffer");
        });
    }

    std::unique_ptr<Page> allocatePage() override {
        return explained([&] { return std::make_unique<DevicePage>(gpu_, cache_.pageBytes()); });
    }

    void copyPage(const Page& from, Page& to) override {
        explained([&] { queue_.copy(bufferOf(from), bufferOf(to), {.size = cache_.pageBytes()}); });
    }

    void readPage(const Page& page, std::uint64_t offset, std::span<std::byte> into) override {
        for (std::uint64_t done = 0; done < into.size(); done += transfer_->size()) {
            std::ranges::copy(download(bufferOf(page), offset + done, into.size() - done),
                              into.subspan(done).begin());
        }
    }

    std::unique_ptr<Executable> prepare(std::shared_ptr<const Program> program, PassLayout layout) override {
        auto pass = std::make_unique<RecordedPass>();
        pass->program = std::move(program);
        pass->layout = std::move(layout);
        return pass;
    }

    void run(Executable& executable, const PassInput& input, const std::stop_token& stop) override {
        auto& pass = static_cast<RecordedPass&>(executable);
        writeInputs(*pass.program, pass.layout, input, scratch_->address(), transfer_->mapped());
        const bool decode = pass.program->kind == PassKind::Decode;
        const RecordingKey key{workspace_, static_cast<std::uint32_t>(input.rows.size()),
                               decode ? pass.layout.limits.context
                                      : std::ranges::max(input.rows, {}, &PassRow::position).position + 1,
                               !input.seconds.empty()};
        explained([&] {
            if (pass.key != key) {
                record(pass, key);
            }
            queue_.run(pass.batches, stop);
            if (pass.stopwatch) {
                pass.stopwatch->read(input.seconds);
            }
        });
        dispatches_ += pass.dispatches;
        resultBytes_ = pass.layout.resultBytes;
        const vk::BufferCopy first = firstResults(pass.layout);
        arrived_ = transfer_->mapped().subspan(first.dstOffset, first.size);
    }

    std::span<const float> results(std::uint64_t offset) override {
        const std::span<const std::byte> bytes = offset < arrived_.size()
                                                     ? arrived_.subspan(offset)
                                                     : download(*results_, offset, resultBytes_ - offset);
        return {reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)};
    }

private:
    void resize(std::unique_ptr<Buffer>& buffer, std::uint64_t bytes, Residence residence,
                std::string_view purpose) {
        if (bytes != (buffer ? buffer->size() : 0)) {
            // The old one stays if there is no room for the new.
            buffer = bytes == 0 ? nullptr : std::make_unique<Buffer>(gpu_, bytes, residence, purpose);
            arrived_ = {};
            ++workspace_;
        }
    }

    /// As much as the transfer buffer holds.
    std::span<const std::byte> download(const Buffer& from, std::uint64_t offset, std::uint64_t bytes) {
        const vk::BufferCopy region{.srcOffset = offset, .size = std::min(bytes, transfer_->size())};
        arrived_ = {};
        explained([&] { queue_.copy(from, *transfer_, region); });
        return transfer_->mapped().first(region.size);
    }

    /// The results that come back with the pass itself, behind its inputs.
    vk::BufferCopy firstResults(const PassLayout& layout) const {
        return {.dstOffset = layout.inputBytes,
                .size = std::min(layout.resultBytes, transfer_->size() - layout.inputBytes)};
    }

    void record(RecordedPass& pass, const RecordingKey& key) {
        const PassContext context{*pass.program,
                                  pass.layout,
                                  tuning_,
                                  cache_,
                                  weights_->placements,
                                  weights_->blockAddresses,
                                  scratch_->address(),
                                  results_ ? results_->address() : 0,
                                  key.rows,
                                  key.depth};
        const std::vector<Operation>& operations = pass.program->operations;
        std::vector<vk::raii::CommandBuffer> batches;
        batches.push_back(queue_.begin());
        orderedCopy(batches.back(), *transfer_, *scratch_, {.size = pass.layout.inputBytes});
        auto stopwatch =
            key.timed ? std::make_unique<Stopwatch>(gpu_, batches.back(), operations.size()) : nullptr;
        std::uint64_t dispatches = 0;
        std::uint64_t work = 0;
        for (std::uint32_t index = 0; index < operations.size(); ++index) {
            for (const Dispatch& dispatch : lower(context, operations[index])) {
                // Drivers end a submission that runs for about two seconds, and Stop should act much sooner.
                if (work > 0 && work + dispatch.work > tuning_.submissionWork) {
                    batches.back().end();
                    batches.push_back(queue_.begin());
                    work = 0;
                }
                work += dispatch.work;
                pipelines_.record(batches.back(), dispatch);
                computeBarrier(batches.back());
                ++dispatches;
            }
            if (stopwatch) {
                stopwatch->mark(batches.back(), index);
            }
        }
        if (pass.layout.resultBytes > 0) {
            orderedCopy(batches.back(), *results_, *transfer_, firstResults(pass.layout));
        }
        batches.back().end();
        pass.batches = std::move(batches);
        pass.stopwatch = std::move(stopwatch);
        pass.dispatches = dispatches;
        pass.key = key;
        ++recordings_;
    }

    Gpu gpu_;
    Tuning tuning_;
    CommandQueue queue_;
    Pipelines pipelines_;
    CacheShape cache_;
    std::unique_ptr<WeightStore> weights_;
    std::unique_ptr<Buffer> scratch_;
    std::unique_ptr<Buffer> results_;
    std::unique_ptr<Buffer> transfer_;
    /// Counts the changes to those three, each of which outdates recorded commands.
    std::uint64_t workspace_ = 0;
    std::uint64_t resultBytes_ = 0;
    std::span<const std::byte> arrived_;
    std::uint64_t recordings_ = 0;
    std::uint64_t dispatches_ = 0;
};

} // namespace

std::unique_ptr<Backend> openBackend(const BackendOptions& options) {
    return explained([&] { return std::make_unique<VulkanBackend>(options); });
}

} // namespace lamella::vulkan
