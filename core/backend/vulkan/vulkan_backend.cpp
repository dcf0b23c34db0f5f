#include "backend/vulkan/vulkan_backend.h"

#include "backend/vulkan/pass_inputs.h"
#include "base/wording.h"

#include <algorithm>

namespace lamella::vulkan {
namespace {

class VulkanBackend final : public Backend {
public:
    explicit VulkanBackend(const BackendOptions& options)
        : gpu_(options),
          tuning_(tuningFor(options.tunedFor.value_or(gpu_.adapter.info.kind), gpu_.abilities)), queue_(gpu_),
          passes_(gpu_, tuning_, queue_, workspace_) {
        tuning_.traits.largestAllocation = gpu_.largestAllocation;
    }

    const DeviceInfo& device() const override { return gpu_.adapter.info; }
    const DeviceTraits& traits() const override { return tuning_.traits; }
    std::optional<std::uint64_t> reportedBytes() const override { return gpu_.reportedBytes(); }

    Rounding productRounding(PassKind kind, std::uint32_t /*rows*/, DType weights) const override {
        return tuning_.productRounding(kind, isQuantised(weights));
    }

    Rounding attentionRounding(PassKind kind, std::uint32_t headDim) const override {
        return kind == PassKind::Prefill &&
                       !tuning_.matrixAttentionFor(headDim, workspace_.cache.type).empty()
                   ? Rounding::Half
                   : Rounding::None;
    }

    BackendCounters counters() const override {
        BackendCounters counters = passes_.counters();
        counters.allocatedBytes = gpu_.allocatedBytes;
        return counters;
    }

    void load(const MemoryPlan& plan, std::span<const Weight> weights, const Progress& progress) override {
        workspace_.cache = plan.cache;
        provision(plan);
        explained([&] {
            workspace_.weights = std::make_unique<WeightStore>(gpu_, plan);
            workspace_.weights->upload(weights, queue_, *workspace_.transfer, progress);
        });
    }

    void provision(const MemoryPlan& plan) override {
        explained([&] {
            resize(workspace_.scratch, plan.scratchBytes, Residence::Device, Core::tr("the workspace"));
            resize(workspace_.results, plan.resultBytes, Residence::Device,
                   Core::tr("the logits and inspected values"));
            resize(workspace_.transfer, plan.transferBytes, Residence::Host, Core::tr("the transfer buffer"));
        });
    }

    std::unique_ptr<Page> allocatePage() override {
        return explained(
            [&] { return std::make_unique<DevicePage>(gpu_, passes_, workspace_.cache.pageBytes()); });
    }

    void copyPage(const Page& from, Page& to) override {
        copy(bufferOf(from), bufferOf(to), {.size = workspace_.cache.pageBytes()});
    }

    void readPage(const Page& page, std::uint64_t offset, std::span<std::byte> into) override {
        for (std::uint64_t done = 0; done < into.size(); done += workspace_.transfer->size()) {
            std::ranges::copy(download(bufferOf(page), offset + done, into.size() - done),
                              into.subspan(done).begin());
        }
    }

    std::unique_ptr<Executable> prepare(std::shared_ptr<const Program> program, PassLayout layout) override {
        return std::make_unique<RecordedPass>(passes_, std::move(program), std::move(layout));
    }

    void run(Executable& executable, const PassInput& input, const std::stop_token& stop) override {
        auto& pass = static_cast<RecordedPass&>(executable);
        arrived_ = explained([&] { return passes_.run(pass, input, stop); });
        resultBytes_ = pass.layout.resultBytes;
    }

    std::span<const float> results(std::uint64_t offset) override {
        const std::span<const std::byte> bytes =
            offset < arrived_.size() ? arrived_.subspan(offset)
                                     : download(*workspace_.results, offset, resultBytes_ - offset);
        return {reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)};
    }

private:
    void resize(std::unique_ptr<Buffer>& buffer, std::uint64_t bytes, Residence residence,
                std::string_view purpose) {
        if (bytes != (buffer ? buffer->size() : 0)) {
            passes_.settle();
            // The old one stays if there is no room for the new.
            buffer = bytes == 0 ? nullptr : std::make_unique<Buffer>(gpu_, bytes, residence, purpose);
            arrived_ = {};
            ++workspace_.version;
        }
    }

    void copy(const Buffer& from, const Buffer& to, const vk::BufferCopy& region) {
        passes_.settle();
        explained([&] { queue_.copy(from, to, region); });
    }

    /// As much as the transfer buffer holds.
    std::span<const std::byte> download(const Buffer& from, std::uint64_t offset, std::uint64_t bytes) {
        const Buffer& transfer = *workspace_.transfer;
        const vk::BufferCopy region{.srcOffset = offset, .size = std::min(bytes, transfer.size())};
        arrived_ = {};
        copy(from, transfer, region);
        return transfer.mapped().first(region.size);
    }

    Gpu gpu_;
    Tuning tuning_;
    CommandQueue queue_;
    Workspace workspace_;
    PassQueue passes_;
    std::uint64_t resultBytes_ = 0;
    std::span<const std::byte> arrived_;
};

} // namespace

std::unique_ptr<Backend> openBackend(const BackendOptions& options) {
    return explained([&] { return std::make_unique<VulkanBackend>(options); });
}

} // namespace lamella::vulkan
