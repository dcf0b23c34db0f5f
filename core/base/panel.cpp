#include "base/panel.h"

#include "base/arithmetic.h"
#include "base/code_fields.h"
#include "base/unpacking.h"

namespace lamella {
namespace {

template <class Number>
void putInLane(std::byte* part, std::size_t lane, Number value) {
    std::memcpy(part + lane * sizeof value, &value, sizeof value);
}

template <unsigned Bits>
void putChunkFields(const std::uint8_t* codes, unsigned shift, std::byte* words, std::size_t lane) {
    if constexpr (Bits != 0) {
#pragma GCC unroll 8
        for (std::size_t word = 0; word < Bits; ++word) {
            putInLane(words + word * PanelLayout::words, lane,
                      packFields<Bits>(codes + word * 32 / Bits, shift));
        }
    }
}

template <DType Type>
void putBlock(const QuantisedBlock& block, std::byte* to, std::size_t lane) {
    constexpr Format format = formatConstant<Type>;
    constexpr PanelLayout layout(format);
    constexpr std::uint32_t lowBits = lowBitsOf(format);
    constexpr std::size_t chunkGroups = format.groupBits == 0 ? 0 : chunkColumns / format.groupValues;
    putInLane(to, lane, block.scale);
    if (format.hasOffset) {
        putInLane(to + PanelLayout::halves, lane, block.offset);
    }
    for (std::size_t index = 0; index < format.blockValues / chunkColumns; ++index) {
        std::byte* chunk = to + layout.header + index * layout.chunk;
        for (std::size_t inChunk = 0; inChunk != chunkGroups; ++inChunk) {
            const std::int8_t scale = block.groupScales[index * chunkGroups + inChunk];
            const std::int8_t offset = block.groupOffsets[index * chunkGroups + inChunk];
            std::byte* group = chunk + inChunk * layout.group;
            putInLane(group, lane,
                      static_cast<std::uint8_t>(format.groupBits == 4 ? scale + 16 * offset : scale));
            if (format.hasOffset && format.groupBits == 8) {
                putInLane(group + panelRows, lane, offset);
            }
        }
        const std::uint8_t* codes = &block.codes[index * chunkColumns];
        putChunkFields<lowBits>(codes, 0, chunk + layout.codes, lane);
        putChunkFields<format.codeBits - lowBits>(codes, lowBits,
                                                  chunk + layout.codes + lowBits * PanelLayout::words, lane);
    }
}

template <DType Type>
[[gnu::flatten]] void putBlocks(std::span<const std::byte* const, panelRows> rows, std::uint32_t columns,
                                std::byte* panel) {
    constexpr Format format = formatConstant<Type>;
    constexpr std::size_t blockBytes = PanelLayout(format).block;
    constexpr std::size_t storedBytes = std::size_t{format.blockBytes} * panelRows;
    constexpr std::size_t cacheLine = 64;
    const std::size_t count = ceilDiv(columns, format.blockValues);
    std::array<QuantisedBlock, panelRows> blocks{};
    for (std::size_t index = 0; index < count; ++index, panel += blockBytes) {
        // All rows are unpacked before any is read back, so that no load waits for the store before it.
        for (std::size_t lane = 0; lane < panelRows; ++lane) {
            // The processor cannot follow 32 streams, so the next panel's rows are fetched as one.
            for (std::size_t line = 0; line < format.blockBytes; line += cacheLine) {
                __builtin_prefetch(rows[0] + (count + index) * storedBytes + lane * format.blockBytes + line,
                                   0, 2);
            }
            unpacking::unpackAs<Type>(rows[lane] + index * format.blockBytes, blocks[lane]);
        }
        for (std::size_t lane = 0; lane < panelRows; ++lane) {
            putBlock<Type>(blocks[lane], panel, lane);
        }
    }
}

} // namespace

std::uint64_t panelBytes(DType type, std::uint32_t columns) {
    const Format& format = formatOf(type);
    return ceilDiv(columns, format.blockValues) * PanelLayout(format).block;
}

void packPanel(DType type, std::span<const std::byte* const, panelRows> rows, std::uint32_t columns,
               std::byte* panel) {
    withQuantisedType(type, [&]<DType Type>() { putBlocks<Type>(rows, columns, panel); });
}

} // namespace lamella
