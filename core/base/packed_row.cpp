#include "base/packed_row.h"

#include "base/arithmetic.h"
#include "base/code_fields.h"
#include "base/float_bits.h"
#include "base/format_table.h"
#include "base/quantised_block.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace lamella {
namespace {

constexpr std::size_t wordBytes = 4;

/// Where the planes after the first start, and where the row ends.
struct Planes {
    std::uint64_t high;
    std::uint64_t groups;
    std::uint64_t blocks;
    std::uint64_t end;
};

Planes planesOf(const Format& format, std::uint64_t blocks) {
    const std::uint64_t values = blocks * format.blockValues;
    const std::uint64_t numbers = format.hasOffset ? 2 : 1;
    Planes planes{.high = values * lowBitsOf(format) / 8, .groups = values * format.codeBits / 8};
    planes.blocks = planes.groups + values / format.groupValues * numbers * format.groupBits / 8;
    planes.end = roundUp(planes.blocks + blocks * numbers * sizeof(std::uint16_t), wordBytes);
    return planes;
}

template <class Number>
void emit(std::byte*& to, Number value) {
    std::memcpy(to, &value, sizeof value);
    to += sizeof value;
}

template <unsigned Bits>
void emitFields(std::span<const std::uint8_t> codes, unsigned shift, std::byte*& to) {
    std::byte* next = to;
    for (std::size_t first = 0; first < codes.size(); first += 32 / Bits) {
        emit(next, packFields<Bits>(&codes[first], shift));
    }
    to = next;
}

void emitPlane(std::span<const std::uint8_t> codes, unsigned bits, unsigned shift, std::byte*& to) {
    switch (bits) {
    case 1:
        return emitFields<1>(codes, shift, to);
    case 2:
        return emitFields<2>(codes, shift, to);
    case 4:
        return emitFields<4>(codes, shift, to);
    case 8:
        return emitFields<8>(codes, shift, to);
    default:
        return;
    }
}

void emitGroups(const Format& format, const QuantisedBlock& block, std::byte*& to) {
    for (std::size_t group = 0; format.groupBits != 0 && group * format.groupValues < format.blockValues;
         ++group) {
        if (format.groupBits == 4) {
            emit(to, static_cast<std::uint8_t>(block.groupScales[group] + 16 * block.groupOffsets[group]));
        } else {
            emit(to, block.groupScales[group]);
            if (format.hasOffset) {
                emit(to, block.groupOffsets[group]);
            }
        }
    }
}

template <std::uint16_t (*Round)(float)>
void emitRounded(std::span<const float> values, std::byte* __restrict to) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::uint16_t bits = Round(values[index]);
        std::memcpy(to + index * sizeof bits, &bits, sizeof bits);
    }
}

void emitQuantised(const Format& format, std::span<const float> values, std::span<std::byte> packed) {
    const auto zero = static_cast<std::uint8_t>(format.zeroCode.value_or(0));
    std::byte* codes = packed.data();
    std::byte* scales = codes + planesOf(format, ceilDiv(values.size(), format.blockValues)).blocks;
    for (std::size_t first = 0; first < values.size(); first += format.blockValues) {
        const auto block =
            values.subspan(first, std::min<std::size_t>(format.blockValues, values.size() - first));
        // Compared as bits, so that a NaN is the largest and reaches the scale.
        std::int32_t largest = 0;
        for (const float value : block) {
            largest = std::max(largest, std::bit_cast<std::int32_t>(std::abs(value)));
        }
        const float scale = std::bit_cast<float>(largest) / 127;
        emit(scales, toHalfBits(scale));
        std::fill_n(codes + first, format.blockValues, std::byte{zero});
        for (std::size_t index = 0; std::isnormal(scale) && index < block.size(); ++index) {
            // The sum's last place is worth one, so the level lands, rounded, in its lowest bits.
            const auto level = std::bit_cast<std::uint32_t>(block[index] / scale + 0x1.8p23F);
            codes[first + index] = static_cast<std::byte>(level + zero);
        }
    }
}

} // namespace

std::uint64_t packedRowBytes(DType type, std::uint32_t columns) {
    const Format& format = formatOf(type);
    return isQuantised(type) ? planesOf(format, ceilDiv(columns, format.blockValues)).end
                             : bytesOf(type, roundUp(columns, rowAlignment));
}

void packRow(DType type, std::span<const std::byte> stored, std::span<std::byte> packed) {
    if (!isQuantised(type)) {
        std::ranges::copy(stored, packed.begin());
        return;
    }
    const Format& format = formatOf(type);
    const std::uint32_t lowBits = lowBitsOf(format);
    const Planes planes = planesOf(format, stored.size() / format.blockBytes);
    std::byte* low = packed.data();
    std::byte* high = low + planes.high;
    std::byte* groups = low + planes.groups;
    std::byte* blocks = low + planes.blocks;
    QuantisedBlock block{};
    for (std::size_t offset = 0; offset < stored.size(); offset += format.blockBytes) {
        unpack(type, &stored[offset], block);
        const auto codes = std::span(block.codes).first(format.blockValues);
        emitPlane(codes, lowBits, 0, low);
        emitPlane(codes, format.codeBits - lowBits, lowBits, high);
        emitGroups(format, block, groups);
        emit(blocks, block.scale);
        if (format.hasOffset) {
            emit(blocks, block.offset);
        }
    }
}

void decodeCacheRow(DType type, std::span<const std::byte> packed, std::span<float> values) {
    if (!isQuantised(type)) {
        decode(type, packed, values);
        return;
    }
    const Format& format = formatOf(type);
    const Planes planes = planesOf(format, ceilDiv(values.size(), format.blockValues));
    for (std::size_t index = 0; index < values.size(); ++index) {
        float scale = 0;
        decode(DType::F16, packed.subspan(planes.blocks + bytesOf(DType::F16, index / format.blockValues)),
               {&scale, 1});
        values[index] =
            scale * static_cast<float>(levelOf(format, std::to_integer<std::uint8_t>(packed[index])));
    }
}

void encodeCacheRow(DType type, std::span<const float> values, std::span<std::byte> packed) {
    if (type == DType::F16) {
        emitRounded<toHalfBits>(values, packed.data());
    } else if (type == DType::BF16) {
        emitRounded<toBfloatBits>(values, packed.data());
    } else if (type == DType::F32) {
        std::ranges::copy(std::as_bytes(values), packed.begin());
    } else {
        emitQuantised(formatOf(type), values, packed);
    }
}

} // namespace lamella
