#include "backend/cpu/pass.h"

#include <algorithm>

namespace lamella::cpu {
namespace {

enum class InputForm : std::uint8_t { Plain, Quantised, Packed };

/// Up to three products of one input. A task works out one tile, and finishes it while it is in the cache.
class Products {
public:
    Products(const Pass& pass, const op::Projection& projection)
        : pass_(pass), products_(projection.products), add_(std::get_if<op::Add>(&projection.finish)),
          gate_(std::get_if<op::SwiGlu>(&projection.finish)), input_(pass.tensor(products_.front().in)),
          columns_(pass.columnsOf(products_.front().in)), rows_(pass.rows()) {
        for (std::size_t index = 0; index < products_.size(); ++index) {
            const Weight& matrix = pass.weights[products_[index].matrix];
            const DType operand = operandTypeFor(pass.kernels, pass.exact, pass.program.kind, matrix.type);
            const bool inPlace = !isQuantised(matrix.type) && pass.program.kind == PassKind::Decode;
            forms_.at(index) = isQuantised(operand) ? InputForm::Quantised
                               : inPlace            ? InputForm::Plain
                                                    : InputForm::Packed;
            // There is room for one packed form, and floats suit every type of weight.
            asBfloats_ = asBfloats_ && (forms_.at(index) != InputForm::Packed || operand == DType::BF16);
            outputTiles_.at(index) = gate_ != nullptr && index > 0 ? 0 : ceilDiv(matrix.rows, panelRows);
        }
        // Quantised products add to the tile all the time, so theirs has to stay in the first-level cache.
        const std::uint32_t mostRows = uses(InputForm::Quantised) ? tileRows / 2 : tileRows;
        tileHeight_ = roundUp(ceilDiv(rows_, ceilDiv(rows_, mostRows)), packedRowMultiple);
        rowTiles_ = ceilDiv(rows_, tileHeight_);
    }

    void run() const {
        if (uses(InputForm::Quantised) || uses(InputForm::Packed)) {
            pass_.forEachRow([this](std::uint32_t row) { prepareInput(row); });
        }
        pass_.inParallel((outputTiles_[0] + outputTiles_[1] + outputTiles_[2]) * rowTiles_,
                         [this](std::uint32_t task) { runTile(task); });
    }

private:
    struct Tile {
        std::uint32_t index;
        std::uint32_t firstRow;
        std::uint32_t rows;
        std::uint32_t outputs;

        Rows<float> of(Rows<float> tensor) const {
            return tensor.from(firstRow, std::size_t{index} * panelRows);
        }
    };

    bool uses(InputForm form) const { return std::ranges::find(forms_, form) != forms_.end(); }
    std::uint32_t rowsFrom(std::uint32_t firstRow) const { return std::min(tileHeight_, rows_ - firstRow); }

    InputChunk* quantisedFrom(std::uint32_t firstRow) const {
        return pass_.scratchAt<InputChunk>(pass_.layout.quantisedInputOffset +
                                           quantisedInputBytes(firstRow, columns_));
    }
    float* packedFrom(std::uint32_t firstRow) const {
        return pass_.scratchAt<float>(pass_.layout.packedInputOffset + packedInputBytes(firstRow, columns_));
    }

    void prepareInput(std::uint32_t row) const {
        const std::span<const float> values(input_[row], columns_);
        const std::uint32_t inTile = row % tileHeight_;
        const std::uint32_t firstRow = row - inTile;
        if (uses(InputForm::Quantised)) {
            pass_.kernels.quantiseInput(values, quantisedFrom(firstRow) + inTile, rowsFrom(firstRow));
        }
        if (uses(InputForm::Packed)) {
            pass_.kernels.packInput(values, asBfloats_, inTile, rowsFrom(firstRow), packedFrom(firstRow));
        }
    }

    void runTile(std::uint32_t task) const {
        std::size_t which = 0;
        std::uint32_t index = task / rowTiles_;
        for (; index >= outputTiles_[which]; ++which) {
            index -= outputTiles_[which];
        }
        const std::uint32_t firstRow = task % rowTiles_ * tileHeight_;
        const Tile tile{index, firstRow, rowsFrom(firstRow),
                        std::min(panelRows, pass_.columnsOf(products_[which].out) - index * panelRows)};
        alignas(64) float values[2][tileRows * panelRows];
        const Rows<float> first{values[0], panelRows};
        const Rows<float> second{values[1], panelRows};
        multiply(which, tile, first);
        if (gate_ != nullptr) {
            multiply(1, tile, second);
            pass_.kernels.swiGlu(first, second, tile.rows, tile.outputs, tile.of(pass_.tensor(gate_->out)));
        } else if (add_ != nullptr) {
            pass_.kernels.add(tile.of(pass_.tensor(add_->left)), first, tile.rows, tile.outputs,
                              tile.of(pass_.tensor(add_->out)));
        }
    }

    void multiply(std::size_t which, const Tile& tile, Rows<float> values) const {
        const op::MatMul& product = products_[which];
        const Kernels& kernels = pass_.kernels;
        const WeightTile weights = pass_.weights.tile(product.matrix, tile.index);
        if (forms_[which] == InputForm::Quantised) {
            kernels.multiplyQuantised(weights, quantisedFrom(tile.firstRow), tile.rows, values.first);
        } else if (forms_[which] == InputForm::Packed) {
            kernels.multiplyPacked(weights, packedFrom(tile.firstRow), asBfloats_, tile.rows, values.first);
        } else {
            for (std::uint32_t row = 0; row < tile.rows; ++row) {
                kernels.multiplyRow(weights, input_[tile.firstRow + row], values[row]);
            }
        }
        if (product.bias) {
            const float* bias = pass_.weights.vector(*product.bias) + std::size_t{tile.index} * panelRows;
            kernels.add(values, {bias, 0}, tile.rows, tile.outputs, values);
        }
        if (const Rows<float> out = pass_.tensor(product.out); out.first != nullptr) {
            for (std::uint32_t row = 0; row < tile.rows; ++row) {
                std::copy_n(values[row], tile.outputs, tile.of(out)[row]);
            }
        }
    }

    const Pass& pass_;
    std::span<const op::MatMul> products_;
    const op::Add* add_;
    const op::SwiGlu* gate_;
    Rows<const float> input_;
    std::uint32_t columns_;
    std::uint32_t rows_;
    bool asBfloats_ = true;
    std::array<InputForm, 3> forms_{};
    /// A gate's task takes the same tile of both its products.
    std::array<std::uint32_t, 3> outputTiles_{};
    std::uint32_t tileHeight_ = 0;
    std::uint32_t rowTiles_ = 0;
};

} // namespace

DType operandTypeFor(const Kernels& kernels, bool exact, PassKind kind, DType weights) {
    if (exact) {
        return DType::F32;
    }
    const bool bfloats = kernels.hasBfloatProducts && kind == PassKind::Prefill && weights == DType::BF16;
    return isQuantised(weights) ? DType::Q8_0 : bfloats ? DType::BF16 : DType::F32;
}

void runProducts(const Pass& pass, const op::Projection& projection) {
    Products(pass, projection).run();
}

} // namespace lamella::cpu
