// How attention is shared out. A bundle is a run of consecutive rows of one sequence: one row in decode, many in
// prefill. A workgroup serves some of its queries that have one KV head, so that each K and V is loaded once for all
// of them, over one slice of the positions. The last workgroup to finish joins the slices, which saves a dispatch.
// The cut follows the position in the row's record, so the same commands serve every step.
#extension GL_KHR_memory_scope_semantics : require
#include "attention_rows.glsl"

layout(constant_id = 7) const uint TILE_KEYS = 64;
layout(constant_id = 8) const uint QUERIES = 4;
// Slices whose loads are issued together.
layout(constant_id = 9) const uint JOIN_BATCH = 1;

layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer CommonWords { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer CommonFloats { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) coherent buffer CommonQuads { vec4 at[]; };

const uint GROUP = HEADS / KV_HEADS;
const uint HEAD_CHUNKS = (HEAD_DIM + CHUNK - 1) / CHUNK;
const uint HEAD_QUADS = (HEAD_DIM + 3) / 4;
// Finite, so that a slice with every position masked gives weights of 0 and no NaN.
const float LOWEST = -3.0e38;

uint bundleStart;
Row record;
uint firstQuery;
uint slice;
// Those that have a position which these queries see.
uint usedSlices;
uint sliceBegin;
uint sliceEnd;

// Queries are numbered through a row's heads and on through the bundle's rows. Spare lanes repeat the last.
uint queryNumber(uint lane) {
    return min(firstQuery + lane, bundleRows * GROUP - 1);
}

bool isSpare(uint lane) {
    return firstQuery + lane >= bundleRows * GROUP;
}

uint rowAt(uint lane) {
    return bundleStart + queryNumber(lane) / GROUP;
}

uint headAt(uint lane) {
    return gl_WorkGroupID.y * GROUP + queryNumber(lane) % GROUP;
}

uint positionAt(uint lane) {
    return record.position + queryNumber(lane) / GROUP;
}

// False if there is nothing in it.
bool findSlice() {
    // The last queries see the most, so they start first.
    firstQuery = (gl_NumWorkGroups.x - 1 - gl_WorkGroupID.x) * QUERIES;
    slice = gl_WorkGroupID.z % sliceCount;
    bundleStart = firstRow + gl_WorkGroupID.z / sliceCount * bundleRows;
    record = Rows(rows).at[bundleStart];
    const uint firstSeen = firstSeenBy(record.position);
    const uint length = ceilDiv(ceilDiv(record.position + bundleRows - firstSeen, sliceCount), TILE_KEYS) * TILE_KEYS;
    usedSlices = (positionAt(QUERIES - 1) - firstSeen) / length + 1;
    sliceBegin = firstSeen + slice * length;
    sliceEnd = min(sliceBegin + length, positionAt(QUERIES - 1) + 1);
    return slice < usedSlices;
}

float queryValue(uint lane, uint dimension) {
    return loadValue(queries, HEADS * HEAD_DIM, rowAt(lane), headAt(lane) * HEAD_DIM + dimension);
}

// Past the slice's end, its last key is read again.
Address keyRow(uint key) {
    key = min(key, sliceEnd - 1);
    const Address page = key == record.position ? record.ownPage : Addresses(record.pageTable).at[key / PAGE_TOKENS];
    return cacheRow(page, layer, gl_WorkGroupID.y, key);
}

Address valueRow(Address key) {
    return key + KV_HEADS * PAGE_TOKENS * rowBytes(KV_TYPE, HEAD_DIM);
}

bool isInSight(uint key, uint position) {
    return key < sliceEnd && key <= position && key >= firstSeenBy(position);
}

// How far after `key` the first query stands from which it is hidden. Hidden ranges are `begin, end, reach`.
uint reachOf(uint key) {
    uint reach = ~0u;
    for (uint i = 0; i < 3 * hiddenCount; i += 3) {
        if (Words(hiddenRanges).at[i] <= key && key < Words(hiddenRanges).at[i + 1]) {
            reach = min(reach, Words(hiddenRanges).at[i + 2]);
        }
    }
    return reach;
}

// The head's weighted sums, padded to fours, then the largest score and the sum of the weights.
Address partialOf(uint lane, uint number) {
    return partials + Address(((rowAt(lane) - firstRow) * HEADS + headAt(lane)) * sliceCount + number) * ((HEAD_QUADS + 1) * 16);
}

void storeResult(uint lane, uint dimension, float value) {
    storeIfWanted(result, HEADS * HEAD_DIM, rowAt(lane), headAt(lane) * HEAD_DIM + dimension, value);
}

void storeSum(uint lane, uint dimension, float sum, float largest, float weightSum) {
    if (isSpare(lane)) {
        return;
    }
    if (usedSlices == 1) {
        storeResult(lane, dimension, sum / weightSum);
        return;
    }
    CommonFloats partial = CommonFloats(partialOf(lane, slice));
    partial.at[dimension] = sum;
    if (dimension < 2) {
        partial.at[4 * HEAD_QUADS + dimension] = dimension == 0 ? largest : weightSum;
    }
}

void joinQuad(uint lane, uint quad) {
    vec4 sum = vec4(0);
    float largest = LOWEST;
    float weightSum = 0;
    for (uint first = 0; first < usedSlices; first += JOIN_BATCH) {
        vec4 sums[JOIN_BATCH];
        vec2 numbers[JOIN_BATCH];
        float top = largest;
        [[unroll]] for (uint i = 0; i < JOIN_BATCH; ++i) {
            CommonQuads partial = CommonQuads(partialOf(lane, min(first + i, usedSlices - 1)));
            sums[i] = partial.at[quad];
            numbers[i] = partial.at[HEAD_QUADS].xy;
        }
        [[unroll]] for (uint i = 0; i < JOIN_BATCH; ++i) {
            top = max(top, numbers[i].x);
        }
        sum *= exp(largest - top);
        weightSum *= exp(largest - top);
        largest = top;
        [[unroll]] for (uint i = 0; i < JOIN_BATCH; ++i) {
            const float weight = first + i < usedSlices ? exp(numbers[i].x - top) : 0;
            sum = fma(vec4(weight), sums[i], sum);
            weightSum = fma(weight, numbers[i].y, weightSum);
        }
    }
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        if (4 * quad + i < HEAD_DIM) {
            storeResult(lane, 4 * quad + i, sum[i] / weightSum);
        }
    }
}

void deviceBarrier() {
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
                   gl_SemanticsAcquireRelease);
}

shared uint earlierArrivals;

// Every thread calls it after its last `storeSum`. No workgroup waits for another, and the slices are added in their
// own order, whichever comes last.
void joinSlices() {
    if (usedSlices == 1) {
        return;
    }
    deviceBarrier();
    const uint counter = (gl_WorkGroupID.z / sliceCount * KV_HEADS + gl_WorkGroupID.y) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (gl_LocalInvocationID.x == 0) {
        earlierArrivals = atomicAdd(CommonWords(arrivals).at[counter], 1);
    }
    deviceBarrier();
    if (earlierArrivals + 1 < usedSlices) {
        return;
    }
    if (gl_LocalInvocationID.x == 0) {
        // For the next layer.
        CommonWords(arrivals).at[counter] = 0;
    }
    for (uint i = gl_LocalInvocationID.x; i < QUERIES * HEAD_QUADS && !isSpare(i / HEAD_QUADS); i += THREADS) {
        joinQuad(i / HEAD_QUADS, i % HEAD_QUADS);
    }
}
