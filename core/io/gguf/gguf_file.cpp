#include "io/gguf/gguf_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/wording.h"
#include "io/gguf/type_names.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace lamella {

enum class GgufFile::ValueType : std::uint8_t {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F32,
    Bool,
    Text,
    List,
    U64,
    I64,
    F64
};

class GgufFile::Reader {
public:
    Reader(const GgufFile& file, std::size_t position) : file_(file), position_(position) {}

    std::size_t position() const { return position_; }

    Error damaged(const std::string& how) const {
        return {file_.path, Core::tr("has a damaged header: {}.", how), Core::tr("Download it again.")};
    }

    std::string_view take(std::uint64_t length) {
        constexpr std::uint64_t largestHeader = 100'000'000;
        if (length > largestHeader - position_) {
            throw damaged(Core::tr("it claims to be over the limit of 100 MB"));
        }
        const std::span<const std::byte> bytes = file_.mapping.bytes();
        requireWithinFile(file_.path, bytes.size(), position_, length);
        position_ += length;
        return {reinterpret_cast<const char*>(bytes.data()) + position_ - length, length};
    }

    template <class T>
    T read() {
        if constexpr (std::is_same_v<T, std::string_view>) {
            return take(read<std::uint64_t>());
        } else {
            T value{};
            std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
            return value;
        }
    }

    template <class T>
    T atMost(std::uint64_t limit, std::string_view things) {
        const auto count = read<T>();
        if (count > limit) {
            throw damaged(Core::tr("it claims {} {}, and the limit is {}", count, things, limit));
        }
        return count;
    }

    ValueType type() {
        const auto number = read<std::uint32_t>();
        if (number > static_cast<std::uint32_t>(ValueType::F64)) {
            throw damaged(Core::tr("a value has the unknown type {}", number));
        }
        return static_cast<ValueType>(number);
    }

    nlohmann::json scalar(ValueType type) {
        switch (type) {
        case ValueType::U8:
            return read<std::uint8_t>();
        case ValueType::I8:
            return read<std::int8_t>();
        case ValueType::U16:
            return read<std::uint16_t>();
        case ValueType::I16:
            return read<std::int16_t>();
        case ValueType::U32:
            return read<std::uint32_t>();
        case ValueType::I32:
            return read<std::int32_t>();
        case ValueType::U64:
            return read<std::uint64_t>();
        case ValueType::I64:
            return read<std::int64_t>();
        case ValueType::F32:
            return read<float>();
        case ValueType::F64:
            return read<double>();
        case ValueType::Bool:
            return read<std::uint8_t>() != 0;
        case ValueType::Text:
            return std::string(read<std::string_view>());
        case ValueType::List:
            break;
        }
        throw damaged(Core::tr("it holds a list of lists"));
    }

    void skip(const List& list) {
        if (list.type == ValueType::Text) {
            for (std::uint64_t index = 0; index < list.count; ++index) {
                read<std::string_view>();
            }
        } else if (list.count != 0) {
            scalar(list.type);
            take((position_ - list.start) * (list.count - 1));
        }
    }

private:
    const GgufFile& file_;
    std::size_t position_;
};

GgufFile::GgufFile(const std::filesystem::path& file, bool withoutTensors)
    : path(file), mapping(file), headerOnly(withoutTensors) {
    constexpr std::uint64_t mostEntries = 65536;
    const std::string_view text(reinterpret_cast<const char*>(mapping.bytes().data()),
                                mapping.bytes().size());
    refuseLfsPointer(path, text);
    if (!text.starts_with("GGUF")) {
        throw Error(path, text.empty() ? Core::tr("is empty.") : Core::tr("is not a GGUF file."),
                    Core::tr("Download it again, or choose a GGUF file or a Hugging Face folder."));
    }
    Reader reader(*this, 4);
    if (const auto version = reader.read<std::uint32_t>(); version != 2 && version != 3) {
        const bool swapped = version != 0 && (version & 0xffffffU) == 0;
        throw Error(
            path, swapped ? Core::tr("is a big-endian GGUF file.") : Core::tr("is GGUF version {}.", version),
            Core::tr("Choose a little-endian file in version 2 or 3."));
    }
    const auto tensorCount = reader.atMost<std::uint64_t>(mostEntries, "tensors");
    for (auto left = reader.atMost<std::uint64_t>(mostEntries, "keys"); left > 0; --left) {
        readEntry(reader);
    }
    readTensors(reader, tensorCount);
}

