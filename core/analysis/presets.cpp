#include "analysis/presets.h"

#include "base/error.h"
#include "base/files.h"
#include "base/platform.h"

#include <nlohmann/json.hpp>

namespace lamella {
namespace {

Preset presetFrom(const nlohmann::json& entry) {
    return {.id = entry.at("id"),
            .name = entry.at("name"),
            .spec = {.layers = entry.at("layers"),
                     .hidden = entry.at("hidden"),
                     .ffn = entry.at("ffn"),
                     .heads = entry.at("heads"),
                     .kvHeads = entry.at("kv_heads"),
                     .headDim = entry.at("head_dim"),
                     .vocab = entry.at("vocab"),
                     .trainedContext = entry.at("context"),
                     .tiedEmbeddings = entry.value("tied_embeddings", false),
                     .qkvBias = entry.value("qkv_bias", false),
                     .qkNorm = entry.value("qk_norm", false),
                     .slidingWindow = entry.value("sliding_window", 0U)}};
}

} // namespace

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        std::vector<Preset> read;
        for (const nlohmann::json& entry : readJson(resourceFolder() / "presets.json")) {
            read.push_back(presetFrom(entry));
        }
        return read;
    }();
    return all;
}

const Preset& findPreset(std::string_view id) {
    std::string known;
    for (const Preset& preset : presets()) {
        if (preset.id == id) {
            return preset;
        }
        known += (known.empty() ? "" : ", ") + preset.id;
    }
    throw Error(fmt::format("There is no preset '{}'.", id), fmt::format("Choose one of {}.", known));
}

} // namespace lamella
