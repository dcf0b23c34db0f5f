#version 460
#extension GL_GOOGLE_include_directive : require
// Attention on matrix cores that can reduce and convert a matrix, so that the softmax never leaves the registers.
#include "common.glsl"
#include "formats.glsl"
#include "matrix_cores.glsl"
#extension GL_NV_cooperative_matrix2 : require
#include "cooperative_attention.glsl"

float larger(const in float a, const in float b) {
    return max(a, b);
}

float plus(const in float a, const in float b) {
    return a + b;
}

Sums rowMaxima(Sums values) {
    Sums maxima;
    coopMatReduceNV(maxima, values, gl_CooperativeMatrixReduceRowNV, larger);
    return maxima;
}

Sums rowTotals(Sums values) {
    Sums totals;
    coopMatReduceNV(totals, values, gl_CooperativeMatrixReduceRowNV, plus);
    return totals;
}

// Rounded first, because Mesa's conversion truncates in this shader whatever the rounding mode.
Left asOperand(Sums values) {
    FOR_ELEMENTS(e) {
        values[e] = uintBitsToFloat(roundBits(floatBitsToUint(values[e]), 13));
    }
    return Left(values);
}
