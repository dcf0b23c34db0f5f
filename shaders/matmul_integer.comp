#version 460
#extension GL_GOOGLE_include_directive : require
// Prefill's product for quantised weights, by integer dot products with inputs rounded to bytes.
#include "common.glsl"
#include "formats.glsl"
#include "integer_dot.glsl"
#include "thread_sums.glsl"

const uint LINES = TILE_ROWS + TILE_WEIGHTS;
const uint STAGED_SPANS = STAGED_CHUNKS / SPAN_CHUNKS;

// By half span, then by line.
shared uvec4 stagedBytes[2 * STAGED_SPANS * LINES];
// A weight row's scale and offset for each half. An input's step, then its sums: of each half, and of both.
shared vec4 stagedNumbers[STAGED_SPANS * LINES];

void stage(uint type, uint line, uint slot, Stored stored, uint index) {
    const uint span = slot / SPAN_CHUNKS * LINES + line;
    uvec2 bytes = stored.first.xy;
    if (type == TYPE_BYTES) {
        const ivec2 sums = ivec2(bitfieldExtract(int(stored.numbers.y), 0, 16), int(stored.numbers.y) >> 16);
        if (slot % SPAN_CHUNKS == 0) {
            stagedNumbers[span] = uintBitsToFloat(stored.numbers.x) * vec4(1, sums, sums.x + sums.y);
        }
    } else {
        const Levels levels = levelsOf(type, stored, index);
        bytes = levels.bytes;
        if (slot % SPAN_CHUNKS == 0) {
            stagedNumbers[span].xy = vec2(levels.scale, levels.offset);
        } else if (slot % SPAN_CHUNKS == 2) {
            stagedNumbers[span].zw = vec2(levels.scale, levels.offset);
        }
    }
    if (slot % 2 == 0) {
        stagedBytes[slot / 2 * LINES + line].xy = bytes;
    } else {
        stagedBytes[slot / 2 * LINES + line].zw = bytes;
    }
}

struct Line {
    uvec4 first;
    uvec4 second;
    vec4 numbers;
};

Line stagedLine(uint span, uint line) {
    return Line(stagedBytes[2 * span * LINES + line], stagedBytes[(2 * span + 1) * LINES + line], stagedNumbers[span * LINES + line]);
}

float addSpan(float sum, Line x, Line weights) {
    const ivec2 dots = ivec2(dotBytes(x.first, weights.first), dotBytes(x.second, weights.second));
    const vec4 w = weights.numbers;
    if (hasShortGroups(TYPE_0) || hasShortGroups(TYPE_1) || hasShortGroups(TYPE_2)) {
        sum = fma(w.w, x.numbers.z, fma(w.y, x.numbers.y, sum));
        return fma(x.numbers.x, fma(w.z, float(dots.y), w.x * float(dots.x)), sum);
    }
    if (!isCentred(TYPE_0) || !isCentred(TYPE_1) || !isCentred(TYPE_2)) {
        sum = fma(w.y, x.numbers.w, sum);
    }
    return fma(x.numbers.x * w.x, float(dots.x + dots.y), sum);
}

void multiplyStage(uint first) {
    for (uint span = 0; span < STAGED_SPANS && first * CHUNK + span * SPAN < columnCount; ++span) {
        Line weights[SUMS_ACROSS];
        [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
            weights[o] = stagedLine(span, weightLine(o));
        }
        [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
            const Line x = stagedLine(span, rowLine(r));
            [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
                sums[r * SUMS_ACROSS + o] = addSpan(sums[r * SUMS_ACROSS + o], x, weights[o]);
            }
        }
    }
}
