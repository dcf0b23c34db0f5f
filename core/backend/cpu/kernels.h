#pragma once

#include "base/panel.h"
#include "plan/processor_inputs.h"
#include "program/tap.h"

#include <algorithm>
#include <string_view>
#include <vector>

// The vectorised functions. They know no operations, threads or plans.
namespace lamella::cpu {

/// Rows of floats, `stride` apart.
template <class Float>
struct Rows {
    Float* first = nullptr;
    std::size_t stride = 0;

    Float* operator[](std::size_t row) const { return first + row * stride; }
    Rows from(std::size_t row, std::size_t column) const { return {(*this)[row] + column, stride}; }
    operator Rows<const Float>() const { return {first, stride}; }
};

/// A product is worked out a tile at a time: `panelRows` outputs for each of some rows, with no padding.
inline constexpr std::uint32_t tileRows = 264;
static_assert(tileRows % packedRowMultiple == 0);

/// The outputs of one tile: a panel of a quantised matrix, or rows of a floating-point one as its file has
/// them. Where the matrix ends early, its last row repeats.
struct WeightTile {
    DType type = DType::F32;
    std::uint32_t columns = 0;
    const std::byte* panel = nullptr;
    std::array<const std::byte*, panelRows> rows;
    /// The rows of the next tile, which are likely to be wanted next.
    std::span<const std::byte> below;
};

/// The most columns that a head can have.
inline constexpr std::uint32_t widestHead = 512;

/// One KV head of one layer, as a row of a pass sees it.
struct CacheView {
    DType type = DType::F16;
    std::uint32_t headDim = 0;
    std::uint32_t pageTokens = 0;
    std::size_t rowBytes = 0;
    /// From a page's start to the head's first key and first value.
    std::size_t keys = 0;
    std::size_t values = 0;
    const std::byte* const* pages = nullptr;
    /// Holds `ownPosition`, in place of the table's page.
    const std::byte* ownPage = nullptr;
    std::uint32_t ownPosition = 0;
    /// 0 for none.
    std::uint32_t window = 0;
    /// `begin, end, reach` triples.
    std::span<const std::uint32_t> hidden;

    /// The first of `positions`, as many as lie together.
    std::span<const std::byte> runAt(bool ofValues, Range positions) const {
        const std::uint32_t slot = positions.begin % pageTokens;
        const bool own = positions.begin == ownPosition;
        const std::uint32_t rows =
            own ? 1 : std::min(std::min(positions.end, ownPosition) - positions.begin, pageTokens - slot);
        return {(own ? ownPage : pages[positions.begin / pageTokens]) + (ofValues ? values : keys) +
                    slot * rowBytes,
                rows * rowBytes};
    }
    std::uint32_t firstSeenFrom(std::uint32_t position) const {
        return window != 0 && position >= window ? position + 1 - window : 0;
    }
    /// How far after `position` the first query stands that does not see it.
    std::uint32_t reachOf(std::uint32_t position) const {
        std::uint32_t reach = window == 0 ? INT32_MAX : std::min<std::uint32_t>(window, INT32_MAX);
        for (std::size_t index = 0; index < hidden.size(); index += 3) {
            if (Range{hidden[index], hidden[index + 1]}.contains(position)) {
                reach = std::min(reach, hidden[index + 2]);
            }
        }
        return reach;
    }
};

/// Some heads of one row, over a slice of the positions that it sees.
struct SliceAttention {
    static constexpr std::uint32_t mostHeads = 16;

    CacheView cache;
    Range positions;
    std::uint32_t heads = 0;
    const float* queries = nullptr;
    /// For each head: the weighted sum of the values, the largest score, and the sum of the weights.
    Rows<float> partials;
    /// For each head, by position; null if they are not wanted.
    Rows<float> scores;
};

/// Heads of consecutive rows, over all that they see.
struct BlockAttention {
    static constexpr std::uint32_t mostQueries = 96;

    struct Query {
        const float* values;
        float* mixed;
        std::uint32_t position;
    };
    CacheView cache;
    /// By rising position.
    std::span<const Query> queries;
};

/// The kernels for one instruction set.
struct Kernels {
    /// What follows `cpu:` in a device's id, and the name for people.
    std::string_view id;
    std::string_view name;
    bool hasBfloatProducts = false;

    /// Chunk `c` of the row goes to `chunks[c * stride]`.
    void (*quantiseInput)(std::span<const float> row, InputChunk* chunks, std::size_t stride);
    /// `chunks` holds `rows` chunks for the first 32 columns, then for the next.
    void (*multiplyQuantised)(const WeightTile& weights, const InputChunk* chunks, std::uint32_t rows,
                              float* tile);

    /// Packs `values` as row `row` of a tile's `rows`: floats, or pairs of bfloat16s. They take whole chunks
    /// of columns, and a multiple of `packedRowMultiple` rows.
    void (*packInput)(std::span<const float> values, bool asBfloats, std::uint32_t row, std::uint32_t rows,
                      float* packed);
    void (*multiplyPacked)(const WeightTile& weights, const float* packed, bool asBfloats, std::uint32_t rows,
                           float* tile);
    /// For floating-point weights and a few rows, which need no packing. No row's result depends on the
    /// others.
    void (*multiplyRows)(const WeightTile& weights, Rows<const float> inputs, std::uint32_t rows,
                         float* tile);
    void (*decodePanelRow)(const WeightTile& weights, std::uint32_t row, float* values);

    void (*attendSlice)(const SliceAttention& work);
    void (*attendBlock)(const BlockAttention& work);
    /// `exp(score - top) / total`
    void (*softmax)(std::span<const float> scores, float top, float total, float* weights);

    void (*rmsNorm)(std::span<const float> in, const float* gain, float epsilon, float* out);
    /// `turns` are those of `Rotary::turnsAt`, and serve every head.
    void (*rotate)(std::span<const float> in, std::span<const float> turns, float* out);
    /// As `encodeCacheRow`.
    void (*storeCacheRow)(DType type, std::span<const float> values, std::span<std::byte> row);
    using Elementwise = void (*)(Rows<const float> left, Rows<const float> right, std::uint32_t rows,
                                 std::uint32_t columns, Rows<float> out);
    Elementwise add;
    Elementwise swiGlu;

    /// Reads every byte, and nothing more is done with them: the speed that decoding cannot pass.
    std::uint32_t (*readThrough)(std::span<const std::byte> bytes, bool severalStreams);
    /// Runs `rounds` of the widest float32 multiply-adds, and returns how many products that was.
    std::uint64_t (*multiplyInRegisters)(std::uint64_t rounds);
};

/// Those that this processor can run, the fastest first.
std::vector<Kernels> usableKernels();

} // namespace lamella::cpu
