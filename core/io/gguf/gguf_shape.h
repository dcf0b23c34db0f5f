#pragma once

#include "io/gguf/gguf_file.h"
#include "io/model_source.h"

namespace lamella {

/// Despite its name, this tensor holds a divisor for each frequency. It is no weight.
inline constexpr const char* ropeDivisorsName = "rope_freqs.weight";

ModelShape readGgufShape(const GgufFile& first, const TensorSet& stored);

} // namespace lamella
