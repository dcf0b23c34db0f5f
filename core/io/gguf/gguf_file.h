#pragma once

#include "io/checkpoint.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace lamella {

/// One GGUF file. Reads only the header, and checks that every tensor lies inside the file.
class GgufFile {
public:
    /// With `withoutTensors` the file may end after its header, and each tensor's `bytes` is empty.
    explicit GgufFile(const std::filesystem::path& file, bool withoutTensors = false);

    /// A list in the header. It is empty if the key is absent, and an Error if it holds something else.
    std::vector<std::string_view> strings(const std::string& key) const;
    std::vector<float> floats(const std::string& key) const;
    std::vector<std::int32_t> integers(const std::string& key) const;

    std::filesystem::path path;
    MappedFile mapping;
    bool headerOnly;
    /// Every key. A list's entries stay in the file, so that its value here is an empty array.
    nlohmann::json metadata = nlohmann::json::object();
    /// Of a tensor whose type Lamella does not read, only the start is checked, and `bytes` is empty.
    std::map<std::string, StoredTensor> tensors;

private:
    enum class ValueType : std::uint8_t;
    class Reader;
    struct List {
        ValueType type{};
        std::uint64_t count = 0;
        std::size_t start = 0;
    };

    void readEntry(Reader& reader);
    void readTensors(Reader& reader, std::uint64_t count);
    template <class T>
    std::vector<T> list(const std::string& key, ValueType type) const;

    std::map<std::string, List> lists_;
};

} // namespace lamella
