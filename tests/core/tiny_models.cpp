#include "tiny_models.h"

#include "io/safetensors.h"
#include "support/suite.h"

#include <QJsonDocument>

#include <algorithm>
#include <array>
#include <list>
#include <numeric>

namespace lamella::test {
namespace {

constexpr std::uint64_t tinyVocab = 262;

std::string ggufText(const std::string& text) {
    return bytesOfValue<std::uint64_t>(text.size()) + text;
}

std::vector<float> valuesOf(const TinyTensor& tensor) {
    std::vector<float> values(std::reduce(tensor.shape.begin(), tensor.shape.end(), 1UL, std::multiplies()));
    std::iota(values.begin(), values.end(), 0.0F);
    return tensor.values.empty() ? values : tensor.values;
}

GgufKeys tinyVocabulary() {
    std::string tokens;
    std::string types;
    const auto add = [&](const std::string& token, std::int32_t type) {
        tokens += ggufText(token);
        types += bytesOfValue(type);
    };
    add("<unk>", 2);
    for (const char* control : {"<s>", "</s>", "<|eot_id|>", "<|stop|>"}) {
        add(control, 3);
    }
    add("▁", 1);
    for (int byte = 0; byte < 256; ++byte) {
        add(fmt::format("<0x{:02X}>", byte), 6);
    }
    return {
        {"tokenizer.ggml.model", "llama"},
        {"tokenizer.ggml.tokens", GgufValue::list(8, tinyVocab, tokens)},
        {"tokenizer.ggml.token_type", GgufValue::list(5, tinyVocab, types)},
        {"tokenizer.ggml.scores", GgufValue::list(6, tinyVocab, std::string(4 * tinyVocab, '\0'))},
        {"tokenizer.ggml.bos_token_id", 1},
        {"tokenizer.ggml.eos_token_id", 2},
        {"tokenizer.chat_template",
         "{{ bos_token }}{% for m in messages %}[{{ m.role }}]{{ m.content }}{{ eos_token }}{% endfor %}"}};
}

} // namespace

GgufValue::GgufValue(int whole) : bytes(bytesOfValue(4) + bytesOfValue(whole)) {}
GgufValue::GgufValue(double real) : bytes(bytesOfValue(6) + bytesOfValue(static_cast<float>(real))) {}
GgufValue::GgufValue(bool flag) : bytes(bytesOfValue(7) + bytesOfValue(flag)) {}
GgufValue::GgufValue(const char* text) : bytes(bytesOfValue(8) + ggufText(text)) {}

GgufValue GgufValue::list(std::uint32_t type, std::uint64_t count, const std::string& entries) {
    GgufValue value;
    value.bytes = bytesOfValue(9) + bytesOfValue(type) + bytesOfValue(count) + entries;
    return value;
}

TinyGguf::TinyGguf(const std::string& architecture)
    : keys(tinyVocabulary()), tensors{{"token_embd.weight", {{tinyVocab, 32}}},
                                      {"blk.0.attn_norm.weight", {{32}}},
                                      {"blk.0.attn_q.weight", {{32, 32}}},
                                      {"blk.0.attn_k.weight", {{16, 32}}},
                                      {"blk.0.attn_v.weight", {{16, 32}}},
                                      {"blk.0.attn_output.weight", {{32, 32}}},
                                      {"blk.0.ffn_norm.weight", {{32}}},
                                      {"blk.0.ffn_gate.weight", {{64, 32}}},
                                      {"blk.0.ffn_up.weight", {{64, 32}}},
                                      {"blk.0.ffn_down.weight", {{32, 64}}},
                                      {"output_norm.weight", {{32}}}} {
    keys["general.architecture"] = architecture.c_str();
    for (const auto& [key, value] : GgufKeys{{".block_count", 1},
                                             {".context_length", 64},
                                             {".embedding_length", 32},
                                             {".feed_forward_length", 64},
                                             {".attention.head_count", 2},
                                             {".attention.head_count_kv", 1},
                                             {".attention.layer_norm_rms_epsilon", 1e-5}}) {
        keys[architecture + key] = value;
    }
}

TinyGguf TinyGguf::with(const GgufKeys& changes) const {
    TinyGguf changed = *this;
    for (const auto& [key, value] : changes) {
        changed.keys[key] = value;
    }
    return changed;
}

std::string TinyGguf::bytes() const {
    const auto padded = [&](const std::string& text) {
        return text + std::string((alignment - text.size() % alignment) % alignment, '\0');
    };
    std::string header = "GGUF" + bytesOfValue(version) + bytesOfValue<std::uint64_t>(tensors.size()) +
                         bytesOfValue<std::uint64_t>(keys.size());
    for (const auto& [key, value] : keys) {
        header += ggufText(key) + value.bytes;
    }
    std::string data;
    for (const auto& [name, tensor] : tensors) {
        header += ggufText(name) + bytesOfValue(static_cast<std::uint32_t>(tensor.shape.size()));
        std::for_each(tensor.shape.rbegin(), tensor.shape.rend(),
                      [&](std::uint64_t size) { header += bytesOfValue(size); });
        data = padded(data);
        header += bytesOfValue(tensor.ggufType) + bytesOfValue<std::uint64_t>(data.size());
        const std::vector<float> values = valuesOf(tensor);
        data.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    }
    return padded(header) + data;
}

std::vector<std::string> TinyGguf::split(int count) const {
    std::vector<std::string> shards;
    for (int index = 0; index < count; ++index) {
        TinyGguf shard = *this;
        if (index > 0) {
            shard.keys.clear();
        }
        int seen = 0;
        std::erase_if(shard.tensors, [&](const auto&) { return seen++ % count != index; });
        shards.push_back(
            shard.with({{"split.no", index}, {"split.count", count}, {"split.tensors.count", seen}}).bytes());
    }
    return shards;
}

TinyFolder::TinyFolder()
    : tensors{{"model.embed_tokens.weight", {{tinyVocab, 32}}},
              {"model.layers.0.input_layernorm.weight", {{32}}},
              {"model.layers.0.self_attn.q_proj.weight", {{32, 32}}},
              {"model.layers.0.self_attn.k_proj.weight", {{16, 32}}},
              {"model.layers.0.self_attn.v_proj.weight", {{16, 32}}},
              {"model.layers.0.self_attn.o_proj.weight", {{32, 32}}},
              {"model.layers.0.post_attention_layernorm.weight", {{32}}},
              {"model.layers.0.mlp.gate_proj.weight", {{64, 32}}},
              {"model.layers.0.mlp.up_proj.weight", {{64, 32}}},
              {"model.layers.0.mlp.down_proj.weight", {{32, 64}}},
              {"model.norm.weight", {{32}}}} {
    configure("{}");
    save(tensors);
    write("tokenizer.json", QJsonDocument(byteLevelTokenizer({}, {"<|end|>"})).toJson().toStdString());
}

void TinyFolder::configure(const char* changes) const {
    QJsonObject config = jsonObject(R"({"model_type": "llama", "num_hidden_layers": 1, "hidden_size": 32,
        "intermediate_size": 64, "num_attention_heads": 2, "num_key_value_heads": 1, "vocab_size": 262,
        "max_position_embeddings": 64, "tie_word_embeddings": true})");
    const QJsonObject changed = jsonObject(changes);
    for (const QString& key : changed.keys()) {
        config.insert(key, changed[key] == "absent" ? QJsonValue(QJsonValue::Undefined) : changed[key]);
    }
    write("config.json", QJsonDocument(config).toJson().toStdString());
}

void TinyFolder::save(const TinyTensors& held, const std::string& name) const {
    std::list<std::vector<float>> values;
    std::vector<NamedTensor> named;
    for (const auto& [key, tensor] : held) {
        named.push_back({key, tensor.shape, values.emplace_back(valuesOf(tensor))});
    }
    writeSafetensors(path() / name, named);
}

int openMutations(const std::string& original, std::size_t reach, int rounds,
                  const std::function<std::filesystem::path(const std::string&)>& save) {
    constexpr std::array telling{'\0', '\1', '\xff', '\x7f', '\x80', '9', '-', '[', '"'};
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
        std::string bytes = original;
        for (std::size_t changes = 1 + random() % 3; changes > 0; --changes) {
            bytes[random() % reach] =
                random() % 2 == 0 ? telling.at(random() % telling.size()) : static_cast<char>(random());
        }
        bytes.resize(round % 10 == 0 ? random() % (2 * reach) : bytes.size());
        const QString error = errorFrom([&] {
            const auto model = Model::open(save(bytes));
            for (const Weight& weight : model->weights) {
                weight.decodeRow(weight.rows - 1);
            }
        });
        refused += error.isEmpty() ? 0 : 1;
    }
    return refused;
}

} // namespace lamella::test
