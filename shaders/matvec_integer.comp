#version 460
#extension GL_GOOGLE_include_directive : require
// Decode's products for quantised weights, by integer dot products. A workgroup rounds a slab of the input into
// shared memory, and each team of threads multiplies it by its own pairs, a span to a thread. An input takes two
// bytes: the second dot product hides behind the wait for the weights, and leaves 1/256 of one byte's error.
#include "common.glsl"
#include "formats.glsl"
#include "integer_dot.glsl"
#include "rounding.glsl"
#include "row_pairs.glsl"

layout(constant_id = 18) const uint TEAM_THREADS = 32;

const uint TEAM_PAIRS = PAIRS * TEAM_THREADS / THREADS;
const uint SPANS = COLUMNS / SPAN;
const uint SLAB_SPANS = BATCH * TEAM_THREADS;
// Both of a level's bytes are signed.
const float TOP_LEVEL = 127 * 256 + 127;

// By half of a span, then by span.
shared uvec4 highBytes[2 * SLAB_SPANS];
shared uvec4 lowBytes[2 * SLAB_SPANS];
// The step, and the sum of the rounded values.
shared vec2 halfNumbers[2 * SLAB_SPANS];
// One entry longer than a team, so that the pairs' threads read different banks.
shared vec2 threadSums[PAIRS * (TEAM_THREADS + 1)];

void stageHalf(uint number, uint slot) {
    const Chunk chunks[2] = {withGain(loadInput(2 * number), 2 * number), withGain(loadInput(2 * number + 1), 2 * number + 1)};
    const float step = uintBitsToFloat(largerMagnitude(largerMagnitude(LEAST_MAGNITUDE, chunks[0]), chunks[1])) * (1 / TOP_LEVEL);
    const float inverse = inverseOf(step);
    uvec4 high;
    uvec4 low;
    int sum = 0;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        const ivec4 levels = roundedLevels(i % 2 == 0 ? chunks[i / 2].low : chunks[i / 2].high, inverse);
        high[i] = lowBytesOf((levels + 128) >> 8);
        low[i] = lowBytesOf(levels);
        sum += sumOf(levels);
    }
    highBytes[slot] = high;
    lowBytes[slot] = low;
    halfNumbers[slot] = step * vec2(1, sum);
}

float addSpan(float sum, uint type, Stored weights, uint span) {
    [[unroll]] for (uint side = 0; side < 2; ++side) {
        const uint slot = side * SLAB_SPANS + span % SLAB_SPANS;
        const uint index = span * SPAN_CHUNKS + 2 * side;
        const Levels levels = levelsOf(type, chunkOf(type, weights, 2 * side), index);
        const uvec4 bytes = uvec4(levels.bytes, levelsOf(type, chunkOf(type, weights, 2 * side + 1), index + 1).bytes);
        const int total = dotBytes(bytes, highBytes[slot]) * 256 + dotBytes(bytes, lowBytes[slot]);
        sum = fma(levels.scale * halfNumbers[slot].x, float(total), sum);
        if (!isCentred(type)) {
            sum = fma(levels.offset, halfNumbers[slot].y, sum);
        }
    }
    return sum;
}

u64vec2 weightRows[TEAM_PAIRS];
Stored fetched[BATCH * TEAM_PAIRS * 2];

void fetchBatch(uint firstType, uint secondType, uint b, uint span) {
    [[unroll]] for (uint p = 0; p < TEAM_PAIRS; ++p) {
        fetched[(b * TEAM_PAIRS + p) * 2] = fetchSpan(firstType, COLUMNS, weightRows[p].x, min(span, SPANS - 1));
        fetched[(b * TEAM_PAIRS + p) * 2 + 1] = fetchSpan(secondType, COLUMNS, weightRows[p].y, min(span, SPANS - 1));
    }
}

void multiply(uint firstType, uint secondType) {
    const uint member = gl_LocalInvocationID.x % TEAM_THREADS;
    const uint firstPair = gl_LocalInvocationID.x / TEAM_THREADS * TEAM_PAIRS;
    vec2 sums[TEAM_PAIRS];
    [[unroll]] for (uint p = 0; p < TEAM_PAIRS; ++p) {
        weightRows[p] = weightRowsOf(firstPair + p, firstType, secondType);
        sums[p] = vec2(0);
    }
    // The weights are always a slab ahead, so that they arrive while the input is rounded.
    [[unroll]] for (uint b = 0; b < BATCH; ++b) {
        fetchBatch(firstType, secondType, b, b * TEAM_THREADS + member);
    }
    for (uint first = 0; first < SPANS; first += SLAB_SPANS) {
        if (first > 0) {
            barrier();
        }
        for (uint i = gl_LocalInvocationID.x; i < 2 * min(SLAB_SPANS, SPANS - first); i += THREADS) {
            stageHalf(2 * first + i, i % 2 * SLAB_SPANS + i / 2);
        }
        barrier();
        [[unroll]] for (uint b = 0; b < BATCH; ++b) {
            const uint span = first + b * TEAM_THREADS + member;
            if (SPANS % SLAB_SPANS == 0 || span < SPANS) {
                [[unroll]] for (uint p = 0; p < TEAM_PAIRS; ++p) {
                    sums[p].x = addSpan(sums[p].x, firstType, fetched[(b * TEAM_PAIRS + p) * 2], span);
                    sums[p].y = addSpan(sums[p].y, secondType, fetched[(b * TEAM_PAIRS + p) * 2 + 1], span);
                }
            }
            if (first + SLAB_SPANS < SPANS) {
                fetchBatch(firstType, secondType, b, span + SLAB_SPANS);
            }
        }
    }
    [[unroll]] for (uint p = 0; p < TEAM_PAIRS; ++p) {
        threadSums[(firstPair + p) * (TEAM_THREADS + 1) + member] = sums[p];
    }
}

vec2 sumsOf(uint p) {
    vec2 total = vec2(0);
    [[unroll]] for (uint member = 0; member < TEAM_THREADS; ++member) {
        total += threadSums[p * (TEAM_THREADS + 1) + member];
    }
    return total;
}
