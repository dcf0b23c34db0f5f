#include "io/gguf/gguf_model.h"

#include "base/wording.h"
#include "io/gguf/file_names.h"
#include "io/gguf/gguf_shape.h"
#include "io/gguf/shards.h"
#include "io/gguf/type_names.h"
#include "text/unicode.h"
#include "text/vocabulary.h"

namespace lamella {
namespace {

/// Some converters write -1 for a token that the model does not have.
std::optional<TokenId> namedToken(const Settings& keys, const std::string& name) {
    const std::string key = name + "_token_id";
    const bool none = keys.raw(key) == -1 || keys.raw(key) == UINT32_MAX;
    return none ? std::nullopt : keys.find<TokenId>(key);
}

std::string templateSourceIn(const GgufFile& file) {
    return Settings(file.metadata).get<std::string>("tokenizer.chat_template", "");
}

bool isRotated(WeightRole role) {
    using enum WeightRole;
    return role == Query || role == Key || role == QueryBias || role == KeyBias;
}

} // namespace

GgufModel::GgufModel(const std::filesystem::path& file, ReadOptions options)
    : first_(firstShard(file, options.headersOnly)), stored_(tensorsOfSet(first_)),
      options_(std::move(options)) {}

ModelLabel GgufModel::label() const {
    // The name inside is often only that of the folder that was converted, so it serves only for a blob.
    const std::string stem = GgufName(first_.path.filename()).stem;
    const nlohmann::json inside = first_.metadata.value("general.name", nlohmann::json());
    const bool isNamed = inside.is_string() && !findInvalidUtf8(inside.get<std::string_view>());
    return {first_.path.extension() != ".gguf" && isNamed ? inside.get<std::string>() : stem};
}

ModelShape GgufModel::shape() const {
    return naming(first_.path, [&] { return readGgufShape(first_, stored_); });
}

Checkpoint GgufModel::checkpoint(const ModelSpec& spec) const {
    if (stored_.tensors.empty()) {
        throw Error(first_.path, Core::tr("holds a vocabulary and no weights."),
                    Core::tr("Choose the model's full GGUF file."));
    }
    TensorSet stored = stored_;
    stored.tensors.erase(ropeDivisorsName);
    Checkpoint checkpoint = matchWeights(std::move(stored), spec, TensorNaming::Gguf);
    for (Weight& weight : checkpoint.weights) {
        weight.pairedHeadDim = spec.architecture == "llama" && isRotated(weight.id.role) ? spec.headDim : 0;
    }
    const nlohmann::json fileType = first_.metadata.value("general.file_type", nlohmann::json());
    if (const std::string_view mix = fileType.is_number_integer() ? ggufMixName(fileType) : "";
        !mix.empty()) {
        checkpoint.format = mix;
    }
    return checkpoint;
}

Tokenizer GgufModel::tokenizer() const {
    const Settings keys(first_.metadata, "tokenizer.ggml.");
    const auto view = [&](const std::string& key) {
        return keys.raw(key).is_string() ? keys.raw(key).get<std::string_view>() : std::string_view();
    };
    const auto read = [&] {
        Vocabulary vocabulary{.model = view("model"),
                              .pre = view("pre"),
                              .tokens = first_.strings("tokenizer.ggml.tokens"),
                              .scores = first_.floats("tokenizer.ggml.scores"),
                              .merges = first_.strings("tokenizer.ggml.merges"),
                              .bos = namedToken(keys, "bos"),
                              .eos = namedToken(keys, "eos"),
                              .unknown = namedToken(keys, "unknown"),
                              .addBos = keys.find<bool>("add_bos_token"),
                              .addEos = keys.find<bool>("add_eos_token"),
                              .addSpacePrefix = keys.find<bool>("add_space_prefix")};
        for (const std::int32_t type : first_.integers("tokenizer.ggml.token_type")) {
            vocabulary.types.push_back(static_cast<TokenType>(type));
        }
        return vocabulary;
    };
    return Tokenizer::fromVocabulary(naming(first_.path, read), first_.path, options_.preTokenizer);
}

std::optional<ChatTemplate> GgufModel::chatTemplate() const {
    return naming(first_.path, [&]() -> std::optional<ChatTemplate> {
        const std::string source = templateSourceIn(first_);
        if (source.empty()) {
            return std::nullopt;
        }
        const Settings keys(first_.metadata, "tokenizer.ggml.");
        const std::vector<std::string_view> tokens = first_.strings("tokenizer.ggml.tokens");
        const auto text = [&](const std::string& name) {
            const auto id = namedToken(keys, name);
            return id && *id < tokens.size() ? tokens[*id] : std::string_view();
        };
        return ChatTemplate::fromSource(source, text("bos"), text("eos"), first_.path);
    });
}

GenerationConfig GgufModel::generation() const {
    return naming(first_.path, [&] {
        // A file has room for one end token, and a chat model often ends its turns with another.
        GenerationConfig generation{
            .endPieces = {"<|eot_id|>", "<|eom_id|>", "<|end_of_text|>", "<|im_end|>", "<|endoftext|>"}};
        const Settings keys(first_.metadata, "tokenizer.ggml.");
        for (const char* name : {"eos", "eot", "eom"}) {
            if (const auto id = namedToken(keys, name)) {
                generation.endTokens.push_back(*id);
            }
        }
        const Settings stated(first_.metadata, "general.sampling.");
        // Greedy thinking goes round in circles. These are the values that Qwen and DeepSeek advise.
        if (templateSourceIn(first_).find("</think>") != std::string::npos && !stated.has("temp")) {
            generation.sampling = {.temperature = 0.6F, .topP = 0.95F};
        }
        overrideSampling(generation, stated, {"temp", "penalty_repeat"});
        return generation;
    });
}

void GgufModel::overrideSampling(GenerationConfig& generation, const Settings& stated,
                                 const SamplingKeys& keys) {
    for (const auto& [key, off] : {std::pair{"mirostat", 0},
                                   {"xtc_probability", 0},
                                   {"presence_penalty", 0},
                                   {"frequency_penalty", 0},
                                   {"typical_p", 1},
                                   {"tfs_z", 1}}) {
        if (stated.has(key) && stated.raw(key) != off) {
            generation.unsupportedSampler = key;
        }
    }
    Sampling& sampling = generation.sampling;
    const auto read = [&](const std::string& key, float& setting) {
        setting = static_cast<float>(stated.get<double>(key, setting));
    };
    if (sampling.temperature == 0 && (stated.has("top_k") || stated.has("top_p") || stated.has("min_p"))) {
        sampling.temperature = 1;
    }
    read(keys.temperature, sampling.temperature);
    read(keys.penalty, sampling.repetitionPenalty);
    read("top_p", sampling.topP);
    read("min_p", sampling.minP);
    sampling.topK = stated.raw("top_k") == -1 ? 0 : stated.get("top_k", sampling.topK);
}

} // namespace lamella
