#version 460
#extension GL_GOOGLE_include_directive : require
// Completes one head's captured scores, and turns them into its pattern.
#include "common.glsl"
#include "formats.glsl"
#include "attention_rows.glsl"
#include "workgroup_sum.glsl"

void main() {
    const uint row = firstRow + gl_WorkGroupID.y;
    const uint position = Rows(rows).at[row].position;
    Floats rowScores = capturedRow(scores, row, gl_WorkGroupID.x, position);
    float largest = MASKED;
    for (uint key = gl_LocalInvocationID.x; key <= position; key += THREADS) {
        if (key < firstSeenBy(position)) {
            rowScores.at[key] = MASKED;
        }
        largest = max(largest, rowScores.at[key]);
    }
    if (pattern == NOWHERE) {
        return;
    }
    largest = workgroupMax(largest);
    float total = 0;
    for (uint key = gl_LocalInvocationID.x; key <= position; key += THREADS) {
        total += exp(rowScores.at[key] - largest);
    }
    total = workgroupSum(total);
    for (uint key = gl_LocalInvocationID.x; key <= position; key += THREADS) {
        const float score = rowScores.at[key];
        capturedRow(pattern, row, gl_WorkGroupID.x, position).at[key] = score == MASKED ? 0 : exp(score - largest) / total;
    }
}
