#include "backend/vulkan/pass_inputs.h"

#include "backend/vulkan/kernels.h"
#include "base/arithmetic.h"

#include <algorithm>

namespace lamella::vulkan {
namespace {

template <class T>
void put(std::span<std::byte> into, std::uint64_t offset, std::span<const T> values) {
    std::ranges::copy(std::as_bytes(values), into.subspan(offset).begin());
}

template <class T>
void putOne(std::span<std::byte> into, std::uint64_t offset, const T& value) {
    put(into, offset, std::span(&value, 1));
}

} // namespace

void writeInputs(const Program& program, const PassLayout& layout, const PassInput& input,
                 std::uint64_t scratch, std::span<std::byte> into) {
    const auto tableOffset = [&](std::size_t sequence) {
        return layout.tablesOffset + sequence * layout.pagesPerTable * sizeof(Address);
    };
    for (std::size_t sequence = 0; sequence < input.sequences.size(); ++sequence) {
        std::uint64_t offset = tableOffset(sequence);
        for (const std::shared_ptr<Page>& page : input.sequences[sequence]) {
            putOne(into, offset, bufferOf(*page).address());
            offset += sizeof(Address);
        }
    }

    const auto suppliedColumns = static_cast<std::uint32_t>(input.supplied.size() / input.rows.size());
    std::vector<float> turns(program.headShape.headDim);
    for (std::size_t index = 0; index < input.rows.size(); ++index) {
        const PassRow& row = input.rows[index];
        putOne(into, index * sizeof(RowRecord),
               RowRecord{row.token, row.position,
                         row.ownPage == nullptr ? 0 : bufferOf(*row.ownPage).address(),
                         scratch + tableOffset(row.sequence)});
        program.rotary.turnsAt(row.position, turns.data());
        put<float>(into, layout.rotaryOffset + index * turns.size() * sizeof(float), turns);
        put(into, layout.suppliedOffset + index * strideOf(suppliedColumns) * sizeof(float),
            input.supplied.subspan(index * suppliedColumns, suppliedColumns));
    }
    put(into, layout.constantsOffset, std::span(program.constants));
}

void writeDraw(const Draw& draw, std::span<const TokenId> history, std::span<std::byte> into) {
    static_assert(sizeof draw == drawSettingsBytes);
    putOne(into, 0, draw);
    if (draw.penalty != 1) {
        std::vector<std::uint32_t> seen(ceilDiv(draw.candidates, 32));
        for (const TokenId token : history) {
            if (token < draw.candidates) {
                seen[token / 32] |= 1U << (token % 32);
            }
        }
        put<std::uint32_t>(into, drawSettingsBytes, seen);
    }
}

} // namespace lamella::vulkan
