#include "backend/cpu/pass.h"

#include <algorithm>
#include <utility>

namespace lamella::cpu {
namespace {

enum class InputForm : std::uint8_t { Plain, Quantised, Packed };

/// Up to three products of one input. A task works out one tile, and finishes it while it is in the cache. It
/// holds copies of all that a task needs, because each line that is fetched from another core costs as much
/// as 8 KB of weights.
class alignas(64) Products {
public:
    Products(const Pass& pass, const op::Projection& projection)
        : kernels_(pass.kernels), rows_(pass.rows()), input_(pass.tensor(projection.products.front().in)),
          quantised_(pass.scratchAt<InputChunk>(pass.layout.quantisedInputOffset)),
          packed_(pass.scratchAt<float>(pass.layout.packedInputOffset)) {
        if (const auto* gate = std::get_if<op::SwiGlu>(&projection.finish)) {
            gated_ = true;
            finished_ = pass.tensor(gate->out);
        } else if (const auto* add = std::get_if<op::Add>(&projection.finish)) {
            addend_ = pass.tensor(add->left);
            finished_ = pass.tensor(add->out);
        }
        for (std::size_t index = 0; index < projection.products.size(); ++index) {
            const op::MatMul& product = projection.products[index];
            const Matrix& matrix = pass.weights.matrix(product.matrix);
            const DType operand = operandTypeFor(kernels_, pass.exact, pass.program.kind, rows_, matrix.type);
            const bool plain = !matrix.inPanels && pass.program.kind == PassKind::Decode;
            const InputForm form = isQuantised(operand) ? InputForm::Quantised
                                   : plain              ? InputForm::Plain
                                                        : InputForm::Packed;
            // There is room for one packed form, and floats suit every type of weight.
            asBfloats_ = asBfloats_ && (form != InputForm::Packed || operand == DType::BF16);
            parts_.at(index) = {matrix, pass.tensor(product.out),
                                product.bias ? pass.weights.vector(*product.bias) : nullptr,
                                gated_ && index > 0 ? 0 : ceilDiv(matrix.rows, panelRows), form};
        }
        // A quantised product's sums have to stay in the first-level cache, and any input in the second.
        const bool tall = !uses(InputForm::Quantised) && columns() <= 1024;
        const std::uint32_t mostRows = tall ? tileRows : tileRows / 2;
        tileHeight_ = roundUp(ceilDiv(rows_, ceilDiv(rows_, mostRows)), packedRowMultiple);
        rowTiles_ = ceilDiv(rows_, tileHeight_);
    }

    void run(const Pass& pass) const {
        if (uses(InputForm::Quantised) || uses(InputForm::Packed)) {
            pass.forEachRow([this](std::uint32_t row) { prepareInput(row); });
        }
        pass.inParallel(tasks(), [this](std::uint32_t task) { runTile(task); });
    }

    /// The first weights that a thread will read.
    ThreadPool::Reads readsOf(const ThreadPool& pool, std::uint32_t thread) const {
        constexpr std::uint64_t mostBytes = 128U << 10U;
        const Tile tile = tileOf(std::min(pool.firstTaskOf(thread, tasks()), tasks() - 1));
        const auto bytesOf = [&](const Matrix& matrix, std::uint64_t most) {
            const std::uint64_t first = tile.index * matrix.tileBytes;
            return std::span(matrix.bytes + first,
                             std::min(most, matrix.rows * matrix.tileBytes / panelRows - first));
        };
        if (gated_) {
            return {bytesOf(parts_[0].matrix, mostBytes / 2), bytesOf(parts_[1].matrix, mostBytes / 2)};
        }
        return {bytesOf(parts_[tile.part].matrix, mostBytes)};
    }

private:
    struct Part {
        Matrix matrix;
        /// Nowhere if only the finish needs it.
        Rows<float> out;
        const float* bias = nullptr;
        /// A gate's task takes the same tile of both its products.
        std::uint32_t tiles = 0;
        InputForm form = InputForm::Plain;
    };

    struct Tile {
        std::uint32_t part;
        std::uint32_t index;
        std::uint32_t firstRow;
        std::uint32_t rows;
        std::uint32_t outputs;

        Rows<float> of(Rows<float> tensor) const {
            return tensor.from(firstRow, std::size_t{index} * panelRows);
        }
    };

    bool uses(InputForm form) const { return std::ranges::find(parts_, form, &Part::form) != parts_.end(); }
    std::uint32_t outputTiles() const { return parts_[0].tiles + parts_[1].tiles + parts_[2].tiles; }
    std::uint32_t tasks() const { return outputTiles() * rowTiles_; }
    std::uint32_t columns() const { return parts_[0].matrix.columns; }
    std::uint32_t rowsFrom(std::uint32_t firstRow) const { return std::min(tileHeight_, rows_ - firstRow); }

    InputChunk* quantisedFrom(std::uint32_t row) const {
        return quantised_ + quantisedInputBytes(row, columns()) / sizeof(InputChunk);
    }
    float* packedFrom(std::uint32_t row) const {
        return packed_ + packedInputBytes(row, columns()) / sizeof(float);
    }

    /// Neighbouring tasks share their rows, which then stay with one core from one operation to the next.
    Tile tileOf(std::uint32_t task) const {
        std::uint32_t part = 0;
        std::uint32_t index = task % outputTiles();
        for (; index >= parts_[part].tiles; ++part) {
            index -= parts_[part].tiles;
        }
        const std::uint32_t firstRow = task / outputTiles() * tileHeight_;
        return {part, index, firstRow, rowsFrom(firstRow),
                std::min(panelRows, parts_[part].matrix.rows - index * panelRows)};
    }

