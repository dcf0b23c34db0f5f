#include "analysis/memory/cache_format.h"

#include "base/letter_case.h"

#include <algorithm>

namespace lamella {

std::string_view nameOf(CacheFormat format) {
    constexpr std::array names{"f32", "f16", "bf16", "q8_0", "fp8", "q4_0"};
    return names.at(static_cast<std::size_t>(format));
}

std::optional<CacheFormat> parseCacheFormat(std::string_view name) {
    const auto* found =
        std::ranges::find(cacheFormats, lowerCase(name), [](CacheFormat format) { return nameOf(format); });
    return found == cacheFormats.end() ? std::nullopt : std::optional(*found);
}

std::optional<DType> engineTypeOf(CacheFormat format) {
    const std::optional<DType> type = parseDType(nameOf(format));
    return std::ranges::find(cacheTypes, type) == cacheTypes.end() ? std::nullopt : type;
}

CacheFormat cacheFormatOf(DType type) {
    return parseCacheFormat(nameOf(type)).value();
}

std::uint64_t cacheRowBytes(CacheFormat format, std::uint32_t values) {
    const std::optional<DType> type = parseDType(nameOf(format));
    return type ? bytesOf(*type, values) : values;
}

std::uint64_t layerTokenBytes(const PlannedModel& model, CacheFormat format) {
    return model.latent ? cacheRowBytes(format, model.latent->cachedValues())
                        : 2 * cacheRowBytes(format, model.spec.headDim) * model.spec.kvHeads;
}

} // namespace lamella
