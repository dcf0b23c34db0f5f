// What prefill's product kernels share. A workgroup makes one tile of rows by outputs, and stages a few columns of
// both operands in shared memory at a time. The tile's lines are its rows, then its weight rows.
layout(constant_id = 1) const uint TYPE_0 = TYPE_F32;
layout(constant_id = 2) const uint TYPE_1 = TYPE_F32;
layout(constant_id = 3) const uint TYPE_2 = TYPE_F32;
layout(constant_id = 4) const uint FINISH = FINISH_NONE;
layout(constant_id = 5) const bool BIASED = false;
layout(constant_id = 6) const bool WHOLE_STAGES = true;
layout(constant_id = 7) const uint STAGED_CHUNKS = 2;
// Workers are threads or subgroups. Each keeps a block of sums, which are single values or small matrices.
layout(constant_id = 8) const uint WORKERS_DOWN = 8;
layout(constant_id = 9) const uint WORKERS_ACROSS = 8;
layout(constant_id = 10) const uint SUMS_DOWN = 4;
layout(constant_id = 11) const uint SUMS_ACROSS = 4;
layout(constant_id = 12) const uint SUM_ROWS = 1;
layout(constant_id = 13) const uint SUM_OUTPUTS = 1;
layout(constant_id = 14) const uint INPUT_TYPE = TYPE_F32;
// The chunks that one load fetches: one, or a span's.
layout(constant_id = 15) const uint WEIGHT_PIECE = 1;

layout(push_constant) uniform Arguments {
    Address source;
    Address matrices[3];
    Address biases[3];
    Address products[3];
    Address finished[2];
    Address residual;
    // Of each matrix. Plain products of one input share a dispatch.
    uint outputCounts[3];
    uint columnCount;
    uint rowCount;
};

const bool GATED = FINISH == FINISH_SWIGLU;
const uint TILE_ROWS = WORKERS_DOWN * SUMS_DOWN * SUM_ROWS;
const uint TILE_WEIGHTS = WORKERS_ACROSS * SUMS_ACROSS * SUM_OUTPUTS;
// With SwiGLU, the first half of a tile's weight rows are gates and the second half their ups.
const uint TILE_OUTPUTS = GATED ? TILE_WEIGHTS / 2 : TILE_WEIGHTS;
const uint RESULTS_ACROSS = GATED ? SUMS_ACROSS / 2 : SUMS_ACROSS;
const uint INPUT_PIECE = INPUT_TYPE == TYPE_BYTES ? SPAN_CHUNKS : 1;
const uint ROW_LOADS = (TILE_ROWS * STAGED_CHUNKS / INPUT_PIECE + THREADS - 1) / THREADS;
const uint LOADS = ROW_LOADS + (TILE_WEIGHTS * STAGED_CHUNKS / WEIGHT_PIECE + THREADS - 1) / THREADS;

// The kernel's own: keeps a line's chunk `index`, which is the stage's chunk `slot`.
void stage(uint type, uint line, uint slot, Stored stored, uint index);

uint tilePart;
uint tileOutput;
Address lineSources[LOADS];
Stored fetched[LOADS];

uint pieceOf(uint load) {
    return load < ROW_LOADS ? INPUT_PIECE : WEIGHT_PIECE;
}

uint slotOf(uint load) {
    return gl_LocalInvocationID.x % (STAGED_CHUNKS / pieceOf(load)) * pieceOf(load);
}

// Among the rows, or among the weight rows.
uint lineOf(uint load) {
    return (gl_LocalInvocationID.x + (load < ROW_LOADS ? load : load - ROW_LOADS) * THREADS) / (STAGED_CHUNKS / pieceOf(load));
}

bool isInTile(uint load) {
    const uint lines = load < ROW_LOADS ? TILE_ROWS : TILE_WEIGHTS;
    return lines * STAGED_CHUNKS / pieceOf(load) % THREADS == 0 || lineOf(load) < lines;
}

uint partOf(uint load) {
    return GATED ? uint(lineOf(load) >= TILE_OUTPUTS) : tilePart;
}

