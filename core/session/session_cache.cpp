// Reading rows of a Session's cache.
#include "base/wording.h"
#include "session/session.h"

#include "session/pass_runner.h"

#include <algorithm>

namespace lamella {
namespace {

std::vector<float> decodedRows(const CacheShape& shape, std::span<const std::byte> stored) {
    std::vector<float> values(stored.size() / shape.rowBytes() * shape.headDim);
    for (std::size_t row = 0; row * shape.headDim < values.size(); ++row) {
        decodeCacheRow(shape.type, stored.subspan(row * shape.rowBytes()),
                       std::span(values).subspan(row * shape.headDim, shape.headDim));
    }
    return values;
}

} // namespace

Session::CacheRow Session::cacheRow(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                                    std::uint32_t position) {
    CacheRow row{.storedKey = storedRows(sequence, layer, kvHead, false, {position, position + 1}),
                 .storedValue = storedRows(sequence, layer, kvHead, true, {position, position + 1})};
    row.key = decodedRows(cache(), row.storedKey);
    row.value = decodedRows(cache(), row.storedValue);
    return row;
}

std::vector<float> Session::cacheRows(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                                      bool values, Range positions) {
    return decodedRows(cache(), storedRows(sequence, layer, kvHead, values, positions));
}

std::vector<std::byte> Session::storedRows(const Sequence& sequence, std::uint32_t layer,
                                           std::uint32_t kvHead, bool values, Range positions) {
    const CacheShape& shape = cache();
    if (positions.begin > positions.end || positions.end > sequence.size() || layer >= shape.layers ||
        kvHead >= shape.kvHeads) {
        throw Error(Core::tr("The cache has no row {} for layer {} and KV head {}.", positions.end - 1, layer,
                             kvHead));
    }
    std::vector<std::byte> stored((positions.end - positions.begin) * shape.rowBytes());
    for (std::uint32_t position = positions.begin; position < positions.end;) {
        const std::uint32_t slot = position % shape.pageTokens;
        const std::uint32_t count = std::min(shape.pageTokens - slot, positions.end - position);
        runner_->readCache(sequence, layer, values, kvHead, position,
                           std::span(stored).subspan((position - positions.begin) * shape.rowBytes(),
                                                     count * shape.rowBytes()));
        position += count;
    }
    return stored;
}

} // namespace lamella
