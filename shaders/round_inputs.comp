#version 460
#extension GL_GOOGLE_include_directive : require
// Rounds a prefill product's input once, for all its tiles: a thread takes a chunk to halves, or a span to bytes.
#include "common.glsl"
#include "formats.glsl"
#include "rounding.glsl"

layout(constant_id = 1) const uint TYPE = TYPE_F16;

layout(push_constant) uniform Arguments {
    Address source;
    Address result;
    uint columns;
};

void roundChunk(Address from, Address to, uint index) {
    const Chunk chunk = withoutPadding(decodeChunk(TYPE_F32, fetchChunk(TYPE_F32, columns, from, index), index), columns, index);
    uvec4 words;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        words[i] = roundedBits(TYPE_F16, valueAt(chunk, 2 * i)) | roundedBits(TYPE_F16, valueAt(chunk, 2 * i + 1)) << 16;
    }
    storeWords(to, index, words);
}

void roundSpan(Address from, Address to, uint span) {
    Chunk chunks[SPAN_CHUNKS];
    uint largest = LEAST_MAGNITUDE;
    [[unroll]] for (uint c = 0; c < SPAN_CHUNKS; ++c) {
        chunks[c] = decodeChunk(TYPE_F32, fetchChunk(TYPE_F32, columns, from, span * SPAN_CHUNKS + c), 0);
        largest = largerMagnitude(largest, chunks[c]);
    }
    const float step = uintBitsToFloat(largest) * (1.0 / 127);
    const float inverse = inverseOf(step);
    ivec2 sums = ivec2(0);
    [[unroll]] for (uint side = 0; side < 2; ++side) {
        uvec4 words;
        [[unroll]] for (uint i = 0; i < 4; ++i) {
            const Chunk chunk = chunks[2 * side + i / 2];
            const ivec4 levels = roundedLevels(i % 2 == 0 ? chunk.low : chunk.high, inverse);
            words[i] = lowBytesOf(levels);
            sums[side] += sumOf(levels);
        }
        storeWords(to, 2 * span + side, words);
    }
    Floats(to + columns).at[2 * span] = step;
    Words(to + columns).at[2 * span + 1] = bitfieldInsert(uint(sums.x), uint(sums.y), 16, 16);
}

void main() {
    const Address from = rowOf(source, columns, gl_WorkGroupID.y);
    const Address to = matrixRow(TYPE, columns, result, gl_WorkGroupID.y);
    const uint index = gl_GlobalInvocationID.x;
    if (TYPE == TYPE_F16 && index * CHUNK < columns) {
        roundChunk(from, to, index);
    } else if (TYPE == TYPE_BYTES && index * SPAN < columns) {
        roundSpan(from, to, index);
    }
}
