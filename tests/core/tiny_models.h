#pragma once

#include "text_folder.h"

#include "session/model.h"

#include <QJsonObject>

#include <functional>
#include <map>
#include <string>
#include <vector>

// One-layer models with a hidden width of 32, two heads and one KV head, in files that a test may spoil.
namespace lamella::test {

template <class T>
std::string bytesOfValue(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A GGUF value: its type, then its bytes.
struct GgufValue {
    GgufValue() = default;
    GgufValue(int whole);
    GgufValue(double real);
    GgufValue(bool flag);
    GgufValue(const char* text);
    static GgufValue list(std::uint32_t type, std::uint64_t count, const std::string& entries);

    std::string bytes;
};

struct TinyTensor {
    /// Rows first.
    std::vector<std::uint64_t> shape;
    std::uint32_t ggufType = 0;
    /// Takes the place of the usual 0, 1, 2 ...
    std::vector<float> values;
};

using TinyTensors = std::map<std::string, TinyTensor>;
using GgufKeys = std::map<std::string, GgufValue>;

struct TinyGguf {
    /// The vocabulary is `<unk>`, `<s>`, `</s>`, `<|eot_id|>`, `<|stop|>`, the space, then each byte.
    explicit TinyGguf(const std::string& architecture = "llama");
    TinyGguf with(const GgufKeys& changes) const;

    std::string bytes() const;
    /// The metadata goes in the first of the shards.
    std::vector<std::string> split(int count) const;

    std::uint32_t version = 3;
    std::uint32_t alignment = 32;
    GgufKeys keys;
    TinyTensors tensors;
};

struct TinyFolder : TextFolder {
    TinyFolder();
    /// `changes` is JSON that goes on top of the usual config.json. A value of "absent" removes its key.
    void configure(const char* changes) const;
    void save(const TinyTensors& held, const std::string& name = "model.safetensors") const;
    std::shared_ptr<const Model> open() const { return Model::open(path()); }

    TinyTensors tensors;
};

/// Opens `rounds` copies of `original`, each cut short or with a few of its first `reach` bytes changed, and
/// reads every weight. Returns how many were refused with an Error; any other outcome escapes.
int openMutations(const std::string& original, std::size_t reach, int rounds,
                  const std::function<std::filesystem::path(const std::string&)>& save);

} // namespace lamella::test
