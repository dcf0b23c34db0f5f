// What attention's kernels are told of their rows.
#include "cache.glsl"

layout(constant_id = 6) const uint WINDOW = 0;

layout(push_constant) uniform Arguments {
    Address rows;
    Address queries;
    Address partials;
    Address arrivals;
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

uint firstSeenBy(uint position) {
    return WINDOW != 0 && position >= WINDOW ? position + 1 - WINDOW : 0;
}

Floats capturedRow(Address tensor, uint row, uint head, uint position) {
    return Floats(tensor + (Address(row) * captureStride + Address(head) * (position + 1)) * 4);
}
