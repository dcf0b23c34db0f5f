// Decodes a run of cache rows once, for all the queries that share them.
#if defined(LAMELLA_CACHE_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_CACHE_TILE_INL
#undef LAMELLA_CACHE_TILE_INL
#else
#define LAMELLA_CACHE_TILE_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

/// Keys or values at `positions` positions, cut into vectors: first every position's first vector.
struct CacheTile {
    static constexpr std::size_t positions = 32;
    static constexpr std::size_t vectorStep = positions * lanes;

    /// Rows past `range`, and columns from the head's end to `width`, are zero.
    void load(const CacheView& cache, bool ofValues, Range range, std::size_t width) {
        switch (cache.type) {
        case DType::F16:
            return loadRows<DType::F16>(cache, ofValues, range, width);
        case DType::BF16:
            return loadRows<DType::BF16>(cache, ofValues, range, width);
        case DType::F32:
            return loadRows<DType::F32>(cache, ofValues, range, width);
        default:
            return loadRows<DType::Q8_0>(cache, ofValues, range, width);
        }
    }

    const float* at(std::size_t position, std::size_t column) const {
        return values + column / lanes * vectorStep + position * lanes + column % lanes;
    }

    HWY_ALIGN float values[widestHead * positions];

private:
    template <DType Type>
    HWY_NOINLINE void loadRows(const CacheView& cache, bool ofValues, Range range, std::size_t width) {
        const std::size_t plane = ofValues ? cache.values : cache.keys;
        const std::size_t columns = cache.headDim;
        const std::size_t rowBytes = cache.rowBytes;
        const auto rowAt = [&](std::uint32_t position) {
            return cache.pages[position / cache.pageTokens] + plane + position % cache.pageTokens * rowBytes;
        };
        float* to = values;
        for (std::uint32_t position = range.begin; position < range.end;) {
            // A run lies in one page.
            const bool own = position == cache.ownPosition;
            const std::uint32_t slot = position % cache.pageTokens;
            const std::uint32_t end =
                own ? position + 1
                    : std::min({range.end, position - slot + cache.pageTokens, cache.ownPosition});
            const std::byte* row = own ? cache.ownPage + plane + slot * rowBytes : rowAt(position);
            const std::byte* ahead =
                position + positions < cache.ownPosition ? rowAt(position + positions) : row;
            for (; position < end; ++position, row += rowBytes, ahead += rowBytes, to += lanes) {
                for (std::size_t line = 0; line < rowBytes; line += cacheLine) {
                    __builtin_prefetch(ahead + line, 0, 2);
                }
                decodeRow<Type>(row, columns, width, to);
            }
        }
        for (; to < values + vectorStep; to += lanes) {
            decodeRow<DType::F32>(nullptr, 0, width, to);
        }
    }

    template <DType Type>
    static HWY_INLINE void decodeRow(const std::byte* row, std::size_t columns, std::size_t width,
                                     float* to) {
        std::size_t column = 0;
        if constexpr (Type == DType::Q8_0) {
            const std::size_t codes = roundUp(columns, chunkColumns);
            for (; column < std::min(codes, width); column += lanes) {
                std::uint16_t scale[lanes];
                std::memcpy(scale, row + codes + column / chunkColumns * 2, 2);
                std::fill(scale + 1, scale + lanes, scale[0]);
                const Integers levels = loadWidened<std::uint8_t>(row + column) - hn::Set(i32, 128);
                hn::Store(hn::ConvertTo(f32, levels) * loadFloats<DType::F16>(scale), f32,
                          to + column * positions);
            }
        } else {
            for (; column + lanes <= columns; column += lanes) {
                hn::Store(loadFloats<Type>(row + column * valueBytes<Type>), f32, to + column * positions);
            }
            if (column < columns) {
                hn::Store(loadWithin<Type>(row, column, columns), f32, to + column * positions);
                column += lanes;
            }
        }
        for (; column < width; column += lanes) {
            hn::Store(hn::Zero(f32), f32, to + column * positions);
        }
    }
};

/// Where the tile that holds `position` ends. Tiles lie on a fixed grid, so that a query's sums do not depend
/// on which others it is worked out with.
HWY_INLINE std::uint32_t tileEndAfter(std::uint32_t position) {
    return roundUp<std::uint32_t>(position + 1, CacheTile::positions);
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
