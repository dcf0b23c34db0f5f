#version 460
#extension GL_GOOGLE_include_directive : require
// Attention in float32, a tile of keys at a time, with a running softmax. Queries go four to a vec4.
#include "common.glsl"
#include "formats.glsl"
#include "slices.glsl"

// Chunks whose loads are issued together. It divides HEAD_CHUNKS.
layout(constant_id = 10) const uint BATCH = 1;

const uint QUADS = QUERIES / 4;
const uint THREAD_KEYS = TILE_KEYS / THREADS;
// For the values, a team of HEAD_CHUNKS threads takes each key.
const uint TEAMS = THREADS / HEAD_CHUNKS;
const uint WEIGHT_SLOTS = TILE_KEYS * QUADS;
const uint SUM_SLOTS = THREADS * CHUNK;

shared vec4 tileQueries[HEAD_CHUNKS * CHUNK * QUADS];
// The tile's weights; at the end, the teams' sums.
shared vec4 exchange[WEIGHT_SLOTS > SUM_SLOTS ? WEIGHT_SLOTS : SUM_SLOTS];
shared Address keyRows[TILE_KEYS];
shared vec4 subgroupValues[MOST_SUBGROUPS * QUADS];

void loadQueries() {
    const float scale = inversesqrt(float(HEAD_DIM));
    for (uint i = gl_LocalInvocationID.x; i < HEAD_CHUNKS * CHUNK * QUADS; i += THREADS) {
        const uint dimension = i / QUADS;
        vec4 values = vec4(0);
        if (dimension < HEAD_DIM) {
            [[unroll]] for (uint j = 0; j < 4; ++j) {
                values[j] = queryValue(i % QUADS * 4 + j, dimension);
            }
        }
        tileQueries[i] = values * scale;
    }
}

