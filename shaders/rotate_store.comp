#version 460
#extension GL_GOOGLE_include_directive : require
// QK norm, RoPE and the cache write, or any of them, where they are not part of a product. A workgroup takes one
// head of Q, K or V, and a thread one pair.
#include "common.glsl"
#include "formats.glsl"
#include "cache.glsl"
#include "rotary.glsl"
#include "workgroup_sum.glsl"

layout(constant_id = 6) const bool NORMED = false;
layout(constant_id = 7) const float EPSILON = 0;

layout(push_constant) uniform Arguments {
    // Nowhere when nothing is stored.
    Address rows;
    // Nowhere when nothing is turned.
    Address angles;
    Address sources[3];
    Address gains[2];
    Address normed[2];
    Address rotated[2];
    uint layer;
};

const uint BLOCK = 32;
const uint BLOCK_VALUES = (HEAD_DIM + BLOCK - 1) / BLOCK * BLOCK;
shared float headValues[BLOCK_VALUES];

// As q8_0. A thread writes four codes at a time.
void storeQuantised(Address stored) {
    for (uint first = 4 * gl_LocalInvocationID.x; first < BLOCK_VALUES; first += 4 * THREADS) {
        // Compared as bits, so that a NaN is the largest and reaches the scale.
        uint largest = 0;
        for (uint i = first / BLOCK * BLOCK; i < min((first / BLOCK + 1) * BLOCK, HEAD_DIM); ++i) {
            largest = max(largest, floatBitsToUint(headValues[i]) & 0x7fffffffu);
        }
        const float scale = uintBitsToFloat(largest) / 127;
        uint codes = 0;
        [[unroll]] for (uint i = 0; i < 4; ++i) {
            const float level = first + i < HEAD_DIM && scale > 0 ? roundEven(headValues[first + i] / scale) : 0;
            codes |= uint(level + fieldOf(KV_TYPE, FIELD_ZERO_CODE)) << (8 * i);
        }
        Words(stored).at[first / 4] = codes;
        if (first % BLOCK == 0) {
            storeValue(TYPE_F16, stored + planesOf(KV_TYPE, HEAD_DIM).blocks, first / BLOCK, scale);
        }
    }
}

void main() {
    const uint row = gl_WorkGroupID.y;
    const uint head = gl_WorkGroupID.x;
    const uint part = head < HEADS ? QUERY : head < HEADS + KV_HEADS ? KEY : VALUE;
    if (sources[part] == NOWHERE) {
        return;
    }
    const bool working = gl_LocalInvocationID.x < HEAD_PAIRS;
    const Pair pair = Pair(part, part == QUERY ? head : (head - HEADS) % KV_HEADS, working ? gl_LocalInvocationID.x : 0);
    vec2 values = vec2(loadValue(sources[part], columnsOf(pair), row, columnOf(pair)),
                       loadValue(sources[part], columnsOf(pair), row, columnOf(pair) + HEAD_PAIRS));
    const float squares = NORMED ? workgroupSum(working ? dot(values, values) : 0) : 0;
    if (working && part != VALUE) {
        if (NORMED) {
            values *= inversesqrt(squares / HEAD_DIM + EPSILON);
            values *= vec2(Floats(gains[part]).at[pair.index], Floats(gains[part]).at[pair.index + HEAD_PAIRS]);
            storePairIfWanted(normed[part], row, pair, values);
        }
        if (angles != NOWHERE) {
            values = rotate(angles, row, pair, values);
            storePairIfWanted(rotated[part], row, pair, values);
        }
    }

    const bool stores = part != QUERY && rows != NOWHERE;
    if (isQuantised(KV_TYPE)) {
        if (working) {
            headValues[pair.index] = values.x;
            headValues[pair.index + HEAD_PAIRS] = values.y;
        }
        barrier();
        if (stores) {
            storeQuantised(ownCacheRow(rows, row, layer, pair));
        }
    } else if (stores && working) {
        storeInCache(ownCacheRow(rows, row, layer, pair), pair, values);
    }
}
