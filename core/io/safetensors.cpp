#include "io/safetensors.h"

#include "base/error.h"
#include "base/files.h"
#include "base/whole_file.h"
#include "base/wording.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <ostream>

namespace lamella {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::uint64_t lengthBytes = sizeof(std::uint64_t);
/// The format's own limit.
constexpr std::uint64_t largestHeader = 100'000'000;
constexpr const char* downloadAgain = Core::trLater("Download it again.");

std::string headerFor(std::span<const NamedTensor> tensors,
                      const std::map<std::string, std::string>& metadata) {
    nlohmann::json header = nlohmann::json::object();
    if (!metadata.empty()) {
        header["__metadata__"] = metadata;
    }
    std::uint64_t offset = 0;
    for (const NamedTensor& tensor : tensors) {
        const std::uint64_t end =
            offset + std::reduce(tensor.shape.begin(), tensor.shape.end(), sizeof(float), std::multiplies());
        header[tensor.name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
        offset = end;
    }
    std::string text = header.dump();
    text.append((lengthBytes - text.size() % lengthBytes) % lengthBytes, ' ');
    return text;
}

Error damagedHeader(const std::filesystem::path& path) {
    return {path, Core::tr("has a damaged header."), Core::translated(downloadAgain)};
}

/// nlohmann would turn -1, 1.5 and 1e300 into sizes.
std::vector<std::uint64_t> sizesIn(const nlohmann::json& list, const std::filesystem::path& path) {
    if (!std::all_of(list.begin(), list.end(), [](const auto& size) { return size.is_number_unsigned(); })) {
        throw damagedHeader(path);
    }
    return list;
}

} // namespace

SafetensorsFile::SafetensorsFile(const std::filesystem::path& path, bool headerOnly) : mapping(path) {
    const std::span<const std::byte> bytes = mapping.bytes();
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    refuseLfsPointer(path, text);
    if (bytes.size() <= lengthBytes || text[lengthBytes] != '{') {
        throw Error(path, Core::tr("is not a safetensors file."), Core::translated(downloadAgain));
    }
    std::uint64_t headerBytes = 0;
    std::memcpy(&headerBytes, bytes.data(), lengthBytes);
    if (headerBytes > largestHeader) {
        throw Error(path, Core::tr("claims a header of {} bytes; the limit is 100 MB.", headerBytes),
                    Core::translated(downloadAgain));
    }
    requireWithinFile(path, bytes.size(), lengthBytes, headerBytes);
    const std::uint64_t dataStart = lengthBytes + headerBytes;

    try {
        const nlohmann::json header = nlohmann::json::parse(text.substr(lengthBytes, headerBytes));
        for (const auto& entry : header.items()) {
            const nlohmann::json& value = entry.value();
            if (entry.key() == "__metadata__") {
                metadata = value.is_null() ? metadata : value.get<decltype(metadata)>();
                continue;
            }
            StoredTensor& tensor =
                tensors[entry.key()] = {path, value.at("dtype"), sizesIn(value.at("shape"), path)};
            if (headerOnly) {
                continue;
            }
            const std::vector<std::uint64_t> offsets = sizesIn(value.at("data_offsets"), path);
            if (offsets.size() != 2 || offsets[0] > offsets[1]) {
                throw damagedHeader(path);
            }
            requireWithinFile(path, bytes.size(), dataStart, offsets[1]);
            tensor.bytes = bytes.subspan(dataStart + offsets[0], offsets[1] - offsets[0]);
        }
    } catch (const nlohmann::json::exception&) {
        throw damagedHeader(path);
    }
}

void writeSafetensorsHeader(std::ostream& stream, std::span<const NamedTensor> tensors,
                            const std::map<std::string, std::string>& metadata) {
    const std::string header = headerFor(tensors, metadata);
    const std::uint64_t headerBytes = header.size();
    stream.write(reinterpret_cast<const char*>(&headerBytes), lengthBytes) << header;
}

void writeFloats(std::ostream& stream, std::span<const float> values) {
    stream.write(reinterpret_cast<const char*>(values.data()),
                 static_cast<std::streamsize>(values.size_bytes()));
}

void writeSafetensors(const std::filesystem::path& path, std::span<const NamedTensor> tensors,
                      const std::map<std::string, std::string>& metadata) {
    writeWholeFile(path, [&](std::ostream& stream) {
        writeSafetensorsHeader(stream, tensors, metadata);
        for (const NamedTensor& tensor : tensors) {
            writeFloats(stream, tensor.values);
        }
    });
}

} // namespace lamella
