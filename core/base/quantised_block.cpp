#include "base/quantised_block.h"

#include "base/unpacking.h"

namespace lamella {

void unpack(DType type, const std::byte* stored, QuantisedBlock& block) {
    withQuantisedType(type, [&]<DType Type>() { unpacking::unpackAs<Type>(stored, block); });
}

int levelOf(const Format& format, std::uint8_t code) {
    return format.zeroCode ? code - static_cast<int>(*format.zeroCode) : levelTable.at(code);
}

} // namespace lamella
