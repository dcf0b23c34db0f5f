#include "backend/vulkan/lowering.h"

#include "base/arithmetic.h"
#include "base/format_table.h"

#include <shader_constants.h>

#include <algorithm>
#include <bit>

namespace lamella::vulkan {
namespace {

static_assert(TYPE_F32 == static_cast<int>(DType::F32) && TYPE_F16 == static_cast<int>(DType::F16) &&
              TYPE_BF16 == static_cast<int>(DType::BF16));
static_assert(CHUNK == rowAlignment && WIDE_LOAD == wideLoadBytes && sizeof(RowRecord) == rowRecordBytes &&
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

    void rotateStore(const RotateStoreArguments& arguments, std::optional<float> normEpsilon = {}) {
        const HeadShape& shape = pass.program.headShape;
        dispatches.emplace_back(pass.cacheKernel(Shader::RotateStore,
                                                 std::bit_ceil(std::max(shape.headDim / 2, 8U)),
                                                 {normEpsilon.has_value(),
                                                  std::bit_cast<std::uint32_t>(normEpsilon.value_or(0))}),
                                arguments, Groups{shape.heads + 2 * shape.kvHeads, pass.rows, 1});
    }

    void operator()(const op::Supply& supply) {
        // An edit by a factor of 1 is a copy.
        elementwise(FINISH_EDIT, pass.scratch + pass.layout.suppliedOffset, 0, supply.out, {.factor = 1});
    }

    void operator()(const op::Embed& embed) {
        const std::uint32_t columns = pass.columns(embed.out);
        const std::uint32_t type = shaderType(pass.placements[embed.table].type);
        dispatches.emplace_back(
            Kernel{Shader::Embed, {pass.tuning.threads, type, columns}},
            EmbedArguments{pass.rowRecords(), pass.weight(embed.table), pass.tensor(embed.out)},
            threadsForEachRow(ceilDiv(columns, CHUNK)));
    }

    void operator()(const op::RmsNorm& norm) {
        dispatches.emplace_back(
            Kernel{Shader::RmsNorm,
                   {pass.tuning.threads, pass.columns(norm.in), norm.width,
                    std::bit_cast<std::uint32_t>(norm.epsilon)}},
            RmsNormArguments{pass.tensor(norm.in), pass.weight(norm.gain), pass.tensor(norm.out)},
            Groups{pass.columns(norm.in) / norm.width, pass.rows, 1});
    }

    void operator()(const op::Rope& rope) {
        RotateStoreArguments arguments{.angles = pass.angles()};
        const HeadShape& shape = pass.program.headShape;
        const std::size_t part = pass.columns(rope.in) == shape.heads * shape.headDim ? 0 : 1;
        arguments.sources.at(part) = pass.tensor(rope.in);
        arguments.rotated.at(part) = pass.tensor(rope.out);
        rotateStore(arguments);
    }

    void operator()(const op::Store& store) {
        rotateStore({.rows = pass.rowRecords(),
                     .sources = {0, pass.tensor(store.key), pass.tensor(store.value)},
                     .layer = store.layer - pass.cache.firstLayer});
    }

    void operator()(const op::RotateAndStore& fused) {
        RotateStoreArguments arguments{.rows = pass.rowRecords(),
                                       .angles = pass.angles(),
                                       .sources = {pass.tensor(fused.query.in), pass.tensor(fused.key.in),
                                                   pass.tensor(fused.store.value)},
                                       .rotated = {pass.tensor(fused.query.out), pass.tensor(fused.key.out)},
                                       .layer = fused.store.layer - pass.cache.firstLayer};
        if (!fused.norms) {
            rotateStore(arguments);
            return;
        }
        for (const std::size_t part : {0, 1}) {
            const op::RmsNorm& norm = fused.norms->at(part);
            arguments.sources.at(part) = pass.tensor(norm.in);
            arguments.gains.at(part) = pass.weight(norm.gain);
            arguments.normed.at(part) = pass.tensor(norm.out);
        }
        rotateStore(arguments, fused.norms->front().epsilon);
    }

    void operator()(const op::MatMul& product) { (*this)(op::Projection{.products = {product}}); }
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

std::uint32_t shaderType(DType type) {
    if (!isQuantised(type)) {
        return static_cast<std::uint32_t>(type);
    }
    const Format& format = formatOf(type);
    const auto field = [](std::uint32_t first, std::uint32_t /*width*/, std::uint32_t value) {
        return value << first;
    };
    return field(FIELD_LOW_BITS, lowBitsOf(format)) |
           field(FIELD_HIGH_BITS, format.codeBits - lowBitsOf(format)) |
           field(FIELD_GROUP_VALUES, format.groupValues) | field(FIELD_GROUP_BITS, format.groupBits) |
           field(FIELD_HAS_OFFSET, format.hasOffset) | field(FIELD_HAS_TABLE, !format.zeroCode) |
           field(FIELD_ZERO_CODE, format.zeroCode.value_or(0));
}

Kernel PassContext::cacheKernel(Shader shader, std::uint32_t threads,
                                std::initializer_list<std::uint32_t> rest) const {
    const HeadShape& shape = program.headShape;
    Kernel kernel{
        shader,
        {threads, shape.heads, shape.kvHeads, shape.headDim, shaderType(cache.type), cache.pageTokens}};
    kernel.constants.insert(kernel.constants.end(), rest);
    return kernel;
}

Dispatch lowerGuess(const PassContext& pass) {
    // Several times the shader's shortlist, and as many as every device allows.
    constexpr std::uint32_t threads = 256;
    return {Kernel{Shader::GuessToken, {threads}},
            GuessArguments{pass.rowRecords(), pass.tensor(pass.program.captures.front().tensor),
                           pass.scratch + pass.layout.drawOffset, pass.scratch + pass.layout.guessOffset},
            {1, 1, 1}};
}

std::vector<Dispatch> lower(const PassContext& pass, const Operation& operation) {
    Lowerer lowerer{pass, {}};
    std::visit(lowerer, operation);
    return std::move(lowerer.dispatches);
}

} // namespace lamella::vulkan
