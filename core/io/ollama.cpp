#include "io/ollama.h"

#include "base/files.h"
#include "base/wording.h"
#include "io/gguf/gguf_model.h"

namespace lamella {
namespace {

constexpr std::string_view layerPrefix = "application/vnd.ollama.image.";

std::filesystem::path manifestsFolder(const std::filesystem::path& manifest) {
    return manifest.parent_path().parent_path().parent_path().parent_path();
}

/// Each layer's blob, by the last word of its media type.
using Layers = std::multimap<std::string, std::filesystem::path>;

Layers readLayers(const std::filesystem::path& manifest) {
    return withSettings(manifest, [&](const Settings& settings) {
        Layers layers;
        for (const nlohmann::json& entry : settings.raw("layers")) {
            const Settings layer(entry);
            const auto type = layer.get<std::string>("mediaType");
            const auto digest = layer.get<std::string>("digest");
            constexpr std::size_t hashStart = std::string_view("sha256:").size();
            if (!digest.starts_with("sha256") || digest.size() <= hashStart ||
                digest.find_first_not_of("0123456789abcdefABCDEF", hashStart) != std::string::npos) {
                throw Error(Core::tr("A layer's \"digest\" is not a SHA-256."),
                            Core::tr("Pull the model again with Ollama."));
            }
            layers.emplace(type.substr(type.starts_with(layerPrefix) ? layerPrefix.size() : 0),
                           manifestsFolder(manifest).parent_path() / "blobs" /
                               ("sha256-" + digest.substr(hashStart)));
        }
        return layers;
    });
}

/// Ollama's own template is written for Go, so the one in the GGUF file stands in for it.
class OllamaModel : public GgufModel {
public:
    OllamaModel(const std::filesystem::path& manifest, const ReadOptions& options)
        : GgufModel(ollamaWeights(manifest), options), manifest_(manifest), layers_(readLayers(manifest)) {
        const std::set<std::string> known{"model", "system", "params", "template", "license", "projector"};
        for (const auto& [type, blob] : layers_) {
            if (!known.contains(type)) {
                throw Error(manifest, Core::tr("has a layer that Lamella does not apply: \"{:.100}\".", type),
                            Core::tr("To run the model without it, open {}.", GgufModel::path().string()));
            }
        }
    }

    std::filesystem::path path() const override { return manifest_; }
    ModelLabel label() const override { return {ollamaName(manifest_)}; }

    std::string systemPrompt() const override {
        const auto system = layers_.find("system");
        return system == layers_.end() ? "" : readFile(system->second);
    }

    GenerationConfig generation() const override {
        GenerationConfig generation = GgufModel::generation();
        if (const auto blob = layers_.find("params"); blob != layers_.end()) {
            const Settings parameters(readJsonObject(blob->second));
            naming(manifest_, [&] {
                overrideSampling(generation, parameters, {"temperature", "repeat_penalty"});
                for (const nlohmann::json& stop : parameters.raw("stop")) {
                    generation.stopStrings.push_back(parameters.checked<std::string>(stop, "stop"));
                    generation.endPieces.push_back(generation.stopStrings.back());
                }
            });
        }
        return generation;
    }

private:
    std::filesystem::path manifest_;
    Layers layers_;
};

} // namespace

bool isOllamaManifest(const std::filesystem::path& file) {
    return manifestsFolder(file).filename() == "manifests" && file.extension() != ".gguf";
}

std::string ollamaName(const std::filesystem::path& manifest) {
    std::string name = manifest.parent_path().lexically_relative(manifestsFolder(manifest)).generic_string();
    for (const std::string_view implied : {"registry.ollama.ai/library/", "registry.ollama.ai/"}) {
        name.erase(0, name.starts_with(implied) ? implied.size() : 0);
    }
    return name + ':' + manifest.filename().string();
}

std::filesystem::path ollamaWeights(const std::filesystem::path& manifest) {
    const Layers layers = readLayers(manifest);
    if (layers.count("model") != 1) {
        throw Error(manifest,
                    Core::tr("has {} GGUF model layers, where Lamella needs one.", layers.count("model")),
                    Core::tr("Choose a model that Ollama keeps on this computer as one GGUF file."));
    }
    const std::filesystem::path& blob = layers.find("model")->second;
    if (!isPresent(blob)) {
        throw Error(blob, Core::tr("is missing."), Core::tr("Run `ollama pull {}`.", ollamaName(manifest)));
    }
    return blob;
}

std::unique_ptr<ModelSource> openOllamaModel(const std::filesystem::path& manifest,
                                             const ReadOptions& options) {
    return std::make_unique<OllamaModel>(manifest, options);
}

} // namespace lamella
