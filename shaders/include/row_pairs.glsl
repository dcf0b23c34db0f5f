// What decode's product kernels share: the norm before a product and the step after it. A workgroup reads a few
// pairs of weight rows: one from each half of a matrix, a gate and its up, or the two halves of a rotary pair.
#include "cache.glsl"
#include "rotary.glsl"

layout(constant_id = 6) const uint TYPE_0 = TYPE_F32;
layout(constant_id = 7) const uint TYPE_1 = TYPE_F32;
layout(constant_id = 8) const uint TYPE_2 = TYPE_F32;
layout(constant_id = 9) const uint OUTPUTS_0 = 2;
layout(constant_id = 10) const uint OUTPUTS_1 = 0;
layout(constant_id = 11) const uint OUTPUTS_2 = 0;
layout(constant_id = 12) const uint COLUMNS = 8;
layout(constant_id = 13) const uint PAIRS = 1;
layout(constant_id = 14) const uint FINISH = FINISH_NONE;
layout(constant_id = 15) const bool NORMED = false;
layout(constant_id = 16) const float EPSILON = 0;
// Chunks or spans whose loads a thread issues together. Drivers otherwise wait for each in turn.
layout(constant_id = 17) const uint BATCH = 1;
// A constant, because lavapipe 26 makes a load that is the same for every thread even where a test skips it.
layout(constant_id = 19) const bool BIASED = false;

layout(push_constant) uniform Arguments {
    Address source;
    Address matrices[3];
    Address biases[3];
    Address products[3];
    // The sum, the gated product or the rotated query; then the rotated key.
    Address finished[2];
    // What the finish reads: the residual for a sum, and the row records for a cache write.
    Address operand;
    Address gain;
    Address normed;
    // From the row records.
    uint anglesOffset;
    uint layer;
};

const bool GATED = FINISH == FINISH_SWIGLU;

// The kernel's own. `multiply` ends with the sums in shared memory, and `sumsOf` collects one pair's.
void multiply(uint firstType, uint secondType);
vec2 sumsOf(uint p);

shared float subgroupSquares[MOST_SUBGROUPS];

// This workgroup's matrix, and its place among the workgroups that share that matrix.
uint part;
uint outputs;
uint group;
// Of the inputs that this thread has read.
float squares = 0;

uint pairsIn(uint count) {
    return GATED ? count : ceilDiv(count, 2);
}

uint groupsFor(uint count) {
    return ceilDiv(pairsIn(count), PAIRS);
}

// A workgroup's pairs lie far apart, and the next workgroup's follow each of them, so memory is read in a few long
// streams.
uint pairNumber(uint p) {
    return group + p * groupsFor(outputs);
}

Pair rotaryPair(uint number) {
    return Pair(part, number / HEAD_PAIRS, number % HEAD_PAIRS);
}

uvec2 outputsOf(uint number) {
    if (FINISH == FINISH_ROTATE_AND_STORE) {
        return columnOf(rotaryPair(number)) + uvec2(0, HEAD_PAIRS);
    }
    return GATED ? uvec2(number) : uvec2(number, min(number + pairsIn(outputs), outputs - 1));
}

u64vec2 weightRowsOf(uint p, uint firstType, uint secondType) {
    const uvec2 rows = outputsOf(min(pairNumber(p), pairsIn(outputs) - 1));
    return u64vec2(matrixRow(firstType, COLUMNS, matrices[part], rows.x),
                   matrixRow(secondType, COLUMNS, matrices[GATED ? 1 : part], rows.y));
}

// Rows vary fastest, so that a batch finds the weights in the device's cache.
Chunk loadInput(uint index) {
    return loadChunk(TYPE_F32, COLUMNS, rowOf(source, COLUMNS, gl_WorkGroupID.x), index);
}

