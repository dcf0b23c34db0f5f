#include "analysis/memory/model_json.h"

#include "base/wording.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

/// Each struct's whole numbers, listed once for reading and for writing.
template <class Owner>
struct CountKey {
    const char* name;
    std::uint32_t Owner::*member;
    bool required = true;
};

constexpr std::array<CountKey<ModelSpec>, 9> specKeys{{{"layers", &ModelSpec::layers},
                                                       {"hidden", &ModelSpec::hidden},
                                                       {"ffn", &ModelSpec::ffn},
                                                       {"heads", &ModelSpec::heads},
                                                       {"kv_heads", &ModelSpec::kvHeads},
                                                       {"head_dim", &ModelSpec::headDim},
                                                       {"vocab", &ModelSpec::vocab},
                                                       {"context", &ModelSpec::trainedContext},
                                                       {"sliding_window", &ModelSpec::slidingWindow, false}}};
constexpr std::array<CountKey<Experts>, 6> expertKeys{{{"routed", &Experts::routed},
                                                       {"active", &Experts::active},
                                                       {"shared", &Experts::shared, false},
                                                       {"ffn", &Experts::ffn},
                                                       {"dense_layers", &Experts::denseLayers, false},
                                                       {"period", &Experts::period, false}}};
constexpr std::array<CountKey<LatentAttention>, 4> latentKeys{{{"query_rank", &LatentAttention::queryRank},
                                                               {"kv_rank", &LatentAttention::kvRank},
                                                               {"rope_dim", &LatentAttention::ropeDim},
                                                               {"value_dim", &LatentAttention::valueDim}}};
constexpr std::array<CountKey<ChunkedAttention>, 2> chunkKeys{
    {{"tokens", &ChunkedAttention::tokens}, {"period", &ChunkedAttention::period}}};

/// In the order of WeightRole.
constexpr std::array storedRoleKeys{
    "embedding", "attention_norm", "q",        "k",    "v",  "q_bias", "k_bias",     "v_bias",     "q_norm",
    "k_norm",    "attention_out",  "ffn_norm", "gate", "up", "down",   "final_norm", "unembedding"};

template <class Owner, std::size_t Count>
Owner readCounts(const Settings& keys, const std::array<CountKey<Owner>, Count>& table) {
    Owner owner;
    for (const CountKey<Owner>& key : table) {
        owner.*key.member =
            key.required ? keys.get<std::uint32_t>(key.name) : keys.get(key.name, owner.*key.member);
    }
    return owner;
}

template <class Owner, std::size_t Count>
nlohmann::ordered_json countsToJson(const Owner& owner, const std::array<CountKey<Owner>, Count>& table) {
    nlohmann::ordered_json object;
    for (const CountKey<Owner>& key : table) {
        object[key.name] = owner.*key.member;
    }
    return object;
}

void readStoredTypes(const Settings& stored, PlannedModel& model) {
    for (std::size_t role = 0; role < storedRoleKeys.size(); ++role) {
        for (const nlohmann::json& entry : stored.raw(storedRoleKeys.at(role))) {
            const auto name = stored.checked<std::string>(entry, storedRoleKeys.at(role));
            const std::optional<DType> type = parseDType(name);
            if (!type) {
                throw Error(Core::tr("It has a tensor of the unknown type \"{:.40}\".", name));
            }
            model.storedTypes[static_cast<WeightRole>(role)].push_back(*type);
        }
    }
    refuseUnknownKeys(stored);
}

} // namespace

void refuseUnknownKeys(const Settings& keys) {
    if (const auto key = keys.unreadKey()) {
        throw Error(Core::tr("It has the unknown setting \"{:.100}\".", *key));
    }
}

PlannedModel modelFromJson(const Settings& keys) {
    PlannedModel model{.name = keys.get<std::string>("name"), .spec = readCounts(keys, specKeys)};
    model.spec.tiedEmbeddings = keys.get("tied_embeddings", false);
    model.spec.qkvBias = keys.get("qkv_bias", false);
    model.spec.qkNorm = keys.get("qk_norm", false);
    for (const nlohmann::json& windowed : keys.raw("windowed_layers")) {
        model.spec.windowedLayers.push_back(keys.checked<bool>(windowed, "windowed_layers"));
    }
    model.format = keys.get("format", model.format);
    model.groupSize = keys.get("group_size", model.groupSize);
    if (const auto experts = keys.find<Settings>("experts")) {
        model.experts = readCounts(*experts, expertKeys);
        model.experts->routerBias = experts->get("router_bias", false);
        refuseUnknownKeys(*experts);
    }
    if (const auto latent = keys.find<Settings>("latent")) {
        model.latent = readCounts(*latent, latentKeys);
        refuseUnknownKeys(*latent);
    }
    if (const auto chunks = keys.find<Settings>("chunks")) {
        model.chunks = readCounts(*chunks, chunkKeys);
        refuseUnknownKeys(*chunks);
    }
    if (const auto stored = keys.find<Settings>("stored_types")) {
        readStoredTypes(*stored, model);
    }
    refuseUnknownKeys(keys);
    validate(model);
    return model;
}

nlohmann::ordered_json modelToJson(const PlannedModel& model) {
    nlohmann::ordered_json object{{"name", model.name}};
    object.update(countsToJson(model.spec, specKeys));
    object["tied_embeddings"] = model.spec.tiedEmbeddings;
    object["qkv_bias"] = model.spec.qkvBias;
    object["qk_norm"] = model.spec.qkNorm;
    if (!model.spec.windowedLayers.empty()) {
        object["windowed_layers"] = model.spec.windowedLayers;
    }
    object["format"] = model.format;
    object["group_size"] = model.groupSize;
    if (model.experts) {
        object["experts"] = countsToJson(*model.experts, expertKeys);
        object["experts"]["router_bias"] = model.experts->routerBias;
    }
    if (model.latent) {
        object["latent"] = countsToJson(*model.latent, latentKeys);
    }
    if (model.chunks) {
        object["chunks"] = countsToJson(*model.chunks, chunkKeys);
    }
    for (const auto& [role, types] : model.storedTypes) {
        for (const DType type : types) {
            object["stored_types"][storedRoleKeys.at(static_cast<std::size_t>(role))].push_back(nameOf(type));
        }
    }
    return object;
}

} // namespace lamella
