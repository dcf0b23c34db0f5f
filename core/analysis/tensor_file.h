#pragma once

#include "session/trace.h"

#include <filesystem>

namespace lamella {

enum class TensorFormat : std::uint8_t { Npy, Csv };

/// By the extension, in either case. Throws an Error for any other.
TensorFormat tensorFormatOf(const std::filesystem::path& path);

/// One tap, in the shape that a trace file gives it. A CSV file has a line for each head, or for each value
/// of a vector, with the fewest digits that read back as the same float32.
void writeTensor(const Trace& trace, TapId tap, const std::filesystem::path& path);

} // namespace lamella
