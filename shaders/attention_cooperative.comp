#version 460
#extension GL_GOOGLE_include_directive : require
// Attention on any matrix cores. What crosses lanes goes through shared memory.
#include "common.glsl"
#include "formats.glsl"
#include "matrix_cores.glsl"
#include "cooperative_attention.glsl"

// Each line has 16 spare bytes, so that neighbours lie in different banks.
const uint SUM_PITCH = SIDE / 4 + 1;
const uint OPERAND_PITCH = SIDE + CHUNK;

shared vec4 sumLines[QUERIES * SUM_PITCH];
shared float rowResults[QUERIES];
shared float16_t operandLines[QUERIES * OPERAND_PITCH];

Sums acrossRows(Sums values, bool maxima) {
    const uint firstLine = gl_SubgroupID * SUM_ROWS;
    coopMatStore(values, sumLines, firstLine * SUM_PITCH, SUM_PITCH, gl_CooperativeMatrixLayoutRowMajor);
    subgroupBarrier();
    for (uint line = firstLine + gl_SubgroupInvocationID; line < firstLine + SUM_ROWS; line += THREADS / SUBGROUPS) {
        vec4 four = sumLines[line * SUM_PITCH];
        [[unroll]] for (uint i = 1; i < SIDE / 4; ++i) {
            four = maxima ? max(four, sumLines[line * SUM_PITCH + i]) : four + sumLines[line * SUM_PITCH + i];
        }
        rowResults[line] = maxima ? max(max(four.x, four.y), max(four.z, four.w)) : four.x + four.y + four.z + four.w;
    }
    subgroupBarrier();
    FOR_ELEMENTS(e) {
        values[e] = rowResults[laneOfElement(e)];
    }
    return values;
}

Sums rowMaxima(Sums values) {
    return acrossRows(values, true);
}

Sums rowTotals(Sums values) {
    return acrossRows(values, false);
}

Left asOperand(Sums values) {
    FOR_ELEMENTS(e) {
        operandLines[laneOfElement(e) * OPERAND_PITCH + columnOfElement(e)] = float16_t(values[e]);
    }
    subgroupBarrier();
    Left operand;
    coopMatLoad(operand, operandLines, gl_SubgroupID * SUM_ROWS * OPERAND_PITCH, OPERAND_PITCH, gl_CooperativeMatrixLayoutRowMajor);
    subgroupBarrier();
    return operand;
}
