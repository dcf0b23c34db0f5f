// Q, K and V, each as heads of pairs (i, i + HEAD_DIM / 2).
const uint QUERY = 0;
const uint KEY = 1;
const uint VALUE = 2;
const uint HEAD_PAIRS = HEAD_DIM / 2;

struct Pair {
    uint part;
    uint head;
    uint index;
};

uint columnOf(Pair pair) {
    return pair.head * HEAD_DIM + pair.index;
}

uint columnsOf(Pair pair) {
    return (pair.part == QUERY ? HEADS : KV_HEADS) * HEAD_DIM;
}

void storePairIfWanted(Address tensor, uint row, Pair pair, vec2 values) {
    storeIfWanted(tensor, columnsOf(pair), row, columnOf(pair), values.x);
    storeIfWanted(tensor, columnsOf(pair), row, columnOf(pair) + HEAD_PAIRS, values.y);
}

// The cosines and sines come from the host: a GPU's own are too coarse at large angles.
vec2 rotate(Address angles, uint row, Pair pair, vec2 values) {
    const uint at = row * HEAD_DIM + 2 * pair.index;
    const float cosine = Floats(angles).at[at];
    const float sine = Floats(angles).at[at + 1];
    return vec2(values.x * cosine - values.y * sine, values.y * cosine + values.x * sine);
}

Address ownCacheRow(Address rows, uint row, uint layer, Pair pair) {
    return cacheRow(Rows(rows).at[row].ownPage, layer, (pair.part - KEY) * KV_HEADS + pair.head, Rows(rows).at[row].position);
}

void storeInCache(Address stored, Pair pair, vec2 values) {
    storeValue(KV_TYPE, stored, pair.index, values.x);
    storeValue(KV_TYPE, stored, pair.index + HEAD_PAIRS, values.y);
}
