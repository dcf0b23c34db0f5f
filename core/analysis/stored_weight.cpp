#include "stored_weight.h"

#include "base/quantised_block.h"

#include <array>

namespace lamella {
namespace {

float valueOfHalf(std::uint16_t bits) {
    float value = 0;
    decode(DType::F16, std::as_bytes(std::span(&bits, 1)), {&value, 1});
    return value;
}

} // namespace

StoredWeight storedWeightOf(const Weight& weight, std::uint32_t row, std::uint32_t column) {
    const Format& format = formatOf(weight.type);
    const std::uint32_t index = weight.isVector ? weight.storedIndex(column) : column;
    const std::uint32_t place = index % format.blockValues;
    const std::span<const std::byte> bytes =
        weight.storedRow(row).subspan(bytesOf(weight.type, index - place), format.blockBytes);
    std::array<float, std::tuple_size_v<decltype(QuantisedBlock::codes)>> values;
    decode(weight.type, bytes, std::span(values).first(format.blockValues));
    StoredWeight result{weight.type, values[place]};
    if (isQuantised(weight.type)) {
        QuantisedBlock block{.groupScales = {1}, .groupOffsets = {1}};
        unpack(weight.type, bytes.data(), block);
        const std::uint32_t group = place / format.groupValues;
        result.integer = levelOf(format, block.codes[place]);
        result.scale = valueOfHalf(block.scale) * block.groupScales[group];
        result.offset = valueOfHalf(block.offset) * block.groupOffsets[group];
    }
    return result;
}

std::vector<float> columnOfWeights(const Weight& weight, std::uint32_t column) {
    std::vector<float> values(weight.rows);
    for (std::uint32_t row = 0; row < weight.rows; ++row) {
        values[row] = storedWeightOf(weight, row, column).value;
    }
    return values;
}

} // namespace lamella
