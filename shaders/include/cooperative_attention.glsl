// Prefill's attention on matrix cores: queries and weights rounded to half precision, scores and sums in float32.
// A workgroup stages a tile of K and V, and each subgroup runs a softmax over it for its own queries.
#include "slices.glsl"

// A matrix has SUM_ROWS queries, and SIDE keys or dimensions.
layout(constant_id = 10) const uint SUM_ROWS = 16;
layout(constant_id = 11) const uint SIDE = 16;

#define Left coopmat<float16_t, gl_ScopeSubgroup, SUM_ROWS, SIDE, gl_MatrixUseA>
#define Right coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseB>
#define Sums coopmat<float, gl_ScopeSubgroup, SUM_ROWS, SIDE, gl_MatrixUseAccumulator>
#define FOR_ELEMENTS(e) [[unroll]] for (int e = 0; e < places.length(); ++e)

// The kernel's own. The first two give every element its row's result.
Sums rowMaxima(Sums values);
Sums rowTotals(Sums values);
Left asOperand(Sums values);

const uint SUBGROUPS = QUERIES / SUM_ROWS;
const uint KEY_SIDES = TILE_KEYS / SIDE;
const uint HEAD_SIDES = HEAD_DIM / SIDE;
// Odd, so that neighbouring lines lie in different banks.
const uint PITCH = HEAD_CHUNKS + 1;
const uint KEY_CHUNKS = TILE_KEYS * HEAD_CHUNKS;
const uint LOADS = (KEY_CHUNKS + THREADS - 1) / THREADS;

// The tile's keys, then its values.
shared uvec4 staged[2 * TILE_KEYS * PITCH];
shared vec4 placeNumbers[SUM_ROWS * SIDE / 4];

// Which lane holds which element is the driver's secret, so each finds out by loading the elements' own numbers.
Sums places;

uint rowOfElement(int e) {
    return uint(places[e]) / SIDE;
}

uint columnOfElement(int e) {
    return uint(places[e]) % SIDE;
}

uint laneOfElement(int e) {
    return gl_SubgroupID * SUM_ROWS + rowOfElement(e);
}

void findPlaces() {
    for (uint i = gl_LocalInvocationID.x; i < SUM_ROWS * SIDE / 4; i += THREADS) {
        placeNumbers[i] = 4 * i + vec4(0, 1, 2, 3);
    }
    barrier();
    coopMatLoad(places, placeNumbers, 0, SIDE / 4, gl_CooperativeMatrixLayoutRowMajor);
}

Stored fetched[2 * LOADS];

void fetchTile(uint tileStart) {
    [[unroll]] for (uint load = 0; load < LOADS; ++load) {
        const uint i = gl_LocalInvocationID.x + load * THREADS;
        const Address key = keyRow(tileStart + i / HEAD_CHUNKS);
        fetched[2 * load] = fetchChunk(KV_TYPE, HEAD_DIM, key, i % HEAD_CHUNKS);
        fetched[2 * load + 1] = fetchChunk(KV_TYPE, HEAD_DIM, valueRow(key), i % HEAD_CHUNKS);
    }
}

void stageTile() {
    [[unroll]] for (uint load = 0; load < 2 * LOADS; ++load) {
        const uint i = gl_LocalInvocationID.x + load / 2 * THREADS;
        if (KEY_CHUNKS % THREADS == 0 || i < KEY_CHUNKS) {
            staged[(load % 2 * TILE_KEYS + i / HEAD_CHUNKS) * PITCH + i % HEAD_CHUNKS] =
                KV_TYPE == TYPE_F16 ? fetched[load].first : toHalves(decodeChunk(KV_TYPE, fetched[load], i % HEAD_CHUNKS));
        }
    }
}

// Most tiles lie wholly before the subgroup's first query.
bool needsMask(uint tileStart) {
    const uint firstLane = gl_SubgroupID * SUM_ROWS;
    return hiddenCount != 0 || !isInSight(tileStart + TILE_KEYS - 1, positionAt(firstLane)) ||
           !isInSight(tileStart, positionAt(firstLane + SUM_ROWS - 1));
}

