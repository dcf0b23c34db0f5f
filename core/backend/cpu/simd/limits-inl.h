// Loops that do nothing but read, or nothing but multiply, for the benchmark to time.
#if defined(LAMELLA_LIMITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_LIMITS_INL
#undef LAMELLA_LIMITS_INL
#else
#define LAMELLA_LIMITS_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

template <std::size_t Streams>
Words readStreams(std::span<const std::byte> bytes) {
    const std::size_t length = bytes.size() / Streams / cacheLine * cacheLine;
    Words seen = hn::Zero(u32);
    for (std::size_t offset = 0; offset < length; offset += cacheLine) {
        LAMELLA_UNROLLED
        for (std::size_t stream = 0; stream < Streams; ++stream) {
            const std::byte* line = bytes.data() + stream * length + offset;
            prefetchAhead<cacheLine, 4096 / Streams>(line);
            LAMELLA_UNROLLED
            for (std::size_t part = 0; part < cacheLine; part += sizeof(Words)) {
                seen = seen ^ loadAs(u32, line + part);
            }
        }
    }
    return seen;
}

inline std::uint32_t readThrough(std::span<const std::byte> bytes, bool severalStreams) {
    return hn::GetLane(hn::SumOfLanes(u32, severalStreams ? readStreams<4>(bytes) : readStreams<1>(bytes)));
}

inline std::uint64_t multiplyInRegisters(std::uint64_t rounds) {
    constexpr std::size_t chains = 12;
    Floats sums[chains];
    LAMELLA_EACH_SUM(1, chains) {
        sums[vector] = hn::Set(f32, static_cast<float>(vector + rounds));
    }
    const Floats half = hn::Set(f32, 0.5F);
    for (std::uint64_t round = 0; round < rounds; ++round) {
        LAMELLA_EACH_SUM(1, chains) {
            sums[vector] = hn::MulAdd(sums[vector], half, half);
        }
    }
    Floats total = hn::Zero(f32);
    LAMELLA_EACH_SUM(1, chains) {
        total = total + sums[vector];
    }
    return sumOf(total) > 0 ? rounds * chains * lanes : 0;
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
