#pragma once

#include "analysis/memory/planned_model.h"

#include <array>
#include <optional>
#include <string_view>

namespace lamella {

/// The engine's own cache types, and two more that can only be planned.
enum class CacheFormat : std::uint8_t { F32, F16, BF16, Q8_0, Fp8, Q4_0 };

/// From the widest to the narrowest.
inline constexpr std::array cacheFormats{CacheFormat::F32,  CacheFormat::F16, CacheFormat::BF16,
                                         CacheFormat::Q8_0, CacheFormat::Fp8, CacheFormat::Q4_0};

std::string_view nameOf(CacheFormat format);
/// Ignores case.
std::optional<CacheFormat> parseCacheFormat(std::string_view name);

/// Nothing for a format that the engine lacks.
std::optional<DType> engineTypeOf(CacheFormat format);
/// `type` is one of `cacheTypes`.
CacheFormat cacheFormatOf(DType type);

/// The bytes of `values` in a row, in whole blocks.
std::uint64_t cacheRowBytes(CacheFormat format, std::uint32_t values);
/// What one token adds to one layer's cache.
std::uint64_t layerTokenBytes(const PlannedModel& model, CacheFormat format);

} // namespace lamella