Sums masked(Sums dots, uint firstKey) {
    FOR_ELEMENTS(e) {
        const uint key = firstKey + columnOfElement(e);
        const uint position = positionAt(laneOfElement(e));
        dots[e] = isInSight(key, position) && position - key < reachOf(key) ? dots[e] : MASKED;
    }
    return dots;
}

void main() {
    if (!findSlice()) {
        return;
    }
    fetchTile(sliceBegin);
    findPlaces();
    Left tileQueries[HEAD_SIDES];
    Sums sums[HEAD_SIDES];
    [[unroll]] for (uint d = 0; d < HEAD_SIDES; ++d) {
        Sums values = Sums(0);
        FOR_ELEMENTS(e) {
            values[e] = queryValue(laneOfElement(e), d * SIDE + columnOfElement(e));
        }
        tileQueries[d] = asOperand(values);
        sums[d] = Sums(0);
    }
    Sums largest = Sums(LOWEST);
    // A row's total is spread over its elements until the end.
    Sums weightSums = Sums(0);

    for (uint tileStart = sliceBegin; tileStart < sliceEnd; tileStart += TILE_KEYS) {
        stageTile();
        barrier();
        // The next tile arrives while this one is multiplied.
        if (tileStart + TILE_KEYS < sliceEnd) {
            fetchTile(tileStart + TILE_KEYS);
        }

        Sums dots[KEY_SIDES];
        Sums top = largest;
        [[unroll]] for (uint k = 0; k < KEY_SIDES; ++k) {
            dots[k] = Sums(0);
            [[unroll]] for (uint d = 0; d < HEAD_SIDES; ++d) {
                Right keys;
                coopMatLoad(keys, staged, k * SIDE * PITCH + d * SIDE / CHUNK, PITCH, gl_CooperativeMatrixLayoutColumnMajor);
                dots[k] = coopMatMulAdd(tileQueries[d], keys, dots[k]);
            }
            dots[k] = dots[k] * inversesqrt(float(HEAD_DIM));
        }
        if (needsMask(tileStart)) {
            [[unroll]] for (uint k = 0; k < KEY_SIDES; ++k) {
                dots[k] = masked(dots[k], tileStart + k * SIDE);
            }
        }
        [[unroll]] for (uint k = 0; k < KEY_SIDES; ++k) {
            FOR_ELEMENTS(e) {
                top[e] = max(top[e], dots[k][e]);
            }
        }
        top = rowMaxima(top);
        FOR_ELEMENTS(e) {
            const float fade = exp(largest[e] - top[e]);
            weightSums[e] *= fade;
            [[unroll]] for (uint d = 0; d < HEAD_SIDES; ++d) {
                sums[d][e] *= fade;
            }
        }
        largest = top;

        [[unroll]] for (uint k = 0; k < KEY_SIDES; ++k) {
            FOR_ELEMENTS(e) {
                dots[k][e] = exp(dots[k][e] - top[e]);
                weightSums[e] += dots[k][e];
            }
            const Left weights = asOperand(dots[k]);
            [[unroll]] for (uint d = 0; d < HEAD_SIDES; ++d) {
                Right values;
                coopMatLoad(values, staged, (TILE_KEYS + k * SIDE) * PITCH + d * SIDE / CHUNK, PITCH,
                            gl_CooperativeMatrixLayoutRowMajor);
                sums[d] = coopMatMulAdd(weights, values, sums[d]);
            }
        }
        barrier();
    }

    weightSums = rowTotals(weightSums);
    [[unroll]] for (uint d = 0; d < HEAD_SIDES; ++d) {
        FOR_ELEMENTS(e) {
            storeSum(laneOfElement(e), d * SIDE + columnOfElement(e), sums[d][e], largest[e], weightSums[e]);
        }
    }
    joinSlices();
}
