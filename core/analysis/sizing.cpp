#include "analysis/sizing.h"

#include "base/arithmetic.h"
#include "base/error.h"

#include <algorithm>
#include <tuple>

namespace lamella {
namespace {

std::uint64_t timesChats(std::uint64_t bytes, std::uint32_t chats) {
    if (bytes > maxPlannedBytes / chats) {
        throw Error(fmt::format("That KV cache is over {}, the most that Lamella plans.",
                                formatBytes(maxPlannedBytes)),
                    "Use a shorter context or fewer chats.");
    }
    return bytes * chats;
}

/// A context that the solver has tried.
struct ContextTrial {
    std::uint32_t context = 0;
    /// Only steers the search, so rounding does no harm.
    double bytes = 0;
    bool fits = false;
};

} // namespace

std::uint32_t Footprint::mostChats(std::uint64_t budget) const {
    const std::uint64_t room = budget - std::min(budget, fixedBytes());
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(room / chatBytes, UINT32_MAX));
}

Sizer::Sizer(const ModelSpec& spec, const std::vector<Weight>& weights, const DeviceTraits& traits)
    : spec_(spec), planner_(spec, weights, traits) {
    for (const Weight& weight : weights) {
        const bool oneRowRead = weight.id.role == WeightRole::Embedding && !spec.tiedEmbeddings;
        stepWeightBytes_ += oneRowRead ? weight.rowBytes() : weight.bytes();
    }
}

std::uint64_t Sizer::kvBytesWith(std::uint32_t kvHeads, const ChatLoad& load) const {
    const CacheShape cache{spec_.layers, kvHeads, spec_.headDim, load.kvType};
    return timesChats(cache.bytesPerToken() * load.context, load.chats);
}

std::uint64_t Sizer::stepBytesWith(std::uint32_t kvHeads, const ChatLoad& load) const {
    return stepWeightBytes_ + kvBytesWith(kvHeads, load);
}

Footprint Sizer::footprint(const ChatLoad& load) const {
    std::uint64_t keptRows = 0;
    for (std::uint32_t layer = 0; layer < spec_.layers; ++layer) {
        const std::uint32_t window = spec_.windowOf(layer);
        keptRows += window == 0 ? load.context : std::min(load.context, window);
    }
    const CacheShape oneLayer{1, spec_.kvHeads, spec_.headDim, load.kvType};
    const MemoryPlan plan = planner_.plan(Workload::full(load.context, 1, load.kvType, load.pageTokens));
    return {.context = load.context,
            .weightBytes = plan.weightBytes,
            .workspaceBytes = plan.workspaceBytes(),
            .cacheBytes = timesChats(plan.cacheBytes(), load.chats),
            .kvBytes = kvBytesWith(spec_.kvHeads, load),
            .kvBytesWindowed = timesChats(oneLayer.bytesPerToken() * keptRows, load.chats),
            .chatBytes = plan.cacheBytes(),
            .cache = plan.cache};
}

std::uint32_t Sizer::longestContext(const ChatLoad& load, std::uint64_t budget) const {
    const auto pageAt = [&](std::uint32_t context) {
        return load.pageTokens != 0 ? load.pageTokens : defaultPageTokens(context);
    };
    const auto wholePagesIn = [&](std::uint32_t context) { return context - context % pageAt(context); };
    const auto pageAfter = [&](std::uint32_t context) { return roundUp(context + 1, pageAt(context + 1)); };
    const auto tryContext = [&](std::uint32_t context) {
        const Footprint one = footprint({context, 1, load.kvType, load.pageTokens});
        return ContextTrial{context, one.fixedBytes() + static_cast<double>(one.chatBytes) * load.chats,
                            one.mostChats(budget) >= load.chats};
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
                                 ? (budget - fitting.bytes) / std::max(1.0, tooLong.bytes - fitting.bytes)
                                 : 0.5;
        const auto ahead =
            static_cast<std::uint32_t>(std::clamp(share, 0.0, 1.0) * (tooLong.context - fitting.context));
        const std::uint32_t guess = wholePagesIn(std::min(fitting.context + ahead, tooLong.context - 1));
        const ContextTrial trial = tryContext(std::max(guess, pageAfter(fitting.context)));
        (trial.fits ? fitting : tooLong) = trial;
    }
    return fitting.context;
}

bool isAsStored(const Model& model, const ModelSpec& spec, DType type) {
    const auto shapeOf = [](const ModelSpec& of) {
        return std::tie(of.layers, of.hidden, of.ffn, of.heads, of.kvHeads, of.headDim, of.vocab);
    };
    return shapeOf(spec) == shapeOf(model.spec) && type == model.weightType();
}

std::vector<Weight> weightsToPlan(const Model* model, const ModelSpec& spec, DType type) {
    validate(spec);
    std::vector<Weight> weights = weightsOf(spec, type);
    if (model == nullptr || type != model->weightType()) {
        return weights;
    }
    if (isAsStored(*model, spec, type)) {
        return model->weights;
    }
    // A file such as Q4_K_M mixes formats, and a change of shape leaves the mix alone.
    for (Weight& weight : weights) {
        const WeightId like{weight.id.role, weight.id.layer * model->spec.layers / spec.layers};
        const auto stored = std::ranges::find(model->weights, like, &Weight::id);
        weight.type = stored != model->weights.end() ? stored->type : weight.type;
    }
    return weights;
}

std::vector<std::uint32_t> kvHeadChoices(std::uint32_t heads) {
    std::vector<std::uint32_t> choices;
    for (std::uint32_t count = 1; count <= heads; ++count) {
        if (heads % count == 0) {
            choices.push_back(count);
        }
    }
    return choices;
}

} // namespace lamella
