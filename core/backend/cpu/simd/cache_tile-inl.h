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
        float* to = values;
        for (std::uint32_t position = range.begin; position < range.end;) {
            const std::span<const std::byte> run = cache.runAt(ofValues, {position, range.end});
            const std::size_t rows = run.size() / cache.rowBytes;
            for (std::size_t column = 0; column < width; column += lanes) {
                decodeColumn<Type>(run, cache.rowBytes, column, cache.headDim, to + column * positions);
            }
            position += rows;
            to += rows * lanes;
        }
        for (std::size_t column = 0; to != values + vectorStep && column < width; column += lanes) {
            std::fill(to + column * positions, values + vectorStep + column * positions, 0.0F);
        }
    }

    /// One vector of each row.
    template <DType Type>
    static HWY_INLINE void decodeColumn(std::span<const std::byte> run, std::size_t rowBytes,
                                        std::size_t column, std::size_t columns, float* to) {
        const auto forEachRow = [&](const auto& decode) HWY_ATTR {
            for (std::size_t offset = 0; offset < run.size(); offset += rowBytes, to += lanes) {
                hn::Store(decode(run.data() + offset), f32, to);
            }
        };
        if (column >= columns) {
            forEachRow([](const std::byte*) HWY_ATTR { return hn::Zero(f32); });
        } else if constexpr (Type == DType::Q8_0) {
            const std::size_t scaleAt = roundUp(columns, chunkColumns) + column / chunkColumns * 2;
            forEachRow([=](const std::byte* row) HWY_ATTR {
                std::int16_t scale = 0;
                std::memcpy(&scale, row + scaleAt, sizeof scale);
                const auto scales = hn::Set(i16, scale);
                const Integers levels = loadWidened<std::uint8_t>(row + column) - hn::Set(i32, 128);
                return hn::ConvertTo(f32, levels) * loadFloats<DType::F16>(&scales);
            });
        } else if (column + lanes <= columns) {
            forEachRow([=](const std::byte* row)
                           HWY_ATTR { return loadFloats<Type>(row + column * valueBytes<Type>); });
        } else {
            forEachRow([=](const std::byte* row) HWY_ATTR { return loadWithin<Type>(row, column, columns); });
        }
    }
};

/// Asks for a later tile's keys and values in `steps` parts, so that they arrive during this tile's
/// arithmetic.
class TilePrefetcher {
public:
    TilePrefetcher(const CacheView& cache, std::uint32_t position, std::size_t steps) {
        const std::uint32_t first = position + 2 * CacheTile::positions;
        if (first < cache.ownPosition) {
            keys_ = cache.runAt(false, {first, first + std::uint32_t{CacheTile::positions}});
            toValues_ = cache.values - cache.keys;
            stepBytes_ = roundUp(ceilDiv(keys_.size(), steps), cacheLine);
        }
    }

    HWY_INLINE void advance() {
        for (const std::size_t end = std::min(next_ + stepBytes_, keys_.size()); next_ < end;
             next_ += cacheLine) {
            __builtin_prefetch(&keys_[next_], 0, 2);
            __builtin_prefetch(&keys_[next_] + toValues_, 0, 2);
        }
    }

private:
    std::span<const std::byte> keys_;
    std::size_t toValues_ = 0;
    std::size_t stepBytes_ = 0;
    std::size_t next_ = 0;
};

/// Where the tile that holds `position` ends. Tiles lie on a fixed grid, so that a query's sums do not depend
/// on which others it is worked out with.
HWY_INLINE std::uint32_t tileEndAfter(std::uint32_t position) {
    return roundUp<std::uint32_t>(position + 1, CacheTile::positions);
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
