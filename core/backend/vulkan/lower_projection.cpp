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
    /// Whether all its matrices are.
    bool quantised = true;
    std::uint64_t weightBytes = 0;

    /// How many workgroups the outputs make, when each takes `weightRows` rows of one matrix or of a gated
    /// pair.
    std::uint32_t groupsOf(std::uint32_t weightRows) const {
        if (finish == FINISH_SWIGLU) {
            return ceilDiv(outputs[0], weightRows / 2);
        }
        return ceilDiv(outputs[0], weightRows) + ceilDiv(outputs[1], weightRows) +
               ceilDiv(outputs[2], weightRows);
    }

    bool isBiased() const { return operands.biases != std::array<Address, 3>{}; }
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
        product.quantised = product.quantised && isQuantised(pass.placements[each.matrix].type);
        product.weightBytes += pass.placements[each.matrix].stride * pass.columns(each.out);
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

Dispatch matVec(const PassContext& pass, const Product& product, const std::optional<op::RmsNorm>& norm,
                Rounding rounding) {
    const Tuning& tuning = pass.tuning;
    const bool integer = rounding == Rounding::TwoBytes;
    const MatVecShape& shape = (integer ? tuning.integerMatVec : tuning.matVec)
                                   .at(product.outputCount() < tuning.largeMatVecOutputs ? 0 : 1);
    const std::uint32_t pieces = ceilDiv(product.columns, integer ? SPAN : CHUNK);
    const std::uint32_t threads =
        integer ? shape.mostThreads : std::min(roundUp(pieces, 32), shape.mostThreads);
    const std::uint32_t team = integer ? shape.teamThreads : threads;
    // As even as the batches can be, so that the last is not mostly padding.
    const std::uint32_t batch = ceilDiv(ceilDiv(pieces, team), ceilDiv(pieces, team * shape.mostBatched));
    const std::uint32_t groups = product.groupsOf(2 * shape.pairs);
    const std::uint32_t groupsDown = ceilDiv(groups, mostGroupsOnAnAxis);
    return {pass.cacheKernel(
                integer ? Shader::MatVecInteger : Shader::MatVec, threads,
                {product.types[0], product.types[1], product.types[2], product.outputs[0], product.outputs[1],
                 product.outputs[2], product.columns, shape.pairs, product.finish, norm.has_value(),
                 norm ? std::bit_cast<std::uint32_t>(norm->epsilon) : 0, batch, team, product.isBiased()}),
            MatVecArguments{product.operands, norm ? pass.weight(norm->gain) : 0,
                            norm ? pass.tensor(norm->out) : 0,
                            static_cast<std::uint32_t>(pass.layout.rotaryOffset), product.layer},
            {pass.rows, ceilDiv(groups, groupsDown), groupsDown},
            product.weightCount() * pass.rows * tuning.memoryBoundCost};
}

/// One of prefill's product kernels.
struct TiledKernel {
    Shader shader;
    std::uint32_t inputType;
    std::span<const MatMulTile> tiles;
    std::uint32_t fewestGroups;
    /// What a worker multiplies at once.
    MatrixCores unit{1, 1, 1, 1};
};

TiledKernel tiledKernel(const Tuning& tuning, Rounding rounding) {
    if (tuning.abilities.matrixCores) {
        return {Shader::MatMulCooperative, TYPE_F16, tuning.matrixTiles, tuning.fewestMatrixGroups,
                *tuning.abilities.matrixCores};
    }
    if (rounding == Rounding::Byte) {
        return {Shader::MatMulInteger, TYPE_BYTES, tuning.integerTiles, tuning.fewestGroups};
    }
    return {Shader::MatMul, TYPE_F32, tuning.matMulTiles, tuning.fewestGroups};
}

Dispatch roundInputs(const PassContext& pass, const RoundInputsArguments& arguments, std::uint32_t type) {
    const std::uint32_t pieces = ceilDiv(arguments.columns, type == TYPE_BYTES ? SPAN : CHUNK);
    const std::uint32_t threads = std::min(pass.tuning.threads, roundUp(pieces, 64));
    return {
        Kernel{Shader::RoundInputs, {threads, type}}, arguments, {ceilDiv(pieces, threads), pass.rows, 1}};
}

Dispatch matMul(const PassContext& pass, const Product& product, const TiledKernel& kernel) {
    const MatrixCores& unit = kernel.unit;
    const auto rowsOf = [&](const MatMulTile& tile) { return tile.workersDown * tile.sumsDown * unit.rows; };
    // Rows vary fastest, so that workgroups which share weights run together.
    const auto groupsOf = [&](const MatMulTile& tile) {
        return Groups{ceilDiv(pass.rows, rowsOf(tile)),
                      product.groupsOf(tile.workersAcross * tile.sumsAcross * unit.outputs), 1};
    };
    const MatMulTile& tile =
        *std::find_if(kernel.tiles.begin(), kernel.tiles.end() - 1, [&](const MatMulTile& larger) {
            const Groups groups = groupsOf(larger);
            return pass.rows > rowsOf(larger) / 2 && groups[0] * groups[1] >= kernel.fewestGroups;
        });
    const std::uint32_t weightPiece = product.quantised && kernel.inputType != TYPE_F32 ? SPAN / CHUNK : 1;
    return {Kernel{kernel.shader,
                   {tile.workersDown * tile.workersAcross * unit.lanes, product.types[0], product.types[1],
                    product.types[2], product.finish, product.isBiased(),
                    product.columns % (CHUNK * tile.stagedChunks) == 0, tile.stagedChunks, tile.workersDown,
                    tile.workersAcross, tile.sumsDown, tile.sumsAcross, unit.rows, unit.outputs,
                    kernel.inputType, weightPiece, unit.depth}},
            MatMulArguments{product.operands, product.outputs, product.columns, pass.rows}, groupsOf(tile),
            product.weightCount() * roundUp(pass.rows, rowsOf(tile)) / pass.tuning.matrixGain};
}

} // namespace

void lowerProjection(const PassContext& pass, const op::Projection& projection,
                     std::vector<Dispatch>& dispatches) {
    Product product = productOf(pass, projection);
    const Rounding rounding = pass.tuning.productRounding(pass.program.kind, product.quantised);
    if (pass.program.kind == PassKind::Decode) {
        dispatches.push_back(matVec(pass, product, projection.norm, rounding));
    } else {
        const TiledKernel kernel = tiledKernel(pass.tuning, rounding);
        if (rounding != Rounding::None) {
            const Address rounded = pass.scratch + pass.layout.roundedInputOffset;
            dispatches.push_back(
                roundInputs(pass, {product.operands.source, rounded, product.columns}, kernel.inputType));
            product.operands.source = rounded;
        }
        dispatches.push_back(matMul(pass, product, kernel));
    }
    dispatches.back().weightBytes = product.weightBytes;
}

} // namespace lamella::vulkan
