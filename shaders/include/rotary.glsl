// Q, K and V as one list of pairs (i, i + HEAD_DIM / 2): the queries' heads, then the keys', then the values'.
const uint QUERY = 0;
const uint KEY = 1;
const uint VALUE = 2;
const uint HEAD_PAIRS = HEAD_DIM / 2;
const uint ALL_PAIRS = (HEADS + 2 * KV_HEADS) * HEAD_PAIRS;

struct Pair {
    uint part;
    uint head;
    uint index;
};

Pair pairAt(uint number) {
    const uint head = number / HEAD_PAIRS;
    const uint part = head < HEADS ? QUERY : head < HEADS + KV_HEADS ? KEY : VALUE;
    return Pair(part, part == QUERY ? head : head - HEADS - (part - KEY) * KV_HEADS, number % HEAD_PAIRS);
}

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

void storeInCache(Address rows, uint row, Address layer, Pair pair, vec2 values) {
    const Address stored = cacheRow(Rows(rows).at[row].ownPage, layer, (pair.part - KEY) * KV_HEADS + pair.head,
                                    Rows(rows).at[row].position);
    storeValue(KV_TYPE, stored, pair.index, values.x);
    storeValue(KV_TYPE, stored, pair.index + HEAD_PAIRS, values.y);
}
