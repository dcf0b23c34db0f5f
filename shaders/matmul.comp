#version 460
#extension GL_GOOGLE_include_directive : require
// Prefill's product in float32.
#include "common.glsl"
#include "formats.glsl"
#include "thread_sums.glsl"

// Odd, so that neighbouring threads read different banks.
const uint PITCH = 2 * STAGED_CHUNKS + 1;

shared vec4 staged[(TILE_ROWS + TILE_WEIGHTS) * PITCH];

void stage(uint type, uint line, uint slot, Stored stored, uint index) {
    const Chunk chunk = decodeStaged(type, stored, index);
    staged[line * PITCH + 2 * slot] = chunk.low;
    staged[line * PITCH + 2 * slot + 1] = chunk.high;
}

void multiplyStage(uint first) {
    for (uint quad = 0; quad < 2 * STAGED_CHUNKS; ++quad) {
        vec4 weights[SUMS_ACROSS];
        [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
            weights[o] = staged[weightLine(o) * PITCH + quad];
        }
        [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
            const vec4 x = staged[rowLine(r) * PITCH + quad];
            [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
                sums[r * SUMS_ACROSS + o] = addProducts(sums[r * SUMS_ACROSS + o], x, weights[o]);
            }
        }
    }
}
