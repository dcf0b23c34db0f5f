// `lamella-seed-model SHAPE F16|BF16 FILE` writes a GGUF model with random weights, the same on every
// machine. SHAPE is a preset's id or a config.json. Sliding windows and RoPE scaling are left out.
#include "gguf_header.h"

#include "analysis/presets.h"
#include "base/float_bits.h"
#include "base/parallel.h"
#include "base/whole_file.h"
#include "io/model_source.h"
#include "text/vocabulary.h"

#include <cmath>
#include <ostream>

namespace lamella {
namespace {

void describeShape(GgufHeader& header, const ModelSpec& spec) {
    const std::string family = spec.qkNorm ? "qwen3" : spec.qkvBias ? "qwen2" : "llama";
    header.set("general.architecture", family);
    header.set(family + ".block_count", spec.layers);
    header.set(family + ".context_length", spec.trainedContext);
    header.set(family + ".embedding_length", spec.hidden);
    header.set(family + ".feed_forward_length", spec.ffn);
    header.set(family + ".attention.head_count", spec.heads);
    header.set(family + ".attention.head_count_kv", spec.kvHeads);
    header.set(family + ".attention.key_length", spec.headDim);
    header.set(family + ".attention.value_length", spec.headDim);
    header.set(family + ".attention.layer_norm_rms_epsilon", spec.normEpsilon);
}

void describePlaceholderVocabulary(GgufHeader& header, std::uint32_t size) {
    std::vector<std::string> tokens{"<unk>", "<s>", "</s>"};
    std::vector<std::int32_t> types{static_cast<std::int32_t>(TokenType::unknown)};
    types.resize(tokens.size(), static_cast<std::int32_t>(TokenType::control));
    for (int byte = 0; byte < 256; ++byte) {
        tokens.push_back(fmt::format("<0x{:02X}>", byte));
    }
    types.resize(tokens.size(), static_cast<std::int32_t>(TokenType::byte));
    if (size < tokens.size()) {
        throw Error(fmt::format("A seeded model needs a vocabulary of at least {}.", tokens.size()));
    }
    while (tokens.size() < size) {
        tokens.push_back(fmt::format("t{}", tokens.size()));
    }
    types.resize(size, static_cast<std::int32_t>(TokenType::normal));
    header.set("tokenizer.ggml.model", "llama");
    header.set("tokenizer.ggml.tokens", tokens);
    header.set("tokenizer.ggml.token_type", types);
    header.set("tokenizer.ggml.scores", std::vector<float>(size));
}

/// Close to a standard normal: the sum of a hash's four quarters. Any core can draw any index.
float drawAt(std::uint64_t index) {
    std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    bits ^= bits >> 31U;
    const auto sum = static_cast<std::int32_t>((bits & 0xffffU) + ((bits >> 16U) & 0xffffU) +
                                               ((bits >> 32U) & 0xffffU) + (bits >> 48U));
    return static_cast<float>(sum - 2 * 0xffff) * (1.7320508F / 65536);
}

template <class Stored, class Make>
void writeValues(std::ostream& file, const Weight& weight, std::uint64_t firstDraw, const Make& make) {
    const std::size_t count = std::size_t{weight.rows} * weight.columns;
    const HostMemory memory(roundUp(weight.bytes(), ggufAlignment));
    auto* values = reinterpret_cast<Stored*>(memory.data());
    inParallel(count, 1U << 16U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            values[index] = make(drawAt(firstDraw + index));
        }
    });
    file.write(reinterpret_cast<const char*>(values), static_cast<std::streamsize>(memory.size()));
}

void writeWeight(std::ostream& file, const Weight& weight, std::uint64_t firstDraw) {
    using enum WeightRole;
    const WeightRole role = weight.id.role;
    // Attention scores then have a deviation of about 4, so a wrong position or head changes the result.
    const float gain = role == Query || role == QueryBias || role == QueryNorm ? 4 : 1;
    const float deviation = gain / std::sqrt(static_cast<float>(weight.columns));
    if (role == QueryBias || role == KeyBias || role == ValueBias) {
        writeValues<float>(file, weight, firstDraw, [=](float draw) { return gain * draw / 2; });
    } else if (weight.isVector) {
        writeValues<float>(file, weight, firstDraw, [=](float draw) { return gain * (1 + draw / 4); });
    } else if (weight.type == DType::F16) {
        writeValues<std::uint16_t>(file, weight, firstDraw,
                                   [=](float draw) { return toHalfBits(deviation * draw); });
    } else {
        writeValues<std::uint16_t>(file, weight, firstDraw,
                                   [=](float draw) { return toBfloatBits(deviation * draw); });
    }
}

ModelSpec shapeNamed(const std::string& name) {
    if (std::filesystem::exists(name)) {
        return ModelSource::open(modelPathOf(name))->shape().spec;
    }
    const Preset& preset = findPreset(name);
    if (preset.planningOnly()) {
        throw Error(fmt::format("Lamella can only plan {}, and cannot run it.", preset.name));
    }
    return preset.spec;
}

void writeSeededModel(const ModelSpec& spec, DType type, const std::filesystem::path& path) {
    GgufHeader header;
    describeShape(header, spec);
    describePlaceholderVocabulary(header, spec.vocab);
    std::vector<Weight> weights = weightsOf(spec, type);
    for (Weight& weight : weights) {
        weight.type = weight.isVector ? DType::F32 : type;
        header.add(weight);
    }
    writeWholeFile(path, [&](std::ostream& file) {
        file << header.bytes();
        std::uint64_t drawn = 0;
        for (const Weight& weight : weights) {
            writeWeight(file, weight, drawn);
            drawn += std::uint64_t{weight.rows} * weight.columns;
        }
    });
}

} // namespace
} // namespace lamella

int main(int argc, char** argv) try {
    using namespace lamella;
    const std::optional<DType> type = argc == 4 ? parseDType(argv[2]) : std::nullopt;
    if (type != DType::F16 && type != DType::BF16) {
        throw Error("Give a preset's id or a config.json, then F16 or BF16, then the file to write.");
    }
    writeSeededModel(shapeNamed(argv[1]), *type, argv[3]);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
