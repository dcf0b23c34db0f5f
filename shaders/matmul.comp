#version 460
#extension GL_GOOGLE_include_directive : require
// Prefill's product in float32. Each thread keeps a block of the tile in registers.
#include "common.glsl"
#include "formats.glsl"
#include "product_tile.glsl"

// Odd, so that neighbouring threads read different banks.
const uint PITCH = 2 * STAGED_CHUNKS + 1;

shared vec4 staged[(TILE_ROWS + TILE_WEIGHTS) * PITCH];

void stage(uint line, uint slot, Chunk chunk) {
    staged[line * PITCH + 2 * slot] = chunk.low;
    staged[line * PITCH + 2 * slot + 1] = chunk.high;
}

void main() {
    const uint down = gl_LocalInvocationID.x / WORKERS_ACROSS;
    const uint across = gl_LocalInvocationID.x % WORKERS_ACROSS;
    float sums[SUMS_DOWN * SUMS_ACROSS];
    [[unroll]] for (uint i = 0; i < SUMS_DOWN * SUMS_ACROSS; ++i) {
        sums[i] = 0;
    }
    beginTile();
    for (uint first = 0; first * CHUNK < columnCount; first += STAGED_CHUNKS) {
        advanceTile(first);
        barrier();
        for (uint quad = 0; quad < 2 * STAGED_CHUNKS; ++quad) {
            vec4 weights[SUMS_ACROSS];
            [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
                weights[o] = staged[(TILE_ROWS + across + o * WORKERS_ACROSS) * PITCH + quad];
            }
            [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
                const vec4 x = staged[(down + r * WORKERS_DOWN) * PITCH + quad];
                [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
                    sums[r * SUMS_ACROSS + o] = addProducts(sums[r * SUMS_ACROSS + o], x, weights[o]);
                }
            }
        }
        barrier();
    }

    [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
        [[unroll]] for (uint o = 0; o < RESULTS_ACROSS; ++o) {
            const uint at = r * SUMS_ACROSS + o;
            finishValue(down + r * WORKERS_DOWN, across + o * WORKERS_ACROSS, sums[at],
                        sums[at + SUMS_ACROSS - RESULTS_ACROSS]);
        }
    }
}
