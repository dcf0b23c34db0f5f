#pragma once

#include "io/checkpoint.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace lamella {

/// Reads only the header, and checks that every tensor lies inside the file.
struct SafetensorsFile {
    /// With `headerOnly` the file may end after its header, and each tensor's `bytes` is empty.
    explicit SafetensorsFile(const std::filesystem::path& path, bool headerOnly = false);

    MappedFile mapping;
    std::map<std::string, StoredTensor> tensors;
    std::map<std::string, std::string> metadata;
};

struct NamedTensor {
    std::string name;
    std::vector<std::uint64_t> shape;
    std::span<const float> values;
};

/// Writes float32 tensors. A file already at `path` is replaced only once the new one is whole.
void writeSafetensors(const std::filesystem::path& path, std::span<const NamedTensor> tensors,
                      const std::map<std::string, std::string>& metadata = {});

/// The same in parts, for values that are never held at once. The header needs only names and shapes.
void writeSafetensorsHeader(std::ostream& stream, std::span<const NamedTensor> tensors,
                            const std::map<std::string, std::string>& metadata = {});
void writeFloats(std::ostream& stream, std::span<const float> values);

} // namespace lamella
