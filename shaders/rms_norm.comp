#version 460
#extension GL_GOOGLE_include_directive : require
// A workgroup normalises WIDTH values of one row: all of it, or one head.
#include "common.glsl"
#include "formats.glsl"
#include "workgroup_sum.glsl"

layout(constant_id = 1) const uint COLUMNS = 8;
layout(constant_id = 2) const uint WIDTH = 8;
layout(constant_id = 3) const float EPSILON = 0;
layout(constant_id = 4) const uint RESULT_TYPE = TYPE_F32;

layout(push_constant) uniform Arguments {
    Address source;
    Address gain;
    Address result;
};

const uint THREAD_VALUES = (WIDTH + THREADS - 1) / THREADS;
// Loads that a thread issues together.
const uint BATCH = THREAD_VALUES < 8 ? THREAD_VALUES : 8;

// Runs `statement` on this thread's places `i`, which are clamped to the width unless `inside`.
#define FOR_BATCH(start, statement)                                                                          \
    [[unroll]] for (uint b = 0; b < BATCH; ++b) {                                                            \
        const bool inside = start + b * THREADS < WIDTH;                                                     \
        const uint i = min(start + b * THREADS, WIDTH - 1);                                                  \
        statement;                                                                                           \
    }

void main() {
    const uint row = gl_WorkGroupID.y;
    const uint first = gl_WorkGroupID.x * WIDTH;
    float values[BATCH];
    float gains[BATCH];
    float squares = 0;
    for (uint start = gl_LocalInvocationID.x; start < WIDTH; start += BATCH * THREADS) {
        FOR_BATCH(start, values[b] = loadValue(source, COLUMNS, row, first + i))
        FOR_BATCH(start, squares = inside ? fma(values[b], values[b], squares) : squares)
    }
    const float scale = inversesqrt(workgroupSum(squares) / WIDTH + EPSILON);
    for (uint start = gl_LocalInvocationID.x; start < WIDTH; start += BATCH * THREADS) {
        FOR_BATCH(start, values[b] = loadValue(source, COLUMNS, row, first + i); gains[b] = Floats(gain).at[i])
        FOR_BATCH(start, if (inside) { storeIfWanted(RESULT_TYPE, result, COLUMNS, row, first + i, values[b] * scale * gains[b]); })
    }
}
