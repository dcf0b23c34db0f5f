#version 460
#extension GL_GOOGLE_include_directive : require
// A workgroup normalises WIDTH values of one row: all of it, or one head.
#include "common.glsl"
#include "workgroup_sum.glsl"

layout(constant_id = 1) const uint COLUMNS = 8;
layout(constant_id = 2) const uint WIDTH = 8;
layout(constant_id = 3) const float EPSILON = 0;

layout(push_constant) uniform Arguments {
    Address source;
    Address gain;
    Address result;
};

void main() {
    const uint row = gl_WorkGroupID.y;
    const uint first = gl_WorkGroupID.x * WIDTH;
    float squares = 0;
    for (uint i = gl_LocalInvocationID.x; i < WIDTH; i += THREADS) {
        const float value = loadValue(source, COLUMNS, row, first + i);
        squares = fma(value, value, squares);
    }
    const float scale = inversesqrt(workgroupSum(squares) / WIDTH + EPSILON);
    for (uint i = gl_LocalInvocationID.x; i < WIDTH; i += THREADS) {
        storeIfWanted(result, COLUMNS, row, first + i,
                      loadValue(source, COLUMNS, row, first + i) * scale * Floats(gain).at[i]);
    }
}
