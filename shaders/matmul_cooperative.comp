#version 460
#extension GL_GOOGLE_include_directive : require
// Prefill's product on matrix cores: operands rounded to half precision, sums in float32. Each subgroup keeps a
// block of the tile.
#include "common.glsl"
#include "formats.glsl"
#include "matrix_cores.glsl"
#include "product_tile.glsl"

// The columns that one multiplication takes.
layout(constant_id = 16) const uint DEPTH = 16;

#define Inputs coopmat<float16_t, gl_ScopeSubgroup, SUM_ROWS, DEPTH, gl_MatrixUseA>
#define Weights coopmat<float16_t, gl_ScopeSubgroup, DEPTH, SUM_OUTPUTS, gl_MatrixUseB>
#define Sums coopmat<float, gl_ScopeSubgroup, SUM_ROWS, SUM_OUTPUTS, gl_MatrixUseAccumulator>

// Odd, so that neighbouring lines lie in different banks.
const uint PITCH = STAGED_CHUNKS + 1;
const uint SUM_VALUES = SUM_ROWS * SUM_OUTPUTS;
const uint LANES = THREADS / (WORKERS_DOWN * WORKERS_ACROSS);
const uint OPERAND_SLOTS = (TILE_ROWS + TILE_WEIGHTS) * PITCH;
const uint SUM_SLOTS = WORKERS_DOWN * WORKERS_ACROSS * 2 * SUM_VALUES / 4;

// The operands; at the end, two matrices of sums for each subgroup.
shared uvec4 staged[OPERAND_SLOTS > SUM_SLOTS ? OPERAND_SLOTS : SUM_SLOTS];

void stage(uint type, uint line, uint slot, Stored stored, uint index) {
    staged[line * PITCH + slot] = type == TYPE_F16 && WHOLE_STAGES ? stored.first : toHalves(decodeStaged(type, stored, index));
}

float stagedSum(uint slot, uint index) {
    return uintBitsToFloat(staged[slot + index / 4][index % 4]);
}

void main() {
    const uint firstRow = gl_SubgroupID / WORKERS_ACROSS * SUM_ROWS;
    const uint firstOutput = gl_SubgroupID % WORKERS_ACROSS * SUM_OUTPUTS;
    const uint rowStep = WORKERS_DOWN * SUM_ROWS;
    const uint outputStep = WORKERS_ACROSS * SUM_OUTPUTS;
    Sums sums[SUMS_DOWN * SUMS_ACROSS];
    [[unroll]] for (uint i = 0; i < SUMS_DOWN * SUMS_ACROSS; ++i) {
        sums[i] = Sums(0);
    }
    beginTile();
    for (uint first = 0; first * CHUNK < columnCount; first += STAGED_CHUNKS) {
        advanceTile(first);
        barrier();
        [[unroll]] for (uint slot = 0; slot < STAGED_CHUNKS; slot += DEPTH / CHUNK) {
            Weights weights[SUMS_ACROSS];
            [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
                coopMatLoad(weights[o], staged, (TILE_ROWS + firstOutput + o * outputStep) * PITCH + slot, PITCH,
                            gl_CooperativeMatrixLayoutColumnMajor);
            }
            [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
                Inputs x;
                coopMatLoad(x, staged, (firstRow + r * rowStep) * PITCH + slot, PITCH, gl_CooperativeMatrixLayoutRowMajor);
                [[unroll]] for (uint o = 0; o < SUMS_ACROSS; ++o) {
                    sums[r * SUMS_ACROSS + o] = coopMatMulAdd(x, weights[o], sums[r * SUMS_ACROSS + o]);
                }
            }
        }
        barrier();
    }

    // Which lane holds which sum is the driver's secret, so they pass through shared memory.
    const uint sumSlot = gl_SubgroupID * 2 * SUM_VALUES / 4;
    const uint upSlot = sumSlot + SUM_VALUES / 4;
    [[unroll]] for (uint r = 0; r < SUMS_DOWN; ++r) {
        [[unroll]] for (uint o = 0; o < RESULTS_ACROSS; ++o) {
            const uint at = r * SUMS_ACROSS + o;
            coopMatStore(sums[at], staged, sumSlot, SUM_OUTPUTS / 4, gl_CooperativeMatrixLayoutRowMajor);
            if (GATED) {
                coopMatStore(sums[at + SUMS_ACROSS / 2], staged, upSlot, SUM_OUTPUTS / 4, gl_CooperativeMatrixLayoutRowMajor);
            }
            subgroupBarrier();
            [[unroll]] for (uint start = 0; start < SUM_VALUES; start += LANES) {
                const uint i = start + gl_SubgroupInvocationID;
                finishValue(firstRow + r * rowStep + i / SUM_OUTPUTS, firstOutput + o * outputStep + i % SUM_OUTPUTS,
                            stagedSum(sumSlot, i), stagedSum(upSlot, i));
            }
            subgroupBarrier();
        }
    }
}
