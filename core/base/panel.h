#pragma once

#include "base/format_table.h"

// How the processor holds a quantised matrix: in panels of 32 rows, interleaved so that a vector's lanes are
// neighbouring rows and a product reads one stream. Nothing is lost. Each part below holds one number for
// each row, and each block of columns is
//
//   scale | offset | for each chunk of 32 columns: (group scale | group offset)... | low words | high words
//
// without the parts that its format lacks. The words are those of `packFields`.
namespace lamella {

inline constexpr std::uint32_t panelRows = 32;
inline constexpr std::uint32_t chunkColumns = 32;

/// In bytes.
struct PanelLayout {
    static constexpr std::size_t halves = std::size_t{2} * panelRows;
    static constexpr std::size_t words = std::size_t{4} * panelRows;

    constexpr explicit PanelLayout(const Format& format)
        : header((format.hasOffset ? 2 : 1) * halves),
          group(std::size_t{panelRows} * (format.hasOffset ? 2 : 1) * format.groupBits / 8),
          codes(group * (chunkColumns / format.groupValues)), chunk(codes + format.codeBits * words),
          block(header + chunk * (format.blockValues / chunkColumns)) {}

    std::size_t header;
    /// A scale and an offset of four bits each share a byte.
    std::size_t group;
    /// Where a chunk's words start.
    std::size_t codes;
    std::size_t chunk;
    std::size_t block;
};

std::uint64_t panelBytes(DType type, std::uint32_t columns);

/// `rows` are as their file has them.
void packPanel(DType type, std::span<const std::byte* const, panelRows> rows, std::uint32_t columns,
               std::byte* panel);

} // namespace lamella
