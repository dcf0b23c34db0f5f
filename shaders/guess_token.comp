#version 460
#extension GL_GOOGLE_include_directive : require
// Draws the next token as core/text/sampler.cpp will, so that the next step can start before the host has seen the
// logits. The host's own draw decides: where they differ, by rounding or past the shortlist, that step is run again.
#include "common.glsl"
#include "workgroup_sum.glsl"

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Draw {
    uint candidates;
    float penalty;
    float temperature;
    uint topK;
    float topP;
    float minP;
    float point;
    // A bit for each earlier token.
    uint seen[];
};

layout(push_constant) uniform Arguments {
    Address rows;
    Address logits;
    Draw draw;
    Address guess;
};

const uint SHORTLIST = 64;
// Loads that a thread issues together.
const uint BATCH = 8;
// Threads that read one part of a range, 128 bytes at a time.
const uint TEAM = 8;
const uint PARTS = THREADS / TEAM;

shared float listedLogits[THREADS];
shared uint listedIds[THREADS];
shared uint listed;
shared float partWeights[THREADS];
shared float highest;
shared float bar;
shared uint chosen;

uint quadCount;

// Four logits after the penalty. Those past `endQuad` or the candidates are masked.
vec4 logitsAt(uint quad, uint endQuad) {
    const uint read = min(quad, quadCount - 1);
    vec4 values = uintBitsToFloat(loadWords(logits, read));
    const uvec4 ids = 4 * quad + uvec4(0, 1, 2, 3);
    if (draw.penalty != 1) {
        const uvec4 seen = (uvec4(draw.seen[read / 8]) >> ids % 32) & 1;
        const vec4 lowered = mix(values / draw.penalty, values * draw.penalty, lessThan(values, vec4(0)));
        values = mix(values, lowered, bvec4(seen | uvec4(equal(ids, uvec4(Rows(rows).at[0].token)))));
    }
    return mix(vec4(MASKED), values, lessThan(ids, uvec4(min(4 * endQuad, draw.candidates))));
}

float weightOf(float logit) {
    return exp((logit - highest) / draw.temperature);
}

float keptWeightOf(float logit) {
    return weightOf(logit) >= draw.minP ? weightOf(logit) : 0;
}

// Runs `statement` on the `logit` and `id` of every `stride`th quad.
#define FOR_LOGITS(firstQuad, endQuad, stride, statement)                                                    \
    for (uint start = firstQuad; start < endQuad; start += BATCH * stride) {                                 \
        vec4 quads[BATCH];                                                                                   \
        [[unroll]] for (uint b = 0; b < BATCH; ++b) {                                                        \
            quads[b] = logitsAt(start + b * stride, endQuad);                                                \
        }                                                                                                    \
        [[unroll]] for (uint i = 0; i < 4 * BATCH; ++i) {                                                    \
            const float logit = quads[i / 4][i % 4];                                                         \
            const uint id = 4 * (start + i / 4 * stride) + i % 4;                                            \
            statement;                                                                                       \
        }                                                                                                    \
    }

bool isAhead(uint entry, uint other) {
    return listedLogits[entry] > listedLogits[other] ||
           (listedLogits[entry] == listedLogits[other] && listedIds[entry] < listedIds[other]);
}

// Chooses the best token. At least SHORTLIST tokens reach the `bar` that it sets, and seldom many more.
void rankThreads(uint thread) {
    float best = MASKED;
    uint bestId = 4 * thread;
    FOR_LOGITS(thread, quadCount, THREADS, if (logit > best) { best = logit; bestId = id; })
    listedLogits[thread] = best;
    listedIds[thread] = bestId;
    barrier();
    uint rank = 0;
    for (uint other = 0; other < THREADS; ++other) {
        rank += uint(isAhead(other, thread));
    }
    if (rank == 0) {
        highest = best;
        chosen = bestId;
        listed = 0;
    } else if (rank == SHORTLIST - 1) {
        bar = best;
    }
    barrier();
}

void list(float logit, uint id) {
    const uint entry = atomicAdd(listed, 1);
    if (entry < THREADS) {
        listedLogits[entry] = logit;
        listedIds[entry] = id;
    }
}

// With top-k or top-p the draw goes through the tokens from the best down.
void drawFromShortlist(uint thread) {
    float total = 0;
    FOR_LOGITS(thread, quadCount, THREADS, total += weightOf(logit); if (logit >= bar && logit > MASKED) { list(logit, id); })
    total = workgroupSum(total);
    const uint count = min(listed, THREADS);
    uint rank = 0;
    float ahead = 0;
    for (uint other = 0; thread < count && other < count; ++other) {
        if (isAhead(other, thread)) {
            ++rank;
            ahead += weightOf(listedLogits[other]);
        }
    }
    float weight = thread < count && (draw.topK == 0 || rank < draw.topK) ? weightOf(listedLogits[thread]) : 0;
    if (draw.topK != 0) {
        total = workgroupSum(weight);
    }
    weight = (rank == 0 || ahead < total * draw.topP) && weight >= draw.minP ? weight : 0;
    const float target = workgroupSum(weight) * draw.point;
    if (ahead <= target && target < ahead + weight) {
        chosen = listedIds[thread];
    }
}

// Otherwise it goes through them by id. Each round narrows the range to one of its parts.
void drawFromAll(uint thread) {
    uint first = 0;
    uint end = quadCount;
    float target = -1;
    do {
        const uint length = ceilDiv(end - first, PARTS);
        const uint partEnd = min(first + (thread / TEAM + 1) * length, end);
        float own = 0;
        FOR_LOGITS(first + thread / TEAM * length + thread % TEAM, partEnd, TEAM, own += keptWeightOf(logit))
        const float total = workgroupSum(own);
        target = target < 0 ? total * draw.point : target;
        partWeights[thread] = own;
        barrier();
        for (uint part = 0; first + length < end; ++part, first += length) {
            float weight = 0;
            [[unroll]] for (uint member = 0; member < TEAM; ++member) {
                weight += partWeights[part * TEAM + member];
            }
            if (target < weight) {
                break;
            }
            target -= weight;
        }
        end = min(first + length, end);
    } while (end - first > 1);
    const vec4 last = logitsAt(first, end);
    for (uint i = 0; thread == 0 && i < 4 && target >= 0; ++i) {
        chosen = 4 * first + i;
        target -= keptWeightOf(last[i]);
    }
}

void main() {
    const uint thread = gl_LocalInvocationID.x;
    quadCount = ceilDiv(draw.candidates, 4);
    rankThreads(thread);
    if (draw.temperature > 0 && (draw.topK != 0 || draw.topP < 1)) {
        drawFromShortlist(thread);
    } else if (draw.temperature > 0) {
        drawFromAll(thread);
    }
    barrier();
    if (thread == 0) {
        // The next step reads this row of the embedding, whatever the logits were.
        Words(guess).at[0] = min(chosen, draw.candidates - 1);
    }
}