// The norm's scale is the same for every column, so it is left for the sums.
Chunk withGain(Chunk x, uint index) {
    if (!NORMED) {
        return x;
    }
    squares = addProducts(squares, x, x);
    const Chunk gains = loadChunk(TYPE_F32, COLUMNS, gain, index);
    return Chunk(x.low * gains.low, x.high * gains.high);
}

void finish(uint row, uint number, vec2 values) {
    const uvec2 columns = outputsOf(number);
    [[unroll]] for (uint i = 0; i < 2; ++i) {
        const uint matrix = GATED ? i : part;
        values[i] += BIASED && biases[matrix] != NOWHERE ? Floats(biases[matrix]).at[columns[i]] : 0;
        // With an odd number of outputs, the last pair's second row is a repeat.
        if (i == 0 || GATED || outputs % 2 == 0 || number + pairsIn(outputs) < outputs) {
            storeIfWanted(products[matrix], outputs, row, columns[i], values[i]);
            if (FINISH == FINISH_ADD) {
                storeIfWanted(finished[0], outputs, row, columns[i], loadValue(operand, outputs, row, columns[i]) + values[i]);
            }
        }
    }
    if (GATED) {
        storeIfWanted(finished[0], outputs, row, number, swiGlu(values.x, values.y));
    } else if (FINISH == FINISH_ROTATE_AND_STORE) {
        const Pair pair = rotaryPair(number);
        if (part != VALUE) {
            values = rotate(operand + anglesOffset, row, pair, values);
            storePairIfWanted(finished[part], row, pair, values);
        }
        if (part != QUERY) {
            storeInCache(ownCacheRow(operand, row, layer, pair), pair, values);
        }
    }
}

void main() {
    const uint thread = gl_LocalInvocationID.x;
    const uint row = gl_WorkGroupID.x;
    // Two axes, because one may stop at 65,535 workgroups.
    const uint workgroup = gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    const uint firstEnd = groupsFor(OUTPUTS_0);
    const uint secondEnd = firstEnd + groupsFor(OUTPUTS_1);
    part = GATED || OUTPUTS_1 == 0 || workgroup < firstEnd ? 0 : OUTPUTS_2 == 0 || workgroup < secondEnd ? 1 : 2;
    outputs = part == 0 ? OUTPUTS_0 : part == 1 ? OUTPUTS_1 : OUTPUTS_2;
    group = workgroup - (part == 0 ? 0 : part == 1 ? firstEnd : secondEnd);

    if (TYPE_1 != TYPE_0 && part == 1) {
        multiply(TYPE_1, TYPE_1);
    } else if (TYPE_2 != TYPE_0 && part == 2) {
        multiply(TYPE_2, TYPE_2);
    } else {
        multiply(TYPE_0, GATED ? TYPE_1 : TYPE_0);
    }
    if (NORMED) {
        squares = subgroupAdd(squares);
        if (subgroupElect()) {
            subgroupSquares[gl_SubgroupID] = squares;
        }
    }
    barrier();

    const bool finishes = thread < PAIRS && group < groupsFor(outputs) && pairNumber(thread) < pairsIn(outputs);
    const bool showsNorm = NORMED && normed != NOWHERE && workgroup * THREADS < COLUMNS;
    if (!finishes && !showsNorm) {
        return;
    }
    squares = 0;
    for (uint subgroup = 0; NORMED && subgroup < gl_NumSubgroups; ++subgroup) {
        squares += subgroupSquares[subgroup];
    }
    const float scale = NORMED ? inversesqrt(squares / COLUMNS + EPSILON) : 1;
    if (finishes) {
        finish(row, pairNumber(thread), sumsOf(thread) * scale);
    }
    if (showsNorm) {
        const uint allThreads = gl_NumWorkGroups.y * gl_NumWorkGroups.z * THREADS;
        for (uint column = workgroup * THREADS + thread; column < COLUMNS; column += allThreads) {
            storeIfWanted(normed, COLUMNS, row, column,
                          loadValue(source, COLUMNS, row, column) * scale * Floats(gain).at[column]);
        }
    }
}
