#version 460
#extension GL_GOOGLE_include_directive : require
// Prefill's product. A workgroup makes one tile of rows by outputs, staging a few columns of both operands in
// shared memory at a time, and each thread keeps a block of the tile in registers.
#include "common.glsl"
#include "formats.glsl"

layout(constant_id = 1) const uint TYPE_0 = TYPE_F32;
layout(constant_id = 2) const uint TYPE_1 = TYPE_F32;
layout(constant_id = 3) const uint TYPE_2 = TYPE_F32;
layout(constant_id = 4) const uint FINISH = FINISH_NONE;
layout(constant_id = 5) const bool WHOLE_STAGES = true;
layout(constant_id = 6) const uint THREADS_ACROSS = 8;
layout(constant_id = 7) const uint THREAD_ROWS = 4;
layout(constant_id = 8) const uint THREAD_OUTPUTS = 4;
layout(constant_id = 9) const uint STAGED_CHUNKS = 2;
layout(constant_id = 10) const bool BIASED = false;

layout(push_constant) uniform Arguments {
    Address source;
    Address matrices[3];
    Address biases[3];
    Address products[3];
    Address finished[2];
    Address residual;
    // Of each matrix. Plain products of one input share a dispatch.
    uint outputCounts[3];
    uint columnCount;
    uint rowCount;
};

const uint THREADS_DOWN = THREADS / THREADS_ACROSS;
const uint TILE_ROWS = THREADS_DOWN * THREAD_ROWS;
const uint TILE_WEIGHTS = THREADS_ACROSS * THREAD_OUTPUTS;
// With SwiGLU, the first half of a tile's weight rows are gates and the second half their ups.
const uint TILE_OUTPUTS = FINISH == FINISH_SWIGLU ? TILE_WEIGHTS / 2 : TILE_WEIGHTS;
// Odd, so that neighbouring threads read different banks.
const uint PITCH = 2 * STAGED_CHUNKS + 1;
const uint LOAD_STEP = THREADS / STAGED_CHUNKS;
const uint ROW_LOADS = (TILE_ROWS + LOAD_STEP - 1) / LOAD_STEP;
const uint WEIGHT_LOADS = (TILE_WEIGHTS + LOAD_STEP - 1) / LOAD_STEP;

// The tile's rows, then its weights.
shared vec4 staged[(TILE_ROWS + TILE_WEIGHTS) * PITCH];

Chunk fetch(uint type, Address row, uint index) {
    const Chunk chunk = loadPadded(type, columnCount, row, min(index, (columnCount - 1) / CHUNK));
    return WHOLE_STAGES ? chunk : withoutPadding(chunk, columnCount, index);
}

uint partOf(uint tilePart, uint line) {
    return FINISH == FINISH_SWIGLU ? uint(line >= TILE_OUTPUTS) : tilePart;
}

Address weightRow(uint part, uint index) {
    return part == 0   ? matrices[0] + Address(index) * rowBytes(TYPE_0, columnCount)
           : part == 1 ? matrices[1] + Address(index) * rowBytes(TYPE_1, columnCount)
                       : matrices[2] + Address(index) * rowBytes(TYPE_2, columnCount);
}

Chunk fetchWeights(uint part, Address row, uint index) {
    if (TYPE_1 != TYPE_0 && part == 1) {
        return fetch(TYPE_1, row, index);
    }
    if (TYPE_2 != TYPE_0 && part == 2) {
        return fetch(TYPE_2, row, index);
    }
    return fetch(TYPE_0, row, index);
}

// Returns the sum with its bias.
float storeProduct(uint part, uint row, uint column, float sum) {
    sum += BIASED && biases[part] != NOWHERE ? Floats(biases[part]).at[column] : 0;
    storeIfWanted(products[part], outputCounts[part], row, column, sum);
    return sum;
}

void stage(uint line, Chunk chunk) {
    const uint at = line * PITCH + gl_LocalInvocationID.x % STAGED_CHUNKS * 2;
    staged[at] = chunk.low;
    staged[at + 1] = chunk.high;
}

