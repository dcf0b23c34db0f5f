#include "backend/vulkan/lowering.h"

#include "base/arithmetic.h"

#include <shader_constants.h>

#include <algorithm>
#include <bit>

namespace lamella::vulkan {
namespace {

/// A projection in the kernels' terms.
struct Product {
    std::uint32_t finish = FINISH_NONE;
    std::array<std::uint32_t, 3> types{};
    std::uint32_t columns = 0;
    std::array<std::uint32_t, 3> outputs{};
    ProductOperands operands{};
    std::uint32_t layer = 0;

    /// How many workgroups the outputs make, when each takes `weightRows` rows of one matrix or of a gated
    /// pair.
    std::uint32_t groupsOf(std::uint32_t weightRows) const {
        if (finish == FINISH_SWIGLU) {
            return ceilDiv(outputs[0], weightRows / 2);
        }
        return ceilDiv(outputs[0], weightRows) + ceilDiv(outputs[1], weightRows) +
               ceilDiv(outputs[2], weightRows);
    }

    std::uint32_t outputCount() const { return outputs[0] + outputs[1] + outputs[2]; }
    std::uint64_t weightCount() const { return std::uint64_t{outputCount()} * columns; }
};

Product productOf(const PassContext& pass, const op::Projection& projection) {
    const op::MatMul& first = projection.products.front();
    Product product{.columns = pass.columns(first.in)};
    product.types.fill(shaderType(pass.placements[first.matrix].type));
    ProductOperands& operands = product.operands;
    operands.source = pass.tensor(projection.norm ? projection.norm->in : first.in);
    for (std::size_t index = 0; index < projection.products.size(); ++index) {
        const op::MatMul& each = projection.products[index];
        product.outputs.at(index) = pass.columns(each.out);
        operands.matrices.at(index) = pass.weight(each.matrix);
        product.types.at(index) = shaderType(pass.placements[each.matrix].type);
        operands.biases.at(index) = each.bias ? pass.weight(*each.bias) : 0;
        operands.products.at(index) = pass.tensor(each.out);
    }
    if (const auto* add = std::get_if<op::Add>(&projection.finish)) {
        product.finish = FINISH_ADD;
        operands.operand = pass.tensor(add->left);
        operands.finished = {pass.tensor(add->out)};
    } else if (const auto* gated = std::get_if<op::SwiGlu>(&projection.finish)) {
        product.finish = FINISH_SWIGLU;
        operands.finished = {pass.tensor(gated->out)};
    } else if (const auto* rotated = std::get_if<op::RotateAndStore>(&projection.finish)) {
        product.finish = FINISH_ROTATE_AND_STORE;
        product.layer = rotated->store.layer - pass.cache.firstLayer;
        operands.operand = pass.rowRecords();
        operands.finished = {pass.tensor(rotated->query.out), pass.tensor(rotated->key.out)};
    }
    return product;
}

Dispatch matVec(const PassContext& pass, const op::Projection& projection) {
    const Product product = productOf(pass, projection);
    const Tuning& tuning = pass.tuning;
    const MatVecShape& shape =
        product.outputCount() < tuning.largeMatVecOutputs ? tuning.smallMatVec : tuning.largeMatVec;
    const std::uint32_t chunks = ceilDiv(product.columns, CHUNK);
    const std::uint32_t threads = std::min(roundUp(chunks, 32), shape.mostThreads);
    // As even as the batches can be, so that the last is not mostly padding.
    const std::uint32_t batch =
        ceilDiv(ceilDiv(chunks, threads), ceilDiv(chunks, threads * shape.mostBatched));
    const std::uint32_t groups = product.groupsOf(2 * shape.pairs);
    const std::uint32_t groupsDown = ceilDiv(groups, mostGroupsOnAnAxis);
    const std::optional<op::RmsNorm>& norm = projection.norm;
    return {pass.cacheKernel(Shader::MatVec, threads,
                             {product.types[0], product.types[1], product.types[2], product.outputs[0],
                              product.outputs[1], product.outputs[2], product.columns, shape.pairs,
                              product.finish, norm.has_value(),
                              norm ? std::bit_cast<std::uint32_t>(norm->epsilon) : 0, batch}),
            MatVecArguments{product.operands, norm ? pass.weight(norm->gain) : 0,
                            norm ? pass.tensor(norm->out) : 0,
                            static_cast<std::uint32_t>(pass.layout.rotaryOffset), product.layer},
            {ceilDiv(groups, groupsDown), groupsDown, pass.rows},
            product.weightCount() * pass.rows * tuning.memoryBoundCost};
}

Dispatch matMul(const PassContext& pass, const op::Projection& projection) {
    const Product product = productOf(pass, projection);
    const Tuning& tuning = pass.tuning;
    const MatrixCores unit = tuning.matrixCores.value_or(MatrixCores{1, 1, 1, 1});
    const auto rowsOf = [&](const MatMulTile& tile) { return tile.workersDown * tile.sumsDown * unit.rows; };
    // Rows vary fastest, so that workgroups which share weights run together.
    const auto groupsOf = [&](const MatMulTile& tile) {
        return Groups{ceilDiv(pass.rows, rowsOf(tile)),
                      product.groupsOf(tile.workersAcross * tile.sumsAcross * unit.outputs), 1};
    };
    const MatMulTile& tile = *std::find_if(
        tuning.matMulTiles.begin(), tuning.matMulTiles.end() - 1, [&](const MatMulTile& larger) {
            const Groups groups = groupsOf(larger);
            return pass.rows > rowsOf(larger) / 2 && groups[0] * groups[1] >= tuning.matMulFewestGroups;
        });
    return {Kernel{tuning.matrixCores ? Shader::MatMulCooperative : Shader::MatMul,
                   {tile.workersDown * tile.workersAcross * unit.lanes, product.types[0], product.types[1],
                    product.types[2], product.finish, product.operands.biases != std::array<Address, 3>{},
                    product.columns % (CHUNK * tile.stagedChunks) == 0, tile.stagedChunks, tile.workersDown,
                    tile.workersAcross, tile.sumsDown, tile.sumsAcross, unit.rows, unit.outputs, unit.depth}},
            MatMulArguments{product.operands, product.outputs, product.columns, pass.rows}, groupsOf(tile),
            product.weightCount() * roundUp(pass.rows, rowsOf(tile))};
}

} // namespace

Dispatch lowerProjection(const PassContext& pass, const op::Projection& projection) {
    return pass.program.kind == PassKind::Prefill ? matMul(pass, projection) : matVec(pass, projection);
}

} // namespace lamella::vulkan
