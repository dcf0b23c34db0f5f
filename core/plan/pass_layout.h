#pragma once

#include "base/packed_row.h"
#include "plan/memory_plan.h"
#include "program/program.h"

#include <vector>

namespace lamella {

/// A row's token, position, own page and page table.
inline constexpr std::uint64_t rowRecordBytes = 24;
inline constexpr std::uint64_t pageEntryBytes = 8;
/// A draw's settings. A bit for each token follows them.
inline constexpr std::uint64_t drawSettingsBytes = 28;

/// The most that a pass will be asked to do.
struct PassLimits {
    std::uint32_t rows = 1;
    std::uint32_t sequences = 1;
    std::uint32_t context = 0;
    /// How many positions a captured row of attention can hold.
    std::uint32_t capturedPositions = 0;

    bool operator==(const PassLimits&) const = default;
};

struct TensorPlace {
    /// A tensor inside a fused operation is nowhere, unless something else needs it.
    enum class Region : std::uint8_t { Nowhere, Scratch, Results };
    Region region = Region::Nowhere;
    std::uint64_t offset = 0;
};

/// Where one pass keeps everything. Offsets are in bytes. The inputs come first in scratch, row records at 0.
struct PassLayout {
    PassLimits limits;
    std::uint64_t rotaryOffset = 0;
    std::uint64_t tablesOffset = 0;
    std::uint32_t pagesPerTable = 0;
    std::uint64_t constantsOffset = 0;
    /// Where a GPU can guess the token after a decode step, else 0.
    std::uint64_t drawOffset = 0;
    std::uint64_t suppliedOffset = 0;
    std::uint64_t inputBytes = 0;

    /// Attention runs over slices of the cache. Each row and slice leaves one partial result for each head.
    std::uint64_t partialsOffset = 0;
    std::uint32_t partials = 0;

    /// On a GPU: counts of the slices that are done, the guessed token, and a prefill product's rounded
    /// input.
    std::uint64_t arrivalsOffset = 0;
    std::uint64_t arrivalsBytes = 0;
    std::uint64_t guessOffset = 0;
    std::uint64_t roundedInputOffset = 0;

    /// On the processor: a product's input, in the forms of processor_inputs.h.
    std::uint64_t quantisedInputOffset = 0;
    std::uint64_t packedInputOffset = 0;

    std::vector<TensorPlace> tensors;
    std::uint64_t scratchBytes = 0;
    std::uint64_t resultBytes = 0;
};

/// In floats, from one row of a tensor to the next.
std::uint32_t strideOf(std::uint32_t columns);

PassLayout layOut(const Program& program, const PassLimits& limits, std::uint32_t pageTokens,
                  const DeviceTraits& traits);

} // namespace lamella