void main() {
    const uint thread = gl_LocalInvocationID.x;
    const uint firstRow = gl_WorkGroupID.x * TILE_ROWS;
    uint tile = gl_WorkGroupID.y;
    uint part = 0;
    [[unroll]] for (uint passed = 0; passed < 2; ++passed) {
        if (FINISH == FINISH_NONE && part == passed && tile >= ceilDiv(outputCounts[passed], TILE_OUTPUTS)) {
            tile -= ceilDiv(outputCounts[passed], TILE_OUTPUTS);
            ++part;
        }
    }
    const uint outputs = outputCounts[part];
    const uint firstOutput = tile * TILE_OUTPUTS;

    // Past the edge, the last row is read again and its sums are not stored.
    const uint firstLine = thread / STAGED_CHUNKS;
    Address rowSources[ROW_LOADS];
    Address weightSources[WEIGHT_LOADS];
    Chunk nextRows[ROW_LOADS];
    Chunk nextWeights[WEIGHT_LOADS];
    [[unroll]] for (uint i = 0; i < ROW_LOADS; ++i) {
        rowSources[i] = rowOf(source, columnCount, min(firstRow + firstLine + i * LOAD_STEP, rowCount - 1));
        nextRows[i] = fetch(TYPE_F32, rowSources[i], thread % STAGED_CHUNKS);
    }
    [[unroll]] for (uint i = 0; i < WEIGHT_LOADS; ++i) {
        const uint line = firstLine + i * LOAD_STEP;
        weightSources[i] = weightRow(partOf(part, line), min(firstOutput + line % TILE_OUTPUTS, outputs - 1));
        nextWeights[i] = fetchWeights(partOf(part, line), weightSources[i], thread % STAGED_CHUNKS);
    }

    const uint down = thread / THREADS_ACROSS;
    const uint across = thread % THREADS_ACROSS;
    float sums[THREAD_ROWS * THREAD_OUTPUTS];
    [[unroll]] for (uint i = 0; i < THREAD_ROWS * THREAD_OUTPUTS; ++i) {
        sums[i] = 0;
    }
    for (uint first = 0; first * CHUNK < columnCount; first += STAGED_CHUNKS) {
        // The next columns are fetched while these are multiplied.
        const uint ahead = first + STAGED_CHUNKS + thread % STAGED_CHUNKS;
        [[unroll]] for (uint i = 0; i < ROW_LOADS; ++i) {
            if (TILE_ROWS % LOAD_STEP == 0 || firstLine + i * LOAD_STEP < TILE_ROWS) {
                stage(firstLine + i * LOAD_STEP, nextRows[i]);
                nextRows[i] = fetch(TYPE_F32, rowSources[i], ahead);
            }
        }
        [[unroll]] for (uint i = 0; i < WEIGHT_LOADS; ++i) {
            if (TILE_WEIGHTS % LOAD_STEP == 0 || firstLine + i * LOAD_STEP < TILE_WEIGHTS) {
                stage(TILE_ROWS + firstLine + i * LOAD_STEP, nextWeights[i]);
                nextWeights[i] = fetchWeights(partOf(part, firstLine + i * LOAD_STEP), weightSources[i], ahead);
            }
        }
        barrier();
        for (uint quad = 0; quad < 2 * STAGED_CHUNKS; ++quad) {
            vec4 weights[THREAD_OUTPUTS];
            [[unroll]] for (uint o = 0; o < THREAD_OUTPUTS; ++o) {
                weights[o] = staged[(TILE_ROWS + across + o * THREADS_ACROSS) * PITCH + quad];
            }
            [[unroll]] for (uint r = 0; r < THREAD_ROWS; ++r) {
                const vec4 x = staged[(down + r * THREADS_DOWN) * PITCH + quad];
                [[unroll]] for (uint o = 0; o < THREAD_OUTPUTS; ++o) {
                    sums[r * THREAD_OUTPUTS + o] = addProducts(sums[r * THREAD_OUTPUTS + o], x, weights[o]);
                }
            }
        }
        barrier();
    }

    [[unroll]] for (uint r = 0; r < THREAD_ROWS; ++r) {
        [[unroll]] for (uint o = 0; o < TILE_OUTPUTS / THREADS_ACROSS; ++o) {
            const uint row = firstRow + down + r * THREADS_DOWN;
            const uint column = firstOutput + across + o * THREADS_ACROSS;
            if (row < rowCount && column < outputs) {
                const float sum = storeProduct(part, row, column, sums[r * THREAD_OUTPUTS + o]);
                if (FINISH == FINISH_ADD) {
                    storeIfWanted(finished[0], outputs, row, column, loadValue(residual, outputs, row, column) + sum);
                } else if (FINISH == FINISH_SWIGLU) {
                    const float up = storeProduct(1, row, column, sums[r * THREAD_OUTPUTS + o + THREAD_OUTPUTS / 2]);
                    storeIfWanted(finished[0], outputs, row, column, swiGlu(sum, up));
                }
            }
        }
    }
}
