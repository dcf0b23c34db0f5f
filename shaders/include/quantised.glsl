// The one decoder of quantised rows, whose four planes core/base/packed_row.h describes.

uint fieldOf(uint type, uint first, uint width) {
    return (type >> first) & ((1u << width) - 1);
}

bool isQuantised(uint type) {
    return type > TYPE_BYTES;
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
uint tableLevels(uint fourCodes) {
    uint levels = 0;
    [[unroll]] for (uint shift = 0; shift < 32; shift += 8) {
        const uint code = fourCodes >> shift;
        const uvec2 eight = (code & 8) == 0 ? uvec2(0xbfad9881u, 0xf6eaddcfu) : uvec2(0x26190d01u, 0x71594535u);
        levels |= ((((code & 4) == 0 ? eight.x : eight.y) >> (code & 3) * 8) & 0xffu) << shift;
    }
    return levels;
}

uvec2 fetchNumbers(uint type, Planes planes, Address row, uint index) {
    const uint groupBits = fieldOf(type, FIELD_GROUP_BITS);
    uvec2 words = uvec2(0, wordWith(row, planes.blocks, 16 * numbersOf(type), blockOf(type, index)));
    if (groupBits != 0) {
        words.x = wordWith(row, planes.groups, groupBits * numbersOf(type), groupOf(type, index));
    }
    return words;
}

// A chunk: the codes' low bits are in `first`, and their high bits in `second`.
Stored fetchQuantised(uint type, uint columns, Address row, uint index) {
    const Planes planes = planesOf(type, columns);
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    const uint highBits = fieldOf(type, FIELD_HIGH_BITS);
    Stored stored = Stored(uvec4(0), uvec4(0), fetchNumbers(type, planes, row, index));
    if (lowBits == 8) {
        stored.first.xy = uvec2(Words(row).at[2 * index], Words(row).at[2 * index + 1]);
    } else {
        stored.first.x = wordWith(row, 0, CHUNK * lowBits, index);
    }
    if (highBits != 0) {
        stored.second.x = wordWith(row, planes.high, CHUNK * highBits, index);
    }
    return stored;
}

// A span's fields in one plane, by one load.
uvec4 fetchFields(Address plane, uint bits, uint span) {
    if (bits == 4) {
        return loadWords(plane, span);
    }
    if (bits == 2) {
        return uvec4(unpackUint2x32(Addresses(plane).at[span]), 0, 0);
    }
    return bits == 1 ? uvec4(Words(plane).at[span], 0, 0, 0) : uvec4(0);
}

// For quantised weights and TYPE_BYTES.
Stored fetchSpan(uint type, uint columns, Address row, uint span) {
    if (type == TYPE_BYTES) {
        return Stored(loadWords(row, 2 * span), loadWords(row, 2 * span + 1), fetchFields(row + columns, 2, span).xy);
    }
    const Planes planes = planesOf(type, columns);
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    const uvec2 numbers = fetchNumbers(type, planes, row, span * SPAN_CHUNKS);
    if (lowBits == 8) {
        return Stored(loadWords(row, 2 * span), loadWords(row, 2 * span + 1), numbers);
    }
    return Stored(fetchFields(row, lowBits, span), fetchFields(row + planes.high, fieldOf(type, FIELD_HIGH_BITS), span), numbers);
}

// What fetching one of the span's chunks would have given.
Stored chunkOf(uint type, Stored span, uint chunk) {
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    if (type == TYPE_BYTES || lowBits == 8) {
        const uvec4 words = chunk < 2 ? span.first : span.second;
        return Stored(chunk % 2 == 0 ? words.xyxy : words.zwzw, uvec4(0), span.numbers);
    }
    return Stored(uvec4(span.first[chunk * lowBits / 4]), uvec4(span.second[chunk * fieldOf(type, FIELD_HIGH_BITS) / 4]),
                  span.numbers);
}

// A chunk whose values are `level * scale + offset`, with a level in each signed byte.
struct Levels {
    uvec2 bytes;
    float scale;
    float offset;
};

// Codes of eight bits are centred as they are decoded. Shorter ones leave their zero to the offset.
bool isCentred(uint type) {
    return fieldOf(type, FIELD_LOW_BITS) == 8 || fieldOf(type, FIELD_HAS_TABLE) != 0;
}

// Whether a span's two halves have a scale each.
bool hasShortGroups(uint type) {
    return fieldOf(type, FIELD_GROUP_VALUES) < SPAN;
}

Levels levelsOf(uint type, Stored stored, uint index) {
    const uint lowBits = fieldOf(type, FIELD_LOW_BITS);
    const uint highBits = fieldOf(type, FIELD_HIGH_BITS);
    const uint groupBits = fieldOf(type, FIELD_GROUP_BITS);
    uvec2 bytes = stored.first.xy ^ 0x80808080u;
    if (lowBits != 8) {
        bytes = fieldsIn(stored.first.x, lowBits, index);
    }
    if (highBits != 0) {
        bytes |= fieldsIn(stored.second.x, highBits, index) << lowBits;
    }
    if (fieldOf(type, FIELD_HAS_TABLE) != 0) {
        bytes = uvec2(tableLevels(bytes.x), tableLevels(bytes.y));
    }
    vec2 numbers = unpackHalf2x16(entryIn(stored.numbers.y, 16 * numbersOf(type), blockOf(type, index)));
    if (groupBits != 0) {
        const uint entry = entryIn(stored.numbers.x, groupBits * numbersOf(type), groupOf(type, index));
        numbers *= groupBits == 4 ? vec2(entry & 15, (entry >> 4) & 15)
                                  : vec2(bitfieldExtract(int(entry), 0, 8), bitfieldExtract(int(entry), 8, 8));
    }
    // The product is exact in float32, so the zero code costs no subtraction for each value.
    const float zero = isCentred(type) ? 0 : -numbers.x * fieldOf(type, FIELD_ZERO_CODE);
    return Levels(bytes, numbers.x, numbersOf(type) == 2 ? numbers.y : zero);
}

vec4 widen(uint type, uint bytes) {
    return isCentred(type) ? vec4(ivec4(uvec4(bytes) << uvec4(24, 16, 8, 0)) >> 24)
                           : vec4((uvec4(bytes) >> uvec4(0, 8, 16, 24)) & 0xffu);
}

Chunk valuesOf(uint type, Levels levels) {
    return Chunk(fma(widen(type, levels.bytes.x), vec4(levels.scale), vec4(levels.offset)),
                 fma(widen(type, levels.bytes.y), vec4(levels.scale), vec4(levels.offset)));
}