void main() {
    const uint thread = gl_LocalInvocationID.x;
    if (!findSlice()) {
        return;
    }
    loadQueries();
    barrier();

    vec4 largest[QUADS];
    vec4 weightSums[QUADS];
    vec4 sums[QUADS * CHUNK];
    [[unroll]] for (uint q = 0; q < QUADS; ++q) {
        largest[q] = vec4(LOWEST);
        weightSums[q] = vec4(0);
        [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
            sums[q * CHUNK + i] = vec4(0);
        }
    }

    for (uint tileStart = sliceBegin; tileStart < sliceEnd; tileStart += TILE_KEYS) {
        Address keys[THREAD_KEYS];
        vec4 dots[THREAD_KEYS * QUADS];
        [[unroll]] for (uint k = 0; k < THREAD_KEYS; ++k) {
            keys[k] = keyRow(tileStart + k * THREADS + thread);
            [[unroll]] for (uint q = 0; q < QUADS; ++q) {
                dots[k * QUADS + q] = vec4(0);
            }
        }
        for (uint first = 0; first < HEAD_CHUNKS; first += BATCH) {
            Chunk chunks[BATCH * THREAD_KEYS];
            [[unroll]] for (uint i = 0; i < BATCH * THREAD_KEYS; ++i) {
                chunks[i] = loadChunk(KV_TYPE, HEAD_DIM, keys[i % THREAD_KEYS], first + i / THREAD_KEYS);
            }
            [[unroll]] for (uint i = 0; i < BATCH * CHUNK; ++i) {
                [[unroll]] for (uint q = 0; q < QUADS; ++q) {
                    const vec4 query = tileQueries[(first * CHUNK + i) * QUADS + q];
                    [[unroll]] for (uint k = 0; k < THREAD_KEYS; ++k) {
                        const float key = valueAt(chunks[i / CHUNK * THREAD_KEYS + k], i % CHUNK);
                        dots[k * QUADS + q] = fma(query, vec4(key), dots[k * QUADS + q]);
                    }
                }
            }
        }

        [[unroll]] for (uint k = 0; k < THREAD_KEYS; ++k) {
            const uint key = tileStart + k * THREADS + thread;
            const uint reach = reachOf(key);
            [[unroll]] for (uint lane = 0; lane < QUADS * 4; ++lane) {
                const uint position = positionAt(lane);
                const bool inSight = isInSight(key, position);
                const float score = inSight && position - key < reach ? dots[k * QUADS + lane / 4][lane % 4] : MASKED;
                dots[k * QUADS + lane / 4][lane % 4] = score;
                if (scores != NOWHERE && inSight && !isSpare(lane)) {
                    capturedRow(scores, rowAt(lane), headAt(lane), position).at[key] = score;
                }
            }
        }
        [[unroll]] for (uint q = 0; q < QUADS; ++q) {
            vec4 top = dots[q];
            [[unroll]] for (uint k = 1; k < THREAD_KEYS; ++k) {
                top = max(top, dots[k * QUADS + q]);
            }
            top = subgroupMax(top);
            if (subgroupElect()) {
                subgroupValues[gl_SubgroupID * QUADS + q] = top;
            }
        }
        barrier();

        [[unroll]] for (uint q = 0; q < QUADS; ++q) {
            vec4 top = largest[q];
            for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
                top = max(top, subgroupValues[subgroup * QUADS + q]);
            }
            const vec4 fade = exp(largest[q] - top);
            largest[q] = top;
            weightSums[q] *= fade;
            [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
                sums[q * CHUNK + i] *= fade;
            }
            [[unroll]] for (uint k = 0; k < THREAD_KEYS; ++k) {
                const vec4 weight = exp(dots[k * QUADS + q] - top);
                weightSums[q] += weight;
                exchange[q * TILE_KEYS + k * THREADS + thread] = weight;
            }
        }
        [[unroll]] for (uint k = 0; k < THREAD_KEYS; ++k) {
            keyRows[k * THREADS + thread] = keys[k];
        }
        barrier();

        const uint keyCount = thread / HEAD_CHUNKS < TEAMS ? min(TILE_KEYS, sliceEnd - tileStart) : 0;
        for (uint first = thread / HEAD_CHUNKS; first < keyCount; first += BATCH * TEAMS) {
            Chunk values[BATCH];
            [[unroll]] for (uint b = 0; b < BATCH; ++b) {
                const Address stored = valueRow(keyRows[min(first + b * TEAMS, TILE_KEYS - 1)]);
                values[b] = loadChunk(KV_TYPE, HEAD_DIM, stored, thread % HEAD_CHUNKS);
            }
            [[unroll]] for (uint b = 0; b < BATCH; ++b) {
                const uint key = first + b * TEAMS;
                [[unroll]] for (uint q = 0; q < QUADS; ++q) {
                    const vec4 weight = b == 0 || key < keyCount ? exchange[q * TILE_KEYS + key] : vec4(0);
                    [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
                        sums[q * CHUNK + i] = fma(weight, vec4(valueAt(values[b], i)), sums[q * CHUNK + i]);
                    }
                }
            }
        }
    }

    [[unroll]] for (uint q = 0; q < QUADS; ++q) {
        barrier();
        [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
            exchange[i * THREADS + thread] = sums[q * CHUNK + i];
        }
        const vec4 subgroupWeight = subgroupAdd(weightSums[q]);
        if (subgroupElect()) {
            subgroupValues[gl_SubgroupID] = subgroupWeight;
        }
        barrier();
        for (uint dimension = thread; dimension < HEAD_DIM; dimension += THREADS) {
            vec4 weightSum = vec4(0);
            for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
                weightSum += subgroupValues[subgroup];
            }
            vec4 sum = vec4(0);
            for (uint team = 0; team < TEAMS; ++team) {
                sum += exchange[dimension % CHUNK * THREADS + team * HEAD_CHUNKS + dimension / CHUNK];
            }
            for (uint j = 0; j < 4; ++j) {
                storeSum(q * 4 + j, dimension, sum[j], largest[q][j], weightSum[j]);
            }
        }
    }
    joinSlices();
}
