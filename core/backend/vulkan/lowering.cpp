#include "backend/vulkan/lowering.h"

#include "base/arithmetic.h"

#include <shader_constants.h>

#include <bit>

namespace lamella::vulkan {
namespace {

static_assert(TYPE_F32 == static_cast<int>(DType::F32) && TYPE_F16 == static_cast<int>(DType::F16) &&
              TYPE_BF16 == static_cast<int>(DType::BF16));
static_assert(CHUNK == rowAlignment && sizeof(RowRecord) == rowRecordBytes &&
              sizeof(Address) == pageEntryBytes);

struct Lowerer {
    const PassContext& pass;
    std::vector<Dispatch> dispatches;

    Groups threadsForEachRow(std::uint32_t threads) const {
        return {ceilDiv(threads, pass.tuning.threads), pass.rows, 1};
    }

    void elementwise(std::uint32_t finish, Address left, Address right, TensorId out,
                     const op::Edit& edit = {}) {
        const ElementwiseArguments arguments{pass.rowRecords(),
                                             left,
                                             right,
                                             pass.tensor(out),
                                             pass.columns(out),
                                             edit.factor,
                                             {edit.positions.begin, edit.positions.end},
                                             {edit.columns.begin, edit.columns.end}};
        dispatches.emplace_back(Kernel{Shader::Elementwise, {pass.tuning.threads, finish}}, arguments,
                                threadsForEachRow(pass.columns(out)));
    }

    void rotateStore(const RotateStoreArguments& arguments) {
        dispatches.emplace_back(pass.cacheKernel(Shader::RotateStore, pass.tuning.threads, {}), arguments,
                                threadsForEachRow(pass.rotaryPairs()));
    }

    void operator()(const op::Supply& supply) {
        // An edit by a factor of 1 is a copy.
        elementwise(FINISH_EDIT, pass.scratch + pass.layout.suppliedOffset, 0, supply.out, {.factor = 1});
    }

    void operator()(const op::Embed& embed) {
        const std::uint32_t columns = pass.columns(embed.out);
        const auto type = static_cast<std::uint32_t>(pass.placements[embed.table].type);
        dispatches.emplace_back(
            Kernel{Shader::Embed, {pass.tuning.threads, type, columns}},
            EmbedArguments{pass.rowRecords(), pass.weight(embed.table), pass.tensor(embed.out)},
            threadsForEachRow(ceilDiv(columns, CHUNK)));
    }

    void operator()(const op::RmsNorm& norm) {
        dispatches.emplace_back(
            Kernel{Shader::RmsNorm,
                   {pass.tuning.threads, pass.columns(norm.in), std::bit_cast<std::uint32_t>(norm.epsilon)}},
            RmsNormArguments{pass.tensor(norm.in), pass.weight(norm.gain), pass.tensor(norm.out)},
            Groups{pass.rows, 1, 1});
    }

    void operator()(const op::Rope& rope) {
        RotateStoreArguments arguments{.angles = pass.angles()};
        const HeadShape& shape = pass.program.headShape;
        const bool queries = pass.columns(rope.in) == shape.heads * shape.headDim;
        (queries ? arguments.query : arguments.key) = pass.tensor(rope.in);
        (queries ? arguments.rotatedQuery : arguments.rotatedKey) = pass.tensor(rope.out);
        rotateStore(arguments);
    }

    void operator()(const op::Store& store) {
        rotateStore({.rows = pass.rowRecords(),
                     .layer = pass.layerOffset(store.layer),
                     .key = pass.tensor(store.key),
                     .value = pass.tensor(store.value)});
    }

    void operator()(const op::RotateAndStore& fused) {
        rotateStore({pass.rowRecords(), pass.angles(), pass.layerOffset(fused.store.layer),
                     pass.tensor(fused.query.in), pass.tensor(fused.key.in), pass.tensor(fused.store.value),
                     pass.tensor(fused.query.out), pass.tensor(fused.key.out)});
    }

    void operator()(const op::MatMul& product) { lowerProjection(pass, {.products = {product}}, dispatches); }
    void operator()(const op::Projection& projection) { lowerProjection(pass, projection, dispatches); }
    void operator()(const op::Attend& attend) { lowerAttention(pass, attend, dispatches); }
    void operator()(const op::Add& add) {
        elementwise(FINISH_ADD, pass.tensor(add.left), pass.tensor(add.right), add.out);
    }
    void operator()(const op::SwiGlu& gated) {
        elementwise(FINISH_SWIGLU, pass.tensor(gated.gate), pass.tensor(gated.up), gated.out);
    }

    void operator()(const op::Edit& edit) {
        elementwise(FINISH_EDIT, pass.tensor(edit.in), edit.values ? pass.constant(*edit.values) : 0,
                    edit.out, edit);
    }
};

} // namespace

Address PassContext::tensor(TensorId id) const {
    const TensorPlace& place = layout.tensors[id];
    if (place.region == TensorPlace::Region::Nowhere) {
        return 0;
    }
    return (place.region == TensorPlace::Region::Scratch ? scratch : results) + place.offset;
}

Address PassContext::weight(WeightIndex index) const {
    return weightBlocks[placements[index].block] + placements[index].offset;
}

std::uint32_t PassContext::rotaryPairs() const {
    return (program.headShape.heads + 2 * program.headShape.kvHeads) * (program.headShape.headDim / 2);
}

Kernel PassContext::cacheKernel(Shader shader, std::uint32_t threads,
                                std::initializer_list<std::uint32_t> rest) const {
    const HeadShape& shape = program.headShape;
    Kernel kernel{shader,
                  {threads, shape.heads, shape.kvHeads, shape.headDim, static_cast<std::uint32_t>(cache.type),
                   cache.pageTokens}};
    kernel.constants.insert(kernel.constants.end(), rest);
    return kernel;
}

std::vector<Dispatch> lower(const PassContext& pass) {
    Lowerer lowerer{pass, {}};
    for (const Operation& operation : pass.program.operations) {
        std::visit(lowerer, operation);
    }
    return std::move(lowerer.dispatches);
}

} // namespace lamella::vulkan
