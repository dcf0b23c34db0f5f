#version 460
#extension GL_GOOGLE_include_directive : require
// RoPE and the cache write, or either alone, where they are not part of a product. A thread takes one pair.
#include "common.glsl"
#include "formats.glsl"
#include "cache.glsl"
#include "rotary.glsl"

layout(push_constant) uniform Arguments {
    // Nowhere when nothing is stored.
    Address rows;
    // Nowhere when nothing is turned.
    Address angles;
    Address layer;
    Address query;
    Address key;
    Address value;
    Address rotatedQuery;
    Address rotatedKey;
};

void main() {
    const uint row = gl_WorkGroupID.y;
    const Pair pair = pairAt(gl_GlobalInvocationID.x);
    const Address source = pair.part == QUERY ? query : pair.part == KEY ? key : value;
    if (gl_GlobalInvocationID.x >= ALL_PAIRS || source == NOWHERE) {
        return;
    }
    vec2 values = vec2(loadValue(source, columnsOf(pair), row, columnOf(pair)),
                       loadValue(source, columnsOf(pair), row, columnOf(pair) + HEAD_PAIRS));
    if (pair.part != VALUE && angles != NOWHERE) {
        values = rotate(angles, row, pair, values);
        storePairIfWanted(pair.part == QUERY ? rotatedQuery : rotatedKey, row, pair, values);
    }
    if (pair.part != QUERY && rows != NOWHERE) {
        storeInCache(rows, row, layer, pair, values);
    }
}
