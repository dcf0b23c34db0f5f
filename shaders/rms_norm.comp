#version 460
#extension GL_GOOGLE_include_directive : require
// A workgroup normalises one row.
#include "common.glsl"

layout(constant_id = 1) const uint COLUMNS = 8;
layout(constant_id = 2) const float EPSILON = 0;

layout(push_constant) uniform Arguments {
    Address source;
    Address gain;
    Address result;
};

shared float subgroupSums[MOST_SUBGROUPS];

void main() {
    const uint row = gl_WorkGroupID.x;
    float squares = 0;
    for (uint column = gl_LocalInvocationID.x; column < COLUMNS; column += THREADS) {
        const float value = loadValue(source, COLUMNS, row, column);
        squares = fma(value, value, squares);
    }
    squares = subgroupAdd(squares);
    if (subgroupElect()) {
        subgroupSums[gl_SubgroupID] = squares;
    }
    barrier();

    squares = 0;
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
        squares += subgroupSums[subgroup];
    }
    const float scale = inversesqrt(squares / COLUMNS + EPSILON);
    for (uint column = gl_LocalInvocationID.x; column < COLUMNS; column += THREADS) {
        storeIfWanted(result, COLUMNS, row, column,
                      loadValue(source, COLUMNS, row, column) * scale * Floats(gain).at[column]);
    }
}