void GgufFile::readEntry(Reader& reader) {
    constexpr std::uint64_t longestList = 1U << 22U;
    const std::string key(reader.read<std::string_view>());
    if (metadata.contains(key)) {
        throw reader.damaged(Core::tr("it has the key \"{:.200}\" twice", key));
    }
    if (const ValueType type = reader.type(); type != ValueType::List) {
        metadata[key] = reader.scalar(type);
        return;
    }
    metadata[key] = nlohmann::json::array();
    lists_[key] = {reader.type(), reader.atMost<std::uint64_t>(longestList, Core::tr("entries in a list")),
                   reader.position()};
    reader.skip(lists_[key]);
}

void GgufFile::readTensors(Reader& reader, std::uint64_t count) {
    constexpr std::uint64_t mostValues = std::uint64_t{1} << 40U;
    struct Extent {
        std::uint64_t offset;
        std::uint64_t length;
        StoredTensor* tensor;
    };
    std::vector<Extent> extents;
    for (; count > 0; --count) {
        const std::string name(reader.read<std::string_view>());
        const auto fault = [&](std::string_view how) {
            return reader.damaged(Core::tr("the tensor {:.200} {}", name, how));
        };
        if (tensors.contains(name)) {
            throw fault(Core::tr("appears twice"));
        }
        StoredTensor& tensor = tensors[name] = {path};
        std::uint64_t values = 1;
        for (auto axes = reader.atMost<std::uint32_t>(4, Core::tr("axes for a tensor")); axes > 0; --axes) {
            const auto size = reader.read<std::uint64_t>();
            if (size == 0 || size > mostValues / values) {
                throw fault(Core::tr("claims an impossible size of {}", size));
            }
            values *= size;
            tensor.shape.insert(tensor.shape.begin(), size);
        }
        tensor.type = ggufTensorType(reader.read<std::uint32_t>());
        const std::optional<DType> type = parseDType(tensor.type);
        if (type && (tensor.shape.empty() || tensor.shape.back() % formatOf(*type).blockValues != 0)) {
            throw fault(Core::tr("has rows that are not whole blocks of {}", tensor.type));
        }
        extents.push_back({reader.read<std::uint64_t>(), type ? bytesOf(*type, values) : 0, &tensor});
    }

    const nlohmann::json stated = metadata.value("general.alignment", nlohmann::json(32U));
    const std::uint64_t alignment = stated.is_number_integer() ? stated.get<std::uint64_t>() : 0;
    if (!std::has_single_bit(alignment) || alignment > UINT32_MAX) {
        throw reader.damaged(Core::tr("its alignment is not a power of two"));
    }
    const std::uint64_t dataStart = (reader.position() + alignment - 1) / alignment * alignment;
    const std::span<const std::byte> bytes = mapping.bytes();
    // From the last, so that a truncated file is told its whole size.
    std::ranges::sort(extents, std::greater(), &Extent::offset);
    std::uint64_t next = UINT64_MAX / 2;
    for (const Extent& extent : extents) {
        if (extent.offset % alignment != 0 || extent.offset > next || extent.length > next - extent.offset) {
            throw reader.damaged(Core::tr("the tensor at offset {} is out of place", extent.offset));
        }
        if (!headerOnly) {
            requireWithinFile(path, bytes.size(), dataStart + extent.offset, extent.length);
            extent.tensor->bytes = bytes.subspan(dataStart + extent.offset, extent.length);
        }
        next = extent.offset;
    }
}

template <class T>
std::vector<T> GgufFile::list(const std::string& key, ValueType type) const {
    if (!metadata.contains(key)) {
        return {};
    }
    const auto found = lists_.find(key);
    if (found == lists_.end() || (found->second.type != type && found->second.count != 0)) {
        throw Error(Core::tr("Its \"{}\" is not a list of the right type.", key));
    }
    Reader reader(*this, found->second.start);
    std::vector<T> entries(found->second.count);
    for (T& entry : entries) {
        entry = reader.read<T>();
    }
    return entries;
}

std::vector<std::string_view> GgufFile::strings(const std::string& key) const {
    return list<std::string_view>(key, ValueType::Text);
}

std::vector<float> GgufFile::floats(const std::string& key) const {
    return list<float>(key, ValueType::F32);
}

std::vector<std::int32_t> GgufFile::integers(const std::string& key) const {
    return list<std::int32_t>(key, ValueType::I32);
}

} // namespace lamella