    void prepareInput(std::uint32_t row) const {
        const std::span<const float> values(input_[row], columns());
        const std::uint32_t inTile = row % tileHeight_;
        const std::uint32_t firstRow = row - inTile;
        if (uses(InputForm::Quantised)) {
            kernels_.quantiseInput(values, quantisedFrom(firstRow) + inTile, rowsFrom(firstRow));
        }
        if (uses(InputForm::Packed)) {
            kernels_.packInput(values, asBfloats_, inTile, rowsFrom(firstRow), packedFrom(firstRow));
        }
    }

    void runTile(std::uint32_t task) const {
        const Tile tile = tileOf(task);
        if (const Part& part = parts_[tile.part];
            part.form == InputForm::Plain && part.matrix.pairedHeadDim != 0 && finished_.first == nullptr) {
            return runInFileOrder(part, tile);
        }
        // The finish would otherwise wait for these, which another core has or had.
        const Rows<float> result = finished_.first != nullptr ? finished_ : parts_[tile.part].out;
        for (std::uint32_t row = 0; row < tile.rows; ++row) {
            for (const std::size_t column : {0U, panelRows / 2}) {
                __builtin_prefetch(tile.of(result)[row] + column, 1, 2);
                __builtin_prefetch(tile.of(addend_.first != nullptr ? addend_ : result)[row] + column, 0, 2);
            }
        }
        alignas(64) float values[2][tileRows * panelRows];
        const Rows<float> first{values[0], panelRows};
        const Rows<float> second{values[1], panelRows};
        multiply(parts_[tile.part], tile, first);
        if (gated_) {
            multiply(parts_[1], tile, second);
            kernels_.swiGlu(first, second, tile.rows, tile.outputs, tile.of(finished_));
        } else if (addend_.first != nullptr) {
            kernels_.add(tile.of(addend_), first, tile.rows, tile.outputs, tile.of(finished_));
        }
    }

    /// A tile of outputs would take every second row of the file, which is much slower to read.
    void runInFileOrder(const Part& part, const Tile& tile) const {
        Matrix inOrder = part.matrix;
        const std::uint32_t headDim = std::exchange(inOrder.pairedHeadDim, 0);
        alignas(64) float values[tileRows][panelRows];
        kernels_.multiplyRows(inOrder.tile(tile.index), input_.from(tile.firstRow, 0), tile.rows, values[0]);
        std::uint32_t inHead = tile.index * panelRows % headDim;
        for (std::uint32_t lane = 0; lane < tile.outputs; ++lane) {
            const std::uint32_t output =
                tile.index * panelRows + lane - inHead + inHead / 2 + inHead % 2 * (headDim / 2);
            const float bias = part.bias != nullptr ? part.bias[output] : 0;
            for (std::uint32_t row = 0; row < tile.rows; ++row) {
                part.out[tile.firstRow + row][output] = values[row][lane] + bias;
            }
            inHead = inHead + 1 == headDim ? 0 : inHead + 1;
        }
    }

    void multiply(const Part& part, const Tile& tile, Rows<float> values) const {
        const WeightTile weights = part.matrix.tile(tile.index);
        if (part.form == InputForm::Quantised) {
            kernels_.multiplyQuantised(weights, quantisedFrom(tile.firstRow), tile.rows, values.first);
        } else if (part.form == InputForm::Packed) {
            kernels_.multiplyPacked(weights, packedFrom(tile.firstRow), asBfloats_, tile.rows, values.first);
        } else {
            kernels_.multiplyRows(weights, input_.from(tile.firstRow, 0), tile.rows, values.first);
        }
        if (part.bias != nullptr) {
            kernels_.add(values, {part.bias + std::size_t{tile.index} * panelRows, 0}, tile.rows,
                         tile.outputs, values);
        }
        for (std::uint32_t row = 0; part.out.first != nullptr && row < tile.rows; ++row) {
            std::copy_n(values[row], tile.outputs, tile.of(part.out)[row]);
        }
    }

    const Kernels& kernels_;
    std::uint32_t rows_;
    std::uint32_t tileHeight_ = 0;
    std::uint32_t rowTiles_ = 0;
    bool asBfloats_ = true;
    bool gated_ = false;
    Rows<const float> input_;
    InputChunk* quantised_;
    float* packed_;
    Rows<float> addend_;
    Rows<float> finished_;
    std::array<Part, 3> parts_{};
};

} // namespace

DType operandTypeFor(const Kernels& kernels, bool exact, PassKind kind, std::uint32_t rows, DType weights) {
    if (exact) {
        return DType::F32;
    }
    // A few rows wait for the weights, so rounding them would buy nothing.
    constexpr std::uint32_t fewRows = 4;
    const bool bfloats =
        kernels.hasBfloatProducts && kind == PassKind::Prefill && rows > fewRows && weights == DType::BF16;
    return isQuantised(weights) ? DType::Q8_0 : bfloats ? DType::BF16 : DType::F32;
}

void runProducts(const Pass& pass, const op::Projection& projection, const op::Projection* next) {
    if (next != nullptr) {
        const Products upcoming(pass, *next);
        for (std::uint32_t thread = 0; thread < pass.pool.size(); ++thread) {
            pass.pool.expect(thread, upcoming.readsOf(pass.pool, thread));
        }
    }
    Products(pass, projection).run(pass);
}

} // namespace lamella::cpu
