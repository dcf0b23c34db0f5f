#include "base/packed_row.h"

#include "base/arithmetic.h"
#include "base/quantised_block.h"

#include <algorithm>
#include <bit>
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
    constexpr std::uint32_t mask = ((1U << Bits) - 1) * 0x01010101U;
    std::byte* next = to;
    for (std::size_t first = 0; first < codes.size(); first += 32 / Bits) {
        std::array<std::uint32_t, 8 / Bits> runs{};
        std::memcpy(runs.data(), &codes[first], sizeof runs);
        std::uint32_t word = 0;
#pragma GCC unroll 8
        for (unsigned run = 0; run < runs.size(); ++run) {
            word |= ((runs[run] >> shift) & mask) << (run * Bits);
        }
        emit(next, word);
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

} // namespace

std::uint32_t lowBitsOf(const Format& format) {
    return std::bit_floor(format.codeBits);
}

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

} // namespace lamella
