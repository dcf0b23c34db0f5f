#version 460
#extension GL_GOOGLE_include_directive : require
// Joins the slices of one head and row. In a replay it also turns the stored scores into the pattern, and the
// workgroups along z share that out.
#include "common.glsl"
#include "formats.glsl"
#include "cache.glsl"
#include "slices.glsl"

// Slices whose loads are issued together.
layout(constant_id = 8) const uint BATCH = 1;

void main() {
    const uint thread = gl_LocalInvocationID.x;
    const uint head = gl_WorkGroupID.x;
    const uint row = firstRow + gl_WorkGroupID.y;
    const uint position = Rows(rows).at[row].position;
    const uint firstPosition = position - gl_WorkGroupID.y % bundleRows;
    const uint slices = (position - firstSeenBy(firstPosition)) / sliceLength(firstPosition) + 1;

    // Each subgroup finds the softmax's two constants for itself, which saves a barrier.
    const uint lanes = subgroupAdd(1u);
    const uint lane = subgroupExclusiveAdd(1u);
    float largest = LOWEST;
    for (uint slice = lane; slice < slices; slice += lanes) {
        largest = max(largest, partialOf(row, head, slice).at[HEAD_DIM]);
    }
    largest = subgroupMax(largest);
    float weightSum = 0;
    for (uint slice = lane; slice < slices; slice += lanes) {
        Floats partial = partialOf(row, head, slice);
        weightSum = fma(exp(partial.at[HEAD_DIM] - largest), partial.at[HEAD_DIM + 1], weightSum);
    }
    weightSum = subgroupAdd(weightSum);

    for (uint dimension = thread; dimension < HEAD_DIM && gl_WorkGroupID.z == 0; dimension += THREADS) {
        float sum = 0;
        for (uint first = 0; first < slices; first += BATCH) {
            [[unroll]] for (uint slice = 0; slice < BATCH; ++slice) {
                Floats partial = partialOf(row, head, min(first + slice, slices - 1));
                const float weight = exp(partial.at[HEAD_DIM] - largest);
                sum = fma(weight * float(first + slice < slices), partial.at[dimension], sum);
            }
        }
        storeIfWanted(result, HEADS * HEAD_DIM, row, head * HEAD_DIM + dimension, sum / weightSum);
    }

    if (scores != NOWHERE) {
        Floats rowScores = capturedRow(scores, row, head, position);
        for (uint key = gl_WorkGroupID.z * THREADS + thread; key <= position; key += gl_NumWorkGroups.z * THREADS) {
            if (key < firstSeenBy(position)) {
                rowScores.at[key] = MASKED;
            }
            if (pattern != NOWHERE) {
                const float score = rowScores.at[key];
                capturedRow(pattern, row, head, position).at[key] = score == MASKED ? 0 : exp(score - largest) / weightSum;
            }
        }
    }
}
