#version 460
#extension GL_GOOGLE_include_directive : require
// An edit, or a sum or gate that an edit has parted from its product. A thread takes one value.
#include "common.glsl"

layout(constant_id = 1) const uint FINISH = FINISH_ADD;

layout(push_constant) uniform Arguments {
    Address rows;
    Address left;
    // For an edit, the values to add.
    Address right;
    Address result;
    uint columns;
    float factor;
    uvec2 editedPositions;
    uvec2 editedColumns;
};

bool within(uvec2 range, uint value) {
    return range.x <= value && value < range.y;
}

void main() {
    const uint row = gl_WorkGroupID.y;
    const uint column = gl_GlobalInvocationID.x;
    if (column >= columns) {
        return;
    }
    float value = loadValue(left, columns, row, column);
    if (FINISH == FINISH_ADD) {
        value += loadValue(right, columns, row, column);
    } else if (FINISH == FINISH_SWIGLU) {
        value = swiGlu(value, loadValue(right, columns, row, column));
    } else if (within(editedPositions, Rows(rows).at[row].position) && within(editedColumns, column)) {
        value = factor == 0 ? 0 : value * factor;
        if (right != NOWHERE) {
            value += Floats(right).at[column - editedColumns.x];
        }
    }
    storeIfWanted(result, columns, row, column, value);
}
