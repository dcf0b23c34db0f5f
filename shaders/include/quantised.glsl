// The one decoder of quantised rows, whose four planes core/base/packed_row.h describes.

uint fieldOf(uint type, uint first, uint width) {
    return (type >> first) & ((1u << width) - 1);
}

bool isQuantised(uint type) {
    return type > TYPE_BF16;
}

uint blockValues(uint type) {
    return fieldOf(type, FIELD_GROUP_BITS) == 0 ? 32 : 256;
}

// A scale, and in some formats an offset.
uint numbersOf(uint type) {
    return 1 + fieldOf(type, FIELD_HAS_OFFSET);
}

// In bytes, where the planes after the first start, and where the row ends.
struct Planes {
    uint high;
    uint groups;
    uint blocks;
    uint end;
};

Planes planesOf(uint type, uint columns) {
    const uint blocks = ceilDiv(columns, blockValues(type));
    const uint values = blocks * blockValues(type);
    Planes planes;
    planes.high = values / 8 * fieldOf(type, FIELD_LOW_BITS);
    planes.groups = planes.high + values / 8 * fieldOf(type, FIELD_HIGH_BITS);
    planes.blocks = planes.groups + values / fieldOf(type, FIELD_GROUP_VALUES) * numbersOf(type) *
                                        fieldOf(type, FIELD_GROUP_BITS) / 8;
    planes.end = planes.blocks + ceilDiv(blocks * numbersOf(type), 2) * 4;
    return planes;
}

// Entry `index` of a plane of `width`-bit entries, in the lowest bits.
uint entryAt(Address row, uint plane, uint width, uint index) {
    const uint inWord = 32 / width;
    return Words(row).at[plane / 4 + index / inWord] >> (index % inWord * width);
}

// A chunk's fields, one in each byte.
uvec2 fieldsAt(Address row, uint plane, uint bits, uint index) {
    if (bits == 8) {
        return uvec2(Words(row).at[2 * index], Words(row).at[2 * index + 1]);
    }
    const uint inWord = 4 / bits;
    const uint word = Words(row).at[plane / 4 + index / inWord] >> (index % inWord * 2 * bits);
    return uvec2(word, word >> bits) & (((1u << bits) - 1) * 0x01010101u);
}

// IQ4's sixteen levels, a signed byte each. Selecting among four words keeps the table in registers.
float tableLevel(uint code) {
    const uvec2 half8 = code < 8 ? uvec2(0xbfad9881u, 0xf6eaddcfu) : uvec2(0x26190d01u, 0x71594535u);
    return float(bitfieldExtract(int((code & 4) == 0 ? half8.x : half8.y), int(code & 3) * 8, 8));
}

vec4 levelsOf(uint type, uint fourCodes) {
    const uvec4 codes = (uvec4(fourCodes) >> uvec4(0, 8, 16, 24)) & 0xffu;
    if (fieldOf(type, FIELD_HAS_TABLE) != 0) {
        return vec4(tableLevel(codes.x), tableLevel(codes.y), tableLevel(codes.z), tableLevel(codes.w));
    }
    return vec4(codes);
}

Chunk loadQuantised(uint type, uint columns, Address row, uint index) {
    const Planes planes = planesOf(type, columns);
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    const uint highBits = fieldOf(type, FIELD_HIGH_BITS);
    uvec2 codes = fieldsAt(row, 0, lowBits, index);
    if (highBits != 0) {
        codes |= fieldsAt(row, planes.high, highBits, index) << lowBits;
    }

    vec2 numbers = unpackHalf2x16(entryAt(row, planes.blocks, 16 * numbersOf(type), index / (blockValues(type) / CHUNK)));
    const uint groupBits = fieldOf(type, FIELD_GROUP_BITS);
    if (groupBits != 0) {
        const uint entry = entryAt(row, planes.groups, groupBits * numbersOf(type),
                                   index / (fieldOf(type, FIELD_GROUP_VALUES) / CHUNK));
        numbers *= groupBits == 4 ? vec2(entry & 15, (entry >> 4) & 15)
                                  : vec2(bitfieldExtract(int(entry), 0, 8), bitfieldExtract(int(entry), 8, 8));
    }
    // Both products are exact in float32, so the zero code costs no subtraction for each value.
    const vec4 scale = vec4(numbers.x);
    const vec4 offset = vec4(numbersOf(type) == 2 ? numbers.y : -numbers.x * fieldOf(type, FIELD_ZERO_CODE));
    return Chunk(fma(levelsOf(type, codes.x), scale, offset), fma(levelsOf(type, codes.y), scale, offset));
}
