#pragma once

#include "base/format_table.h"
#include "base/quantised_block.h"

#include <cstring>

// GGUF's block layouts. They are in a header so that a loop over the blocks of one format can inline them.
namespace lamella::unpacking {

/// Walks through a block's fields in the order that the file has them.
class BlockReader {
public:
    explicit BlockReader(const std::byte* stored) : next_(reinterpret_cast<const std::uint8_t*>(stored)) {}

    const std::uint8_t* take(std::size_t bytes) {
        next_ += bytes;
        return next_ - bytes;
    }

    template <class Number>
    Number number() {
        Number value{};
        std::memcpy(&value, take(sizeof value), sizeof value);
        return value;
    }

    std::uint16_t half() { return number<std::uint16_t>(); }
    std::uint16_t negatedHalf() { return half() ^ 0x8000U; }

    /// GGUF cuts `Count` fields of `Bits` bits into runs of `Run`, and stacks the runs in the same bytes from
    /// the lowest bits up. Each field goes into `codes` from bit `Shift`; a shift of 0 replaces what was
    /// there.
    template <unsigned Count, unsigned Bits, unsigned Run, unsigned Shift = 0>
    void fields(std::uint8_t* __restrict codes) {
        const std::uint8_t* __restrict bytes = take(Count * Bits / 8);
        constexpr unsigned stacked = 8 / Bits;
        for (std::size_t run = 0; run < Count / Run; ++run) {
            for (std::size_t i = 0; i < Run; ++i) {
                const unsigned field =
                    (bytes[run / stacked * Run + i] >> (run % stacked * Bits)) & ((1U << Bits) - 1);
                codes[run * Run + i] = (Shift == 0 ? 0 : codes[run * Run + i]) | field << Shift;
            }
        }
    }

private:
    const std::uint8_t* next_;
};

template <DType Type>
void unpackSmallBlock(BlockReader in, QuantisedBlock& block) {
    constexpr Format format = formatConstant<Type>;
    std::uint8_t* codes = block.codes.data();
    block.scale = in.half();
    block.offset = format.hasOffset ? in.half() : 0;
    if (format.codeBits == 8) {
        const auto signedCodes = in.number<std::array<std::uint8_t, 32>>();
        for (std::size_t i = 0; i < 32; ++i) {
            codes[i] = signedCodes[i] ^ 0x80U;
        }
        return;
    }
    const std::uint8_t* fifthBits = format.codeBits == 5 ? in.take(4) : nullptr;
    in.fields<32, 4, 16>(codes);
    for (std::size_t byte = 0; fifthBits != nullptr && byte < 4; ++byte) {
        // Copies the byte eight times, keeps another bit of each copy, and moves that bit to the fifth place.
        const std::uint64_t kept = (fifthBits[byte] * 0x0101010101010101U) & 0x8040201008040201U;
        std::uint64_t eight = 0;
        std::memcpy(&eight, codes + 8 * byte, sizeof eight);
        eight |= ((kept + 0x7f7f7f7f7f7f7f7fU) & 0x8080808080808080U) >> 3U;
        std::memcpy(codes + 8 * byte, &eight, sizeof eight);
    }
}

inline void setCentredScales(const std::array<std::uint8_t, 16>& sixBits, QuantisedBlock& block) {
    for (std::size_t group = 0; group < sixBits.size(); ++group) {
        block.groupScales[group] = static_cast<std::int8_t>(sixBits[group] - 32);
    }
}

inline void unpackQ2K(BlockReader in, QuantisedBlock& block) {
    const std::uint8_t* groups = in.take(16);
    for (std::size_t group = 0; group < 16; ++group) {
        block.groupScales[group] = static_cast<std::int8_t>(groups[group] & 15U);
        block.groupOffsets[group] = static_cast<std::int8_t>(groups[group] >> 4U);
    }
    in.fields<256, 2, 32>(block.codes.data());
    block.scale = in.half();
    block.offset = in.negatedHalf();
}

inline void unpackQ3K(BlockReader in, QuantisedBlock& block) {
    BlockReader highBits = in;
    in.take(32);
    in.fields<256, 2, 32>(block.codes.data());
    highBits.fields<256, 1, 32, 2>(block.codes.data());
    std::array<std::uint8_t, 16> scales{};
    in.fields<16, 4, 8>(scales.data());
    in.fields<16, 2, 4, 4>(scales.data());
    setCentredScales(scales, block);
    block.scale = in.half();
}

inline void unpackQ4KOrQ5K(const Format& format, BlockReader in, QuantisedBlock& block) {
    block.scale = in.half();
    block.offset = in.negatedHalf();
    // Six bits each. The last four groups' are scattered: low nibbles at the end, top bits above the first
    // four's.
    const std::uint8_t* packed = in.take(12);
    for (std::size_t i = 0; i < 4; ++i) {
        block.groupScales[i] = static_cast<std::int8_t>(packed[i] & 63U);
        block.groupOffsets[i] = static_cast<std::int8_t>(packed[i + 4] & 63U);
        block.groupScales[i + 4] = static_cast<std::int8_t>((packed[i + 8] & 15U) | (packed[i] >> 6U << 4U));
        block.groupOffsets[i + 4] =
            static_cast<std::int8_t>((packed[i + 8] >> 4U) | (packed[i + 4] >> 6U << 4U));
    }
    BlockReader highBits = in;
    in.take(format.codeBits == 5 ? 32 : 0);
    in.fields<256, 4, 32>(block.codes.data());
    if (format.codeBits == 5) {
        highBits.fields<256, 1, 32, 4>(block.codes.data());
    }
}

inline void unpackQ6K(BlockReader in, QuantisedBlock& block) {
    in.fields<256, 4, 64>(block.codes.data());
    in.fields<256, 2, 32, 4>(block.codes.data());
    std::memcpy(block.groupScales.data(), in.take(16), 16);
    block.scale = in.half();
}

inline void unpackIq4Xs(BlockReader in, QuantisedBlock& block) {
    block.scale = in.half();
    BlockReader highBits = in;
    in.take(2);
    std::array<std::uint8_t, 16> scales{};
    in.fields<8, 4, 1>(scales.data());
    highBits.fields<8, 2, 1, 4>(scales.data());
    setCentredScales(scales, block);
    in.fields<256, 4, 16>(block.codes.data());
}

/// See `unpack`.
template <DType Type>
void unpackAs(const std::byte* stored, QuantisedBlock& block) {
    const BlockReader in(stored);
    switch (Type) {
    case DType::Q2_K:
        return unpackQ2K(in, block);
    case DType::Q3_K:
        return unpackQ3K(in, block);
    case DType::Q4_K:
    case DType::Q5_K:
        return unpackQ4KOrQ5K(formatConstant<Type>, in, block);
    case DType::Q6_K:
        return unpackQ6K(in, block);
    case DType::IQ4_XS:
        return unpackIq4Xs(in, block);
    default:
        return unpackSmallBlock<Type>(in, block);
    }
}

} // namespace lamella::unpacking
