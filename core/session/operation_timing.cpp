#include "session/operation_timing.h"

#include <algorithm>

namespace lamella {
namespace {

std::string_view productName(WeightRole first) {
    switch (first) {
    case WeightRole::Query:
    case WeightRole::Key:
    case WeightRole::Value:
        return "qkv";
    case WeightRole::AttentionOut:
        return "attention_out";
    case WeightRole::Gate:
    case WeightRole::Up:
        return "gate_up";
    case WeightRole::Down:
        return "down";
    default:
        return "logits";
    }
}

struct CostCounter {
    const HeadShape& shape;
    std::span<const Weight> weights;
    const CacheShape& cache;
    Range positions;

    std::uint64_t rows() const { return positions.end - positions.begin; }

    OperationTiming operator()(const op::Embed& embed) const {
        return {"embed", rows() * weights[embed.table].rowBytes()};
    }
    OperationTiming operator()(const op::RmsNorm& norm) const { return {"norm", weights[norm.gain].bytes()}; }
    OperationTiming operator()(const op::RotateAndStore& /*fused*/) const { return {"rope_store"}; }

    OperationTiming operator()(const op::MatMul& product) const {
        const Weight& matrix = weights[product.matrix];
        return {productName(matrix.id.role), matrix.bytes(), rows() * matrix.rows * matrix.columns};
    }

    OperationTiming operator()(const op::Projection& projection) const {
        OperationTiming total{(*this)(projection.products.front()).name};
        for (const op::MatMul& product : projection.products) {
            const OperationTiming part = (*this)(product);
            total.bytes += part.bytes;
            total.multiplyAdds += part.multiplyAdds;
        }
        return total;
    }

    OperationTiming operator()(const op::Attend& attend) const {
        const std::uint64_t window = attend.window == 0 ? UINT32_MAX : attend.window;
        std::uint64_t seen = 0;
        for (std::uint64_t position = positions.begin; position < positions.end; ++position) {
            seen += std::min(position + 1, window);
        }
        const std::uint64_t read = std::min<std::uint64_t>(positions.end, window + rows() - 1);
        return {"attention", read * cache.bytesPerToken() / cache.layers,
                2 * seen * shape.heads * shape.headDim};
    }

    OperationTiming operator()(const op::Edit& /*edit*/) const { return {"edit"}; }

    /// What an edit or a split leaves on its own.
    template <class Plain>
    OperationTiming operator()(const Plain& /*operation*/) const {
        return {"other"};
    }
};

const op::Store* storeIn(const Operation& operation) {
    const auto* projection = std::get_if<op::Projection>(&operation);
    const auto* rotation = projection != nullptr ? std::get_if<op::RotateAndStore>(&projection->finish)
                                                 : std::get_if<op::RotateAndStore>(&operation);
    return rotation != nullptr ? &rotation->store : std::get_if<op::Store>(&operation);
}

} // namespace

OperationTiming costOf(const Operation& operation, const Program& program, std::span<const Weight> weights,
                       const CacheShape& cache, Range positions) {
    OperationTiming cost = std::visit(CostCounter{program.headShape, weights, cache, positions}, operation);
    for (const TensorId tensor : usesOf(operation).writes) {
        const auto label = std::ranges::lower_bound(program.labels, tensor, {}, &Capture::tensor);
        if (label != program.labels.end() && label->tensor == tensor) {
            cost.taps.push_back(label->at.tap);
            cost.layer = infoOf(label->at.tap).inBlock ? std::optional(label->at.layer) : std::nullopt;
        }
    }
    if (const op::Store* store = storeIn(operation)) {
        cost.writesCache = true;
        cost.layer = store->layer;
    }
    return cost;
}

} // namespace lamella
