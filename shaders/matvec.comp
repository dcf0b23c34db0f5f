#version 460
#extension GL_GOOGLE_include_directive : require
// Decode's product, with the norm before it and the step after it. A workgroup reads a few pairs of weight rows:
// one from each half of the matrix, a gate and its up, or the two halves of a rotary pair. Its threads share out the columns.
#include "common.glsl"
#include "formats.glsl"
#include "cache.glsl"
#include "rotary.glsl"

layout(constant_id = 6) const uint TYPE = TYPE_F32;
layout(constant_id = 7) const uint COLUMNS = 8;
layout(constant_id = 8) const uint OUTPUTS = 2;
layout(constant_id = 9) const uint PAIRS = 1;
layout(constant_id = 10) const uint FINISH = FINISH_NONE;
layout(constant_id = 11) const bool NORMED = false;
layout(constant_id = 12) const float EPSILON = 0;

layout(push_constant) uniform Arguments {
    Address source;
    Address matrices[3];
    Address products[3];
    Address residual;
    // The sum, the gated product or the rotated query; then the rotated key.
    Address finished[2];
    Address rows;
    Address angles;
    Address layer;
    Address gain;
    Address normed;
};

const uint CHUNKS = (COLUMNS + CHUNK - 1) / CHUNK;
const uint PAIR_COUNT = FINISH == FINISH_ROTATE_AND_STORE ? ALL_PAIRS
                        : FINISH == FINISH_SWIGLU         ? OUTPUTS
                                                          : (OUTPUTS + 1) / 2;

shared vec2 subgroupSums[MOST_SUBGROUPS * PAIRS];
shared float subgroupSquares[MOST_SUBGROUPS];

Address weightRow(Address matrix, uint index) {
    return matrix + Address(index) * rowBytes(TYPE, COLUMNS);
}

u64vec2 weightRows(uint number) {
    if (FINISH == FINISH_ROTATE_AND_STORE) {
        const Pair pair = pairAt(number);
        const Address matrix = pair.part == QUERY ? matrices[QUERY] : pair.part == KEY ? matrices[KEY] : matrices[VALUE];
        return u64vec2(weightRow(matrix, columnOf(pair)), weightRow(matrix, columnOf(pair) + HEAD_PAIRS));
    }
    if (FINISH == FINISH_SWIGLU) {
        return u64vec2(weightRow(matrices[0], number), weightRow(matrices[1], number));
    }
    return u64vec2(weightRow(matrices[0], number), weightRow(matrices[0], min(number + PAIR_COUNT, OUTPUTS - 1)));
}

void finish(uint row, uint number, vec2 sums) {
    if (FINISH == FINISH_ROTATE_AND_STORE) {
        const Pair pair = pairAt(number);
        storePairIfWanted(pair.part == QUERY ? products[QUERY] : pair.part == KEY ? products[KEY] : products[VALUE],
                          row, pair, sums);
        if (pair.part != VALUE) {
            sums = rotate(angles, row, pair, sums);
            storePairIfWanted(pair.part == QUERY ? finished[QUERY] : finished[KEY], row, pair, sums);
        }
        if (pair.part != QUERY) {
            storeInCache(rows, row, layer, pair, sums);
        }
    } else if (FINISH == FINISH_SWIGLU) {
        storeIfWanted(products[0], OUTPUTS, row, number, sums.x);
        storeIfWanted(products[1], OUTPUTS, row, number, sums.y);
        storeIfWanted(finished[0], OUTPUTS, row, number, swiGlu(sums.x, sums.y));
    } else {
        [[unroll]] for (uint i = 0; i < 2; ++i) {
            const uint column = number + i * PAIR_COUNT;
            if (column < OUTPUTS) {
                storeIfWanted(products[0], OUTPUTS, row, column, sums[i]);
                if (FINISH == FINISH_ADD) {
                    storeIfWanted(finished[0], OUTPUTS, row, column, loadValue(residual, OUTPUTS, row, column) + sums[i]);
                }
            }
        }
    }
}

void main() {
    const uint thread = gl_LocalInvocationID.x;
    const uint row = gl_WorkGroupID.z;
    // Two axes, because one may stop at 65,535 workgroups.
    const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    // A workgroup's pairs lie far apart, and the next workgroup's follow each of them, so memory is read in a few
    // long streams.
    const uint groups = gl_NumWorkGroups.x * gl_NumWorkGroups.y;

    u64vec2 weights[PAIRS];
    vec2 sums[PAIRS];
    [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
        weights[p] = weightRows(min(group + p * groups, PAIR_COUNT - 1));
        sums[p] = vec2(0);
    }
    // The norm's scale is the same for every column, so it is applied to the sums.
    float squares = 0;
    for (uint index = thread; index < CHUNKS; index += THREADS) {
        Chunk x = loadChunk(TYPE_F32, COLUMNS, rowOf(source, COLUMNS, row), index);
        if (NORMED) {
            squares = addProducts(squares, x, x);
            const Chunk gains = loadChunk(TYPE_F32, COLUMNS, gain, index);
            x = Chunk(x.low * gains.low, x.high * gains.high);
        }
        [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
            sums[p].x = addProducts(sums[p].x, x, loadChunk(TYPE, COLUMNS, weights[p].x, index));
            sums[p].y = addProducts(sums[p].y, x, loadChunk(TYPE, COLUMNS, weights[p].y, index));
        }
    }

    [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
        sums[p] = subgroupAdd(sums[p]);
    }
    squares = NORMED ? subgroupAdd(squares) : 0;
    if (subgroupElect()) {
        [[unroll]] for (uint p = 0; p < PAIRS; ++p) {
            subgroupSums[gl_SubgroupID * PAIRS + p] = sums[p];
        }
        subgroupSquares[gl_SubgroupID] = squares;
    }
    barrier();

    const bool finishes = thread < PAIRS && group + thread * groups < PAIR_COUNT;
    const bool showsNorm = NORMED && normed != NOWHERE && group * THREADS < COLUMNS;
    if (!finishes && !showsNorm) {
        return;
    }
    vec2 total = vec2(0);
    squares = 0;
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
        total += subgroupSums[subgroup * PAIRS + thread % PAIRS];
        squares += subgroupSquares[subgroup];
    }
    const float scale = NORMED ? inversesqrt(squares / COLUMNS + EPSILON) : 1;
    if (finishes) {
        finish(row, group + thread * groups, total * scale);
    }
    if (showsNorm) {
        for (uint column = group * THREADS + thread; column < COLUMNS; column += groups * THREADS) {
            storeIfWanted(normed, COLUMNS, row, column,
                          loadValue(source, COLUMNS, row, column) * scale * Floats(gain).at[column]);
        }
    }
}
