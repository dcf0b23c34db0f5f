#include "backend/cpu/pass.h"

#include "base/timing.h"

#include <algorithm>
#include <bit>

namespace lamella::cpu {
namespace {

/// The operations that take one row at a time, and need nothing from another.
struct RowRunner {
    const Pass& pass;
    std::uint32_t row;

    std::span<float> of(TensorId id) const { return {pass.tensor(id)[row], pass.columnsOf(id)}; }
    float* turns() const {
        return pass.scratchAt<float>(pass.layout.rotaryOffset) +
               std::size_t{row} * pass.program.headShape.headDim;
    }

    void operator()(const op::Supply& supply) const {
        const std::span<float> out = of(supply.out);
        std::ranges::copy(pass.input.supplied.subspan(row * out.size(), out.size()), out.begin());
    }

    void operator()(const op::Embed& embed) const {
        const Matrix& table = pass.weights.matrix(embed.table);
        const TokenId token = pass.input.rows[row].token;
        const WeightTile tile = table.tile(token / panelRows);
        if (table.inPanels) {
            pass.kernels.decodePanelRow(tile, token % panelRows, of(embed.out).data());
        } else {
            decode(table.type, {tile.rows[token % panelRows], table.tileBytes / panelRows}, of(embed.out));
        }
    }

    void operator()(const op::RmsNorm& norm) const {
        const std::span<float> in = of(norm.in);
        for (std::size_t first = 0; first < in.size(); first += norm.width) {
            pass.kernels.rmsNorm(in.subspan(first, norm.width), pass.weights.vector(norm.gain), norm.epsilon,
                                 &of(norm.out)[first]);
        }
    }

    void operator()(const op::Rope& rope) const {
        pass.kernels.rotate(of(rope.in), {turns(), pass.program.headShape.headDim}, of(rope.out).data());
    }

    void operator()(const op::Store& store) const {
        const CacheShape& cache = pass.cache;
        const PassRow& own = pass.input.rows[row];
        const std::uint64_t rowBytes = cache.rowBytes();
        for (const bool value : {false, true}) {
            std::byte* to = bytesOf(*own.ownPage) +
                            cache.rowOffset(store.layer, value, 0, own.position % cache.pageTokens);
            const std::span<float> heads = of(value ? store.value : store.key);
            for (std::size_t first = 0; first < heads.size();
                 first += cache.headDim, to += cache.pageTokens * rowBytes) {
                pass.kernels.storeCacheRow(cache.type, heads.subspan(first, cache.headDim), {to, rowBytes});
            }
        }
    }

    void operator()(const op::Add& add) const { combine(pass.kernels.add, add.left, add.right, add.out); }
    void operator()(const op::SwiGlu& gated) const {
        combine(pass.kernels.swiGlu, gated.gate, gated.up, gated.out);
    }

    void combine(Kernels::Elementwise kernel, TensorId left, TensorId right, TensorId out) const {
        kernel({of(left).data()}, {of(right).data()}, 1, pass.columnsOf(out), {of(out).data()});
    }

    void operator()(const op::Edit& edit) const {
        const std::span<float> out = of(edit.out);
        std::ranges::copy(of(edit.in), out.begin());
        if (!edit.positions.contains(pass.input.rows[row].position)) {
            return;
        }
        for (std::uint32_t column = edit.columns.begin; column < edit.columns.end; ++column) {
            out[column] = edit.factor == 0 ? 0 : out[column] * edit.factor;
            if (edit.values) {
                out[column] +=
                    std::bit_cast<float>(pass.program.constants[*edit.values + column - edit.columns.begin]);
            }
        }
    }

    void operator()(const op::RotateAndStore& fused) const {
        if (fused.norms) {
            std::ranges::for_each(*fused.norms, *this);
        }
        (*this)(fused.query);
        (*this)(fused.key);
        (*this)(fused.store);
    }
};

struct OperationRunner {
    const Pass& pass;
    const op::Projection* nextProjection;

    template <class Rowwise>
    void operator()(const Rowwise& operation) const {
        pass.forEachRow([&](std::uint32_t row) { RowRunner{pass, row}(operation); });
    }

    void operator()(const op::Attend& attend) const { runAttention(pass, attend); }
    void operator()(const op::MatMul& product) const {
        runProducts(pass, {.products = {product}}, nextProjection);
    }

    void operator()(const op::Projection& projection) const {
        if (projection.norm) {
            (*this)(*projection.norm);
        }
        runProducts(pass, projection, nextProjection);
        if (const auto* rotation = std::get_if<op::RotateAndStore>(&projection.finish)) {
            (*this)(*rotation);
        }
    }
};

} // namespace

Rows<float> Pass::tensor(TensorId id) const {
    const TensorPlace& place = layout.tensors[id];
    const TensorShape& shape = program.tensors[id];
    if (place.region == TensorPlace::Region::Nowhere) {
        return {};
    }
    return {reinterpret_cast<float*>((place.region == TensorPlace::Region::Scratch ? scratch : results) +
                                     place.offset),
            shape.perPosition ? std::size_t{shape.columns} * layout.limits.capturedPositions
                              : strideOf(shape.columns)};
}

void runPass(const Pass& pass) {
    for (std::uint32_t sequence = 0; sequence < pass.input.sequences.size(); ++sequence) {
        std::ranges::transform(pass.input.sequences[sequence], pass.pageTable(sequence),
                               [](const std::shared_ptr<Page>& page) { return bytesOf(*page); });
    }
    pass.forEachRow([&](std::uint32_t row) {
        pass.program.rotary.turnsAt(pass.input.rows[row].position, RowRunner{pass, row}.turns());
    });
    const std::vector<Operation>& operations = pass.program.operations;
    for (auto operation = operations.begin(); operation != operations.end(); ++operation) {
        const auto next = std::find_if(operation + 1, operations.end(), [](const Operation& later) {
            return std::holds_alternative<op::Projection>(later);
        });
        const bool waitsForMemory = pass.program.kind == PassKind::Decode && next != operations.end();
        const OperationRunner runner{pass, waitsForMemory ? &std::get<op::Projection>(*next) : nullptr};
        if (pass.input.seconds.empty()) {
            std::visit(runner, *operation);
        } else {
            pass.input.seconds[operation - operations.begin()] =
                secondsFor([&] { std::visit(runner, *operation); });
        }
    }
}

} // namespace lamella::cpu
