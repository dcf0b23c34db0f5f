// The body of a product kernel in which each thread keeps a block of the tile in registers.
#include "product_tile.glsl"

// The kernel's own: adds the staged columns, from chunk `first` on, to `sums`.
void multiplyStage(uint first);

float sums[SUMS_DOWN * SUMS_ACROSS];

// The tile's line for each of this thread's rows and weight rows.
uint rowLine(uint r) {
    return gl_LocalInvocationID.x / WORKERS_ACROSS + r * WORKERS_DOWN;
}

uint weightLine(uint o) {
    return TILE_ROWS + gl_LocalInvocationID.x % WORKERS_ACROSS + o * WORKERS_ACROSS;
}

void main() {
    [[unroll]] for (uint i = 0; i < SUMS_DOWN * SUMS_ACROSS; ++i) {
        sums[i] = 0;
    }
    beginTile();
    for (uint first = 0; first * CHUNK < columnCount; first += STAGED_CHUNKS) {
        advanceTile(first);
        barrier();
        multiplyStage(first);
        barrier();
    }
    [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
        [[unroll]] for (uint o = 0; o < RESULTS_ACROSS; ++o) {
            const uint at = r * SUMS_ACROSS + o;
            finishValue(rowLine(r), weightLine(o) - TILE_ROWS, sums[at], sums[at + SUMS_ACROSS - RESULTS_ACROSS]);
        }
    }
}
