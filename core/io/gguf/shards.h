#pragma once

#include "io/gguf/gguf_file.h"

namespace lamella {

/// The shard that holds the metadata, from any shard of its set; a whole file is its own first.
GgufFile firstShard(const std::filesystem::path& file, bool headerOnly = false);

/// The tensors of `first` and of the rest of its set, which has to be complete.
TensorSet tensorsOfSet(const GgufFile& first);

} // namespace lamella
