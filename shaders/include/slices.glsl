// What attention and its merge agree on. A bundle is a run of consecutive rows of one sequence: one row in
// decode, many in prefill. The positions that it sees are cut into slices, which run side by side. The cut
// follows the position in the row's record, so the same commands serve every step.
layout(constant_id = 6) const uint TILE_KEYS = 64;
layout(constant_id = 7) const uint WINDOW = 0;

layout(push_constant) uniform Arguments {
    Address rows;
    Address queries;
    Address partials;
    Address result;
    Address scores;
    Address pattern;
    Address hiddenRanges;
    uint layer;
    uint hiddenCount;
    uint firstRow;
    uint bundleRows;
    uint sliceCount;
    // In floats, from one row's captured scores to the next.
    uint captureStride;
};

#define MASKED uintBitsToFloat(0xff800000u)
// Finite, so that a slice with every position masked gives weights of 0 and no NaN.
const float LOWEST = -3.0e38;

uint firstSeenBy(uint position) {
    return WINDOW != 0 && position >= WINDOW ? position + 1 - WINDOW : 0;
}

uint sliceLength(uint firstPosition) {
    const uint seen = firstPosition + bundleRows - firstSeenBy(firstPosition);
    return ceilDiv(ceilDiv(seen, sliceCount), TILE_KEYS) * TILE_KEYS;
}

// HEAD_DIM weighted sums, then the largest score and the sum of the weights.
Floats partialOf(uint row, uint head, uint slice) {
    return Floats(partials + Address(((row - firstRow) * HEADS + head) * sliceCount + slice) * ((HEAD_DIM + 2) * 4));
}

Floats capturedRow(Address tensor, uint row, uint head, uint position) {
    return Floats(tensor + (Address(row) * captureStride + Address(head) * (position + 1)) * 4);
}
