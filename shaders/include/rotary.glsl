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
vec2 turnOf(Address angles, uint row, Pair pair) {
    const uint at = row * HEAD_DIM + 2 * pair.index;
    return vec2(Floats(angles).at[at], Floats(angles).at[at + 1]);
}

vec2 rotate(vec2 turn, vec2 values) {
    return vec2(values.x * turn.x - values.y * turn.y, values.y * turn.x + values.x * turn.y);
}

Address ownCacheRow(Row record, uint layer, Pair pair) {
    return cacheRow(record.ownPage, layer, (pair.part - KEY) * KV_HEADS + pair.head, record.position);
}

void storeInCache(Address stored, Pair pair, vec2 values) {
    storeValue(KV_TYPE, stored, pair.index, values.x);
    storeValue(KV_TYPE, stored, pair.index + HEAD_PAIRS, values.y);
}
