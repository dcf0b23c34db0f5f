#pragma once

#include "base/arithmetic.h"
#include "io/checkpoint.h"

#include <algorithm>
#include <string>
#include <vector>

namespace lamella {

inline constexpr std::size_t ggufAlignment = 32;

inline std::vector<std::uint64_t> storedShape(const Weight& weight) {
    using Shape = std::vector<std::uint64_t>;
    return weight.isVector ? Shape{weight.columns} : Shape{weight.rows, weight.columns};
}

/// All that comes before the values in a GGUF file.
class GgufHeader {
public:
    void set(const std::string& key, std::uint32_t value) { entry(key, Kind::Count, value); }
    void set(const std::string& key, float value) { entry(key, Kind::Real, value); }
    void set(const std::string& key, const std::string& value) { entry(key, Kind::Text, value); }
    void set(const std::string& key, const std::vector<float>& values) { list(key, Kind::Real, values); }
    void set(const std::string& key, const std::vector<std::int32_t>& values) {
        list(key, Kind::Integer, values);
    }
    void set(const std::string& key, const std::vector<std::string>& values) {
        list(key, Kind::Text, values);
    }

    void setFlag(const std::string& key, bool value) { entry(key, Kind::Flag, value); }

    /// `shape` has the rows first.
    void add(const std::string& name, const std::vector<std::uint64_t>& shape, std::uint32_t type,
             std::uint64_t bytes) {
        put(tensors_, name);
        put(tensors_, static_cast<std::uint32_t>(shape.size()));
        std::for_each(shape.rbegin(), shape.rend(), [&](std::uint64_t size) { put(tensors_, size); });
        put(tensors_, type);
        put(tensors_, dataBytes_);
        dataBytes_ += roundUp(bytes, ggufAlignment);
        ++tensorCount_;
    }

    void add(const Weight& weight) {
        add(tensorName(weight.id, TensorNaming::Gguf), storedShape(weight),
            weight.type == DType::F32   ? 0U
            : weight.type == DType::F16 ? 1U
                                        : 30U,
            weight.bytes());
    }

    std::uint64_t dataBytes() const { return dataBytes_; }

    std::string bytes() const {
        constexpr std::uint32_t version = 3;
        std::string all = "GGUF";
        put(all, version);
        put(all, tensorCount_);
        put(all, keyCount_);
        all += keys_ + tensors_;
        all.resize(roundUp(all.size(), ggufAlignment));
        return all;
    }

private:
    enum class Kind : std::uint32_t { Count = 4, Integer = 5, Real = 6, Flag = 7, Text = 8, List = 9 };

    template <class Value>
    static void put(std::string& bytes, const Value& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    static void put(std::string& bytes, const std::string& text) {
        put(bytes, std::uint64_t{text.size()});
        bytes += text;
    }
    template <class Value>
    void entry(const std::string& key, Kind kind, const Value& value) {
        put(keys_, key);
        put(keys_, kind);
        put(keys_, value);
        ++keyCount_;
    }
    template <class Value>
    void list(const std::string& key, Kind kind, const std::vector<Value>& values) {
        entry(key, Kind::List, kind);
        put(keys_, std::uint64_t{values.size()});
        for (const Value& value : values) {
            put(keys_, value);
        }
    }

    std::string keys_;
    std::string tensors_;
    std::uint64_t keyCount_ = 0;
    std::uint64_t tensorCount_ = 0;
    std::uint64_t dataBytes_ = 0;
};

} // namespace lamella
