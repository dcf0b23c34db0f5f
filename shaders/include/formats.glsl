// Reading and writing stored numbers. `type` is always a constant, so its branches fold away.

layout(buffer_reference, std430, buffer_reference_align = 2) writeonly buffer Halves { uint16_t at[]; };

// Eight consecutive values of a row.
struct Chunk {
    vec4 low;
    vec4 high;
};

// A chunk or a span as it is stored. Fetching it long before decoding it hides the wait for memory.
struct Stored {
    uvec4 first;
    uvec4 second;
    // The words that hold its group's integers and its block's halves.
    uvec2 numbers;
};

const uint SPAN_CHUNKS = SPAN / CHUNK;

#include "quantised.glsl"

// With no padding between rows, as in the cache.
uint rowBytes(uint type, uint columns) {
    return isQuantised(type)    ? planesOf(type, columns).end
           : type == TYPE_BYTES ? columns / SPAN * (SPAN + 8)
                                : ceilDiv(columns, CHUNK) * CHUNK * (type == TYPE_F32 ? 4 : 2);
}

// Of a weight, or of a product's input.
Address matrixRow(uint type, uint columns, Address matrix, uint row) {
    return matrix + Address(row) * (ceilDiv(rowBytes(type, columns), WIDE_LOAD) * WIDE_LOAD);
}

vec2 unpackPair(uint type, uint word) {
    return type == TYPE_F16 ? unpackHalf2x16(word) : uintBitsToFloat(uvec2(word << 16, word & 0xffff0000u));
}

Stored fetchChunk(uint type, uint columns, Address row, uint index) {
    if (isQuantised(type)) {
        return fetchQuantised(type, columns, row, index);
    }
    if (type == TYPE_F32) {
        return Stored(loadWords(row, 2 * index), loadWords(row, 2 * index + 1), uvec2(0));
    }
    return Stored(loadWords(row, index), uvec4(0), uvec2(0));
}

Chunk decodeChunk(uint type, Stored stored, uint index) {
    const uvec4 words = stored.first;
    if (isQuantised(type)) {
        return valuesOf(type, levelsOf(type, stored, index));
    }
    if (type == TYPE_F32) {
        return Chunk(uintBitsToFloat(words), uintBitsToFloat(stored.second));
    }
    return Chunk(vec4(unpackPair(type, words.x), unpackPair(type, words.y)),
                 vec4(unpackPair(type, words.z), unpackPair(type, words.w)));
}

// A row's padding may hold anything, and must read as zero.
Chunk withoutPadding(Chunk chunk, uint columns, uint index) {
    const uvec4 left = uvec4(columns - min(index * CHUNK, columns));
    return Chunk(mix(vec4(0), chunk.low, lessThan(uvec4(0, 1, 2, 3), left)),
                 mix(vec4(0), chunk.high, lessThan(uvec4(4, 5, 6, 7), left)));
}

Chunk loadChunk(uint type, uint columns, Address row, uint index) {
    const Chunk chunk = decodeChunk(type, fetchChunk(type, columns, row, index), index);
    return columns % CHUNK == 0 ? chunk : withoutPadding(chunk, columns, index);
}

float valueAt(Chunk chunk, uint index) {
    return index < 4 ? chunk.low[index] : chunk.high[index - 4];
}

float addProducts(float sum, vec4 a, vec4 b) {
    return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum))));
}

float addProducts(float sum, Chunk a, Chunk b) {
    return addProducts(addProducts(sum, a.low, b.low), a.high, b.high);
}

// Rounds to nearest, ties to even, leaving the lowest `dropped` bits zero. Drivers' own conversions may truncate.
uint roundBits(uint bits, uint dropped) {
    return (bits + (1u << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped << dropped;
}

uint toHalf(float value) {
    const uint magnitude = floatBitsToUint(abs(value));
    const uint normal = min((roundBits(magnitude, 13) >> 13) - ((127 - 15) << 10), 0x7c00u);
    const uint subnormal = uint(roundEven(abs(value) * 16777216.0));
    return ((floatBitsToUint(value) >> 16) & 0x8000u) | (magnitude < 0x38800000u ? subnormal : normal);
}

// Of a 16-bit type.
uint roundedBits(uint type, float value) {
    const uint bits = type == TYPE_F16 ? toHalf(value) : roundBits(floatBitsToUint(value), 16) >> 16;
    return isnan(value) ? 0x7fffu : bits;
}

void storeValue(uint type, Address row, uint index, float value) {
    if (type == TYPE_F32) {
        Floats(row).at[index] = value;
    } else {
        Halves(row).at[index] = uint16_t(roundedBits(type, value));
    }
}
