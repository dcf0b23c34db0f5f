// The heads and the KV cache.
layout(constant_id = 1) const uint HEADS = 1;
layout(constant_id = 2) const uint KV_HEADS = 1;
layout(constant_id = 3) const uint HEAD_DIM = 2;
layout(constant_id = 4) const uint KV_TYPE = TYPE_F16;
layout(constant_id = 5) const uint PAGE_TOKENS = 64;

// `kvHead` counts through the keys' heads and on through the values'.
Address cacheRow(Address page, uint layer, uint kvHead, uint position) {
    return page + Address((layer * 2 * KV_HEADS + kvHead) * PAGE_TOKENS + position % PAGE_TOKENS) *
                      rowBytes(KV_TYPE, HEAD_DIM);
}
