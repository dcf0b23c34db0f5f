#version 460
#extension GL_GOOGLE_include_directive : require
// Decode's products in float32. A workgroup's threads share out the columns.
#include "common.glsl"
#include "formats.glsl"
#include "row_pairs.glsl"

const uint CHUNKS = (COLUMNS + CHUNK - 1) / CHUNK;

shared vec2 subgroupSums[MOST_SUBGROUPS * PAIRS];

void multiply(uint firstType, uint secondType) {
    u64vec2 weights[PAIRS];
    vec2 sums[PAIRS];
    [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
        weights[p] = weightRowsOf(p, firstType, secondType);
        sums[p] = vec2(0);
    }
    for (uint first = gl_LocalInvocationID.x; first < CHUNKS; first += BATCH * THREADS) {
        [[unroll]] for (uint b = 0; b < BATCH; ++b) {
            const uint index = min(first + b * THREADS, CHUNKS - 1);
            Chunk x = loadInput(index);
            if (b > 0 && CHUNKS % (BATCH * THREADS) != 0) {
                x = withoutPadding(x, COLUMNS, first + b * THREADS);
            }
            x = withGain(x, index);
            [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
                sums[p].x = addProducts(sums[p].x, x, loadChunk(firstType, COLUMNS, weights[p].x, index));
                sums[p].y = addProducts(sums[p].y, x, loadChunk(secondType, COLUMNS, weights[p].y, index));
            }
        }
    }
    [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
        sums[p] = subgroupAdd(sums[p]);
    }
    if (subgroupElect()) {
        [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
            subgroupSums[gl_SubgroupID * PAIRS + p] = sums[p];
        }
    }
}

vec2 sumsOf(uint p) {
    vec2 total = vec2(0);
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
        total += subgroupSums[subgroup * PAIRS + p];
    }
    return total;
}
