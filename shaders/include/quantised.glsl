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

// The word that holds entry `index` of a plane of `width`-bit entries.
uint wordWith(Address row, uint plane, uint width, uint index) {
    return Words(row).at[plane / 4 + index / (32 / width)];
}

// Moves that entry to the lowest bits.
uint entryIn(uint word, uint width, uint index) {
    return word >> (index % (32 / width) * width);
}

// A chunk's fields of fewer than eight bits, one in each byte.
uvec2 fieldsIn(uint word, uint bits, uint index) {
    const uint runs = word >> (index % (4 / bits) * 2 * bits);
    return uvec2(runs, runs >> bits) & (((1u << bits) - 1) * 0x01010101u);
}

uint blockOf(uint type, uint index) {
    return index / (blockValues(type) / CHUNK);
}

uint groupOf(uint type, uint index) {
    return index / (fieldOf(type, FIELD_GROUP_VALUES) / CHUNK);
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

// One word from each plane; for codes of eight bits, two from the first.
uvec4 fetchQuantised(uint type, uint columns, Address row, uint index) {
    const Planes planes = planesOf(type, columns);
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    const uint highBits = fieldOf(type, FIELD_HIGH_BITS);
    const uint groupBits = fieldOf(type, FIELD_GROUP_BITS);
    uvec4 words = uvec4(0, 0, 0, wordWith(row, planes.blocks, 16 * numbersOf(type), blockOf(type, index)));
    if (lowBits == 8) {
        words.xy = uvec2(Words(row).at[2 * index], Words(row).at[2 * index + 1]);
    } else {
        words.x = wordWith(row, 0, CHUNK * lowBits, index);
    }
    if (highBits != 0) {
        words.y = wordWith(row, planes.high, CHUNK * highBits, index);
    }
    if (groupBits != 0) {
        words.z = wordWith(row, planes.groups, groupBits * numbersOf(type), groupOf(type, index));
    }
    return words;
}

Chunk decodeQuantised(uint type, uvec4 words, uint index) {
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    const uint highBits = fieldOf(type, FIELD_HIGH_BITS);
    const uint groupBits = fieldOf(type, FIELD_GROUP_BITS);
    uvec2 codes = words.xy;
    if (lowBits != 8) {
        codes = fieldsIn(words.x, lowBits, index);
    }
    if (highBits != 0) {
        codes |= fieldsIn(words.y, highBits, index) << lowBits;
    }
    vec2 numbers = unpackHalf2x16(entryIn(words.w, 16 * numbersOf(type), blockOf(type, index)));
    if (groupBits != 0) {
        const uint entry = entryIn(words.z, groupBits * numbersOf(type), groupOf(type, index));
        numbers *= groupBits == 4 ? vec2(entry & 15, (entry >> 4) & 15)
                                  : vec2(bitfieldExtract(int(entry), 0, 8), bitfieldExtract(int(entry), 8, 8));
    }
    // Both products are exact in float32, so the zero code costs no subtraction for each value.
    const vec4 scale = vec4(numbers.x);
    const vec4 offset = vec4(numbersOf(type) == 2 ? numbers.y : -numbers.x * fieldOf(type, FIELD_ZERO_CODE));
    return Chunk(fma(levelsOf(type, codes.x), scale, offset), fma(levelsOf(type, codes.y), scale, offset));
}
