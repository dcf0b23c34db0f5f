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
    std::uint32_t type = 0;
    std::uint32_t columns = 0;
    std::array<std::uint32_t, 3> outputs{};
    ProductOperands operands{};
    Address layer = 0;

    std::uint64_t weightCount() const {
        return (std::uint64_t{outputs[0]} + outputs[1] + outputs[2]) * columns;
    }
};

Product productOf(const PassContext& pass, const op::Projection& projection) {
    const op::MatMul& first = projection.products.front();
    Product product{.type = static_cast<std::uint32_t>(first.type), .columns = pass.columns(first.in)};
    ProductOperands& operands = product.operands;
    operands.source = pass.tensor(projection.norm ? projection.norm->in : first.in);
    for (std::size_t index = 0; index < projection.products.size(); ++index) {
        const op::MatMul& each = projection.products[index];
        product.outputs.at(index) = pass.columns(each.out);
        operands.matrices.at(index) = pass.weight(each.matrix);
        operands.products.at(index) = pass.tensor(each.out);
    }
    if (const auto* add = std::get_if<op::Add>(&projection.finish)) {
        product.finish = FINISH_ADD;
        operands.residual = pass.tensor(add->left);
        operands.finished = {pass.tensor(add->out)};
    } else if (const auto* gated = std::get_if<op::SwiGlu>(&projection.finish)) {
        product.finish = FINISH_SWIGLU;
        operands.finished = {pass.tensor(gated->out)};
    } else if (const auto* rotated = std::get_if<op::RotateAndStore>(&projection.finish)) {
        product.finish = FINISH_ROTATE_AND_STORE;
        product.layer = pass.layerOffset(rotated->store.layer);
        operands.finished = {pass.tensor(rotated->query.out), pass.tensor(rotated->key.out)};
    }
    return product;
}

Dispatch matVec(const PassContext& pass, const op::Projection& projection) {
    const Product product = productOf(pass, projection);
    const Tuning& tuning = pass.tuning;
    const std::uint32_t threads =
        std::clamp(std::bit_ceil(ceilDiv(product.columns, CHUNK * tuning.matVecThreadChunks)),
                   tuning.matVecFewestThreads, tuning.matVecMostThreads);
    const std::uint32_t pairs = ceilDiv(product.outputs[0] + product.outputs[1] + product.outputs[2], 2);
    const std::uint32_t groups = ceilDiv(pairs, tuning.matVecPairs);
    const std::uint32_t groupsDown = ceilDiv(groups, mostGroupsOnAnAxis);
    const std::optional<op::RmsNorm>& norm = projection.norm;
    return {pass.cacheKernel(Shader::MatVec, threads,
                             {product.type, product.columns, product.outputs[0], tuning.matVecPairs,
                              product.finish, norm.has_value(),
                              norm ? std::bit_cast<std::uint32_t>(norm->epsilon) : 0}),
            MatVecArguments{product.operands, pass.rowRecords(), pass.angles(), product.layer,
                            norm ? pass.weight(norm->gain) : 0, norm ? pass.tensor(norm->out) : 0},
            {ceilDiv(groups, groupsDown), groupsDown, pass.rows},
            product.weightCount() * pass.rows * tuning.memoryBoundCost};
}

Groups matMulGroups(const Product& product, const MatMulTile& tile, std::uint32_t rows) {
    std::uint32_t across = 0;
    if (product.finish == FINISH_SWIGLU) {
        across = ceilDiv(product.outputs[0], tile.weightRows() / 2);
    } else {
        for (const std::uint32_t outputs : product.outputs) {
            across += ceilDiv(outputs, tile.weightRows());
        }
    }
    // Rows vary fastest, so that workgroups which share weights run together.
    return {ceilDiv(rows, tile.rows()), across, 1};
}

Dispatch matMul(const PassContext& pass, const op::Projection& projection) {
    const Product product = productOf(pass, projection);
    const std::vector<MatMulTile>& tiles = pass.tuning.matMulTiles;
    const MatMulTile& tile = *std::find_if(tiles.begin(), tiles.end() - 1, [&](const MatMulTile& candidate) {
        const Groups groups = matMulGroups(product, candidate, pass.rows);
        return pass.rows > candidate.rows() / 2 && groups[0] * groups[1] >= pass.tuning.matMulFewestGroups;
    });
    return {Kernel{Shader::MatMul,
                   {tile.threadsDown * tile.threadsAcross, product.type, product.finish,
                    product.columns % CHUNK == 0, tile.threadsAcross, tile.threadRows, tile.threadOutputs,
                    tile.stagedChunks}},
            MatMulArguments{product.operands, product.outputs, product.columns, pass.rows},
            matMulGroups(product, tile, pass.rows), product.weightCount() * roundUp(pass.rows, tile.rows())};
}

} // namespace

void lowerProjection(const PassContext& pass, const op::Projection& projection,
                     std::vector<Dispatch>& dispatches) {
    if (pass.program.kind == PassKind::Prefill) {
        dispatches.push_back(matMul(pass, projection));
    } else if (!std::holds_alternative<std::monostate>(projection.finish)) {
        dispatches.push_back(matVec(pass, projection));
    } else {
        for (const op::MatMul& product : projection.products) {
            dispatches.push_back(matVec(pass, {.norm = projection.norm, .products = {product}}));
        }
    }
}

} // namespace lamella::vulkan
