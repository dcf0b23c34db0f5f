#include "analysis/memory/sizing.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/letter_case.h"
#include "base/wording.h"

#include <algorithm>

namespace lamella {
namespace {

/// A context that the solver has tried.
struct ContextTrial {
    std::uint32_t context = 0;
    /// Only steers the search, so rounding does no harm.
    double bytes = 0;
    bool fits = false;
};

std::uint32_t depthOf(const ModelShard& shard) {
    return shard.layers.end - shard.layers.begin;
}

/// A dense model whose activations are as wide as the shard's.
ModelPlanner standInPlanner(const ModelShard& shard, const DeviceTraits& traits) {
    ModelSpec spec = shard.model.spec;
    spec.layers = depthOf(shard);
    if (const auto& experts = shard.model.experts) {
        spec.ffn = std::max(spec.ffn, (experts->active + experts->shared) * experts->ffn);
    }
    return {spec, weightsOf(spec, DType::BF16), traits};
}

} // namespace

std::uint64_t timesChats(std::uint64_t bytes, std::uint32_t chats) {
    if (bytes > maxPlannedBytes / chats) {
        throw Error(
            Core::tr("That KV cache is over {}, the most that Lamella plans.", formatBytes(maxPlannedBytes)),
            Core::tr("Use a shorter context or fewer chats."));
    }
    return bytes * chats;
}

std::uint64_t rowsInReach(const PlannedModel& model, Range layers, std::uint32_t context,
                          std::uint32_t pageTokens) {
    std::uint64_t rows = 0;
    for (std::uint32_t layer = layers.begin; layer < layers.end; ++layer) {
        rows += roundUp(model.reachOf(layer, context), pageTokens);
    }
    return rows;
}

GpuShare Footprint::sum() const {
    GpuShare all;
    for (const GpuShare& gpu : gpus) {
        all.weightBytes += gpu.weightBytes;
        all.workspaceBytes += gpu.workspaceBytes;
        all.kvBytes += gpu.kvBytes;
        all.cacheBytes += gpu.cacheBytes;
        all.chatBytes += gpu.chatBytes;
    }
    return all;
}

const GpuShare& Footprint::fullest() const {
    return *std::ranges::max_element(gpus, {}, &GpuShare::totalBytes);
}

std::uint64_t Footprint::fullestBytesWith(std::uint32_t chats) const {
    std::uint64_t most = 0;
    for (const GpuShare& gpu : gpus) {
        const bool overflows = gpu.chatBytes > (UINT64_MAX - gpu.fixedBytes()) / chats;
        most = std::max(most, overflows ? UINT64_MAX : gpu.fixedBytes() + gpu.chatBytes * chats);
    }
    return most;
}

std::uint32_t Footprint::mostChats(std::uint64_t usable) const {
    std::uint64_t chats = UINT32_MAX;
    for (const GpuShare& gpu : gpus) {
        chats = std::min(chats, (usable - std::min(usable, gpu.fixedBytes())) / gpu.chatBytes);
    }
    return static_cast<std::uint32_t>(chats);
}

Sizer::Sizer(PlannedModel model, Deployment deployment)
    : model_(std::move(model)), deployment_(std::move(deployment)) {
    validate(model_);
    const WeightFormat format(model_, deployment_.weightFormat);
    weightFormat_ = format.name();
    weightBytes_ = format.totalBytes();
    shards_ = shardsOf(model_, format, deployment_.gpus, deployment_.split);
    if (deployment_.gpus == 1 && deployment_.runtime == Runtime::Lamella && !model_.planningOnly()) {
        std::vector<Weight> weights(format.tensors().size());
        std::ranges::transform(format.tensors(), weights.begin(), &PlannedTensor::weight);
        planners_.try_emplace(model_.spec.layers, model_.spec, std::move(weights),
                              traitsOf(deployment_.device));
    }
    for (const ModelShard& shard : shards_) {
        if (!planners_.contains(depthOf(shard))) {
            planners_.emplace(depthOf(shard), standInPlanner(shard, traitsOf(deployment_.device)));
        }
    }
}

Footprint Sizer::footprint(const ChatLoad& load) const {
    const std::optional<DType> engineType = engineTypeOf(load.cache);
    const bool inLamella = deployment_.runtime == Runtime::Lamella;
    const bool enginesPages = inLamella && engineType && !model_.latent && !load.evicts;
    Workload workload = Workload::full(load.context, 1, engineType.value_or(DType::Q8_0), load.pageTokens);
    workload.inspectedPositions = inLamella ? workload.inspectedPositions : 0;
    std::map<std::uint32_t, MemoryPlan> plans;
    for (const auto& [depth, planner] : planners_) {
        plans.emplace(depth, planner.plan(workload));
    }

    const std::uint32_t layers = model_.spec.layers;
    const std::uint64_t rowBytes = layerTokenBytes(model_, load.cache);
    Footprint footprint{.context = load.context,
                        .pageTokens = workload.pageTokens,
                        .weightBytes = weightBytes_,
                        .kvBytes = timesChats(rowBytes * layers * load.context, load.chats),
                        .kvBytesWindowed =
                            timesChats(rowBytes * rowsInReach(model_, {0, layers}, load.context), load.chats),
                        .bytesPerToken = rowBytes * layers};
    for (const ModelShard& shard : shards_) {
        const auto heldBytes = [&](std::uint32_t page) {
            return layerTokenBytes(shard.model, load.cache) *
                   (load.evicts ? rowsInReach(model_, shard.layers, load.context, page)
                                : std::uint64_t{depthOf(shard)} * roundUp(load.context, page));
        };
        const MemoryPlan& plan = plans.at(depthOf(shard));
        const std::uint64_t chatBytes = enginesPages ? plan.cacheBytes() : heldBytes(workload.pageTokens);
        footprint.gpus.push_back({.weightBytes = shard.weightBytes,
                                  .workspaceBytes = plan.workspaceBytes(),
                                  .kvBytes = timesChats(heldBytes(1), load.chats),
                                  .cacheBytes = timesChats(chatBytes, load.chats),
                                  .chatBytes = chatBytes});
    }
    // Copies of a KV head can take the sum past the limit although no one GPU is.
    timesChats(footprint.sum().chatBytes, load.chats);
    return footprint;
}

std::uint32_t Sizer::longestContext(const ChatLoad& load, std::uint64_t usable) const {
    const auto pageAt = [&](std::uint32_t context) {
        return load.pageTokens != 0 ? load.pageTokens : defaultPageTokens(context);
    };
    const auto wholePagesIn = [&](std::uint32_t context) { return context - context % pageAt(context); };
    const auto pageAfter = [&](std::uint32_t context) { return roundUp(context + 1, pageAt(context + 1)); };
    const auto tryContext = [&](std::uint32_t context) {
        const Footprint one = footprint({context, 1, load.cache, load.pageTokens, load.evicts});
        return ContextTrial{context, static_cast<double>(one.fullestBytesWith(load.chats)),
                            one.mostChats(usable) >= load.chats};
    };

    ContextTrial fitting = tryContext(pageAfter(0));
    if (!fitting.fits) {
        return 0;
    }
    ContextTrial tooLong = tryContext(wholePagesIn(maxContext));
    if (tooLong.fits) {
        return tooLong.context;
    }
    // Memory is nearly linear in the context, so interpolating takes a few plans where halving takes twenty.
    constexpr int mostInterpolations = 8;
    for (int step = 0; pageAfter(fitting.context) < tooLong.context; ++step) {
        const double share = step < mostInterpolations
                                 ? (usable - fitting.bytes) / std::max(1.0, tooLong.bytes - fitting.bytes)
                                 : 0.5;
        const auto ahead =
            static_cast<std::uint32_t>(std::clamp(share, 0.0, 1.0) * (tooLong.context - fitting.context));
        const std::uint32_t guess = wholePagesIn(std::min(fitting.context + ahead, tooLong.context - 1));
        const ContextTrial trial = tryContext(std::max(guess, pageAfter(fitting.context)));
        (trial.fits ? fitting : tooLong) = trial;
    }
    return fitting.context;
}

std::vector<std::string> Sizer::estimateReasons(const ChatLoad& load) const {
    std::vector<std::string> reasons;
    const auto note = [&](bool applies, std::string reason) {
        if (applies) {
            reasons.push_back(std::move(reason));
        }
    };
    note(deployment_.runtime == Runtime::Vllm, "vLLM");
    note(model_.experts.has_value(), Core::tr("experts"));
    note(model_.latent.has_value(), Core::tr("a latent cache"));
    note(model_.chunks.has_value(), Core::tr("chunked attention"));
    note(isPlanningOnlyFormat(weightFormat_), Core::tr("{} weights", upperCase(weightFormat_)));
    note(!engineTypeOf(load.cache), Core::tr("a cache in {}", nameOf(load.cache)));
    note(deployment_.gpus > 1, Core::tr("several GPUs"));
    note(load.evicts, Core::tr("eviction"));
    return reasons;
}

} // namespace lamella
