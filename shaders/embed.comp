#version 460
#extension GL_GOOGLE_include_directive : require
// Copies each row's token out of the embedding table. A thread takes one chunk.
#include "common.glsl"
#include "formats.glsl"

layout(constant_id = 1) const uint TYPE = TYPE_F32;
layout(constant_id = 2) const uint COLUMNS = 8;

layout(push_constant) uniform Arguments {
    Address rows;
    Address table;
    Address result;
};

void main() {
    const uint row = gl_WorkGroupID.y;
    const uint index = gl_GlobalInvocationID.x;
    if (index * CHUNK < COLUMNS) {
        const Address stored = matrixRow(TYPE, COLUMNS, table, Rows(rows).at[row].token);
        const Chunk chunk = loadChunk(TYPE, COLUMNS, stored, index);
        [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
            storeIfWanted(result, COLUMNS, row, index * CHUNK + i, valueAt(chunk, i));
        }
    }
}