// Keeps `type` a constant inside `statement`, whichever matrix the load is from.
#define WITH_TYPE_OF(load, statement)                                                                        \
    if (load < ROW_LOADS) { const uint type = INPUT_TYPE; statement; }                                       \
    else if (TYPE_1 != TYPE_0 && partOf(load) == 1) { const uint type = TYPE_1; statement; }                 \
    else if (TYPE_2 != TYPE_0 && partOf(load) == 2) { const uint type = TYPE_2; statement; }                 \
    else { const uint type = TYPE_0; statement; }

Stored fetchPiece(uint type, uint load, uint first) {
    const uint index = min(first + slotOf(load), (columnCount - 1) / CHUNK);
    return pieceOf(load) == 1 ? fetchChunk(type, columnCount, lineSources[load], index)
                              : fetchSpan(type, columnCount, lineSources[load], index / SPAN_CHUNKS);
}

void stagePiece(uint type, uint load, uint first) {
    [[unroll]] for (uint chunk = 0; chunk < pieceOf(load); ++chunk) {
        const uint slot = slotOf(load) + chunk;
        stage(type, lineOf(load) + (load < ROW_LOADS ? 0 : TILE_ROWS), slot,
              pieceOf(load) == 1 ? fetched[load] : chunkOf(type, fetched[load], chunk), first + slot);
    }
}

Chunk decodeStaged(uint type, Stored stored, uint index) {
    const Chunk chunk = decodeChunk(type, stored, index);
    return WHOLE_STAGES ? chunk : withoutPadding(chunk, columnCount, index);
}

void fetchStage(uint first) {
    [[unroll]] for (uint load = 0; load < LOADS; ++load) {
        if (isInTile(load)) {
            WITH_TYPE_OF(load, fetched[load] = fetchPiece(type, load, first))
        }
    }
}

void beginTile() {
    uint tile = gl_WorkGroupID.y;
    tilePart = 0;
    [[unroll]] for (uint passed = 0; passed < 2; ++passed) {
        if (FINISH == FINISH_NONE && tilePart == passed && tile >= ceilDiv(outputCounts[passed], TILE_OUTPUTS)) {
            tile -= ceilDiv(outputCounts[passed], TILE_OUTPUTS);
            ++tilePart;
        }
    }
    tileOutput = tile * TILE_OUTPUTS;
    // Past the edge, the last row is read again and its sums are not stored.
    [[unroll]] for (uint load = 0; load < LOADS; ++load) {
        const bool isRow = load < ROW_LOADS;
        const Address matrix = isRow ? source : GATED && partOf(load) == 1 ? matrices[1] : matrices[tilePart];
        const uint line = isRow ? min(gl_WorkGroupID.x * TILE_ROWS + lineOf(load), rowCount - 1)
                                : min(tileOutput + lineOf(load) % TILE_OUTPUTS, outputCounts[tilePart] - 1);
        WITH_TYPE_OF(load, lineSources[load] = matrixRow(type, columnCount, matrix, line))
    }
    fetchStage(0);
}

// Stages the chunks from `first`, and sends for the next ones, which arrive while these are multiplied.
void advanceTile(uint first) {
    [[unroll]] for (uint load = 0; load < LOADS; ++load) {
        if (isInTile(load)) {
            WITH_TYPE_OF(load, stagePiece(type, load, first))
        }
    }
    fetchStage(first + STAGED_CHUNKS);
}

// Returns the sum with its bias.
float storeProduct(uint part, uint row, uint column, float sum) {
    sum += BIASED && biases[part] != NOWHERE ? Floats(biases[part]).at[column] : 0;
    storeIfWanted(products[part], outputCounts[part], row, column, sum);
    return sum;
}

// `down` and `across` are within the tile. `up` matters only to SwiGLU.
void finishValue(uint down, uint across, float sum, float up) {
    const uint row = gl_WorkGroupID.x * TILE_ROWS + down;
    const uint column = tileOutput + across;
    const uint outputs = outputCounts[tilePart];
    if (row < rowCount && column < outputs) {
        sum = storeProduct(tilePart, row, column, sum);
        if (FINISH == FINISH_ADD) {
            storeIfWanted(finished[0], outputs, row, column, loadValue(residual, outputs, row, column) + sum);
        } else if (GATED) {
            storeIfWanted(finished[0], outputs, row, column, swiGlu(sum, storeProduct(1, row, column, up)));
        }
    }
}
