#include "io/folder_model.h"

#include "base/files.h"
#include "base/wording.h"
#include "io/config.h"
#include "io/safetensors.h"
#include "io/settings.h"

#include <algorithm>

namespace lamella {
namespace {

constexpr const char* singleFileName = "model.safetensors";

/// For the Hugging Face cache, the repository's name.
std::string folderName(const std::filesystem::path& folder) {
    const std::filesystem::path path =
        (std::filesystem::absolute(folder) / "").lexically_normal().parent_path();
    const std::string repository = path.parent_path().parent_path().filename();
    if (path.parent_path().filename() == "snapshots" && repository.starts_with("models--")) {
        return repository.substr(repository.rfind("--") + 2);
    }
    return path.filename();
}

template <class Read>
void withOptionalSettings(const std::filesystem::path& file, const Read& read) {
    if (isPresent(file)) {
        withSettings(file, read);
    }
}

Sampling transformersSampling(const Settings& config) {
    const auto real = [&](const char* key, double otherwise) {
        return static_cast<float>(config.get(key, otherwise));
    };
    // As in transformers, a model is greedy unless it says that it samples.
    return {.repetitionPenalty = real("repetition_penalty", 1),
            .temperature = config.get("do_sample", false) ? real("temperature", 1) : 0,
            .topK = config.raw("top_k") == -1 ? 0 : config.get("top_k", 0U),
            .topP = real("top_p", 1),
            .minP = real("min_p", 0)};
}

std::string unsupportedTransformersSampler(const Settings& config) {
    for (const auto& [key, off] : {std::pair{"num_beams", 1},
                                   {"typical_p", 1},
                                   {"epsilon_cutoff", 0},
                                   {"eta_cutoff", 0},
                                   {"penalty_alpha", 0},
                                   {"no_repeat_ngram_size", 0},
                                   {"min_new_tokens", 0},
                                   {"bad_words_ids", 0},
                                   {"suppress_tokens", 0},
                                   {"begin_suppress_tokens", 0},
                                   {"sequence_bias", 0}}) {
        if (!config.raw(key).empty() && config.raw(key) != off) {
            return key;
        }
    }
    return {};
}

bool holdsShards(const std::filesystem::path& folder) {
    std::error_code unreadable;
    return std::ranges::any_of(std::filesystem::directory_iterator(folder, unreadable),
                               [](const auto& entry) {
                                   return entry.path().filename().string().starts_with("model-0") &&
                                          entry.path().extension() == ".safetensors";
                               });
}

} // namespace

std::set<std::string> safetensorsNames(const std::filesystem::path& folder) {
    const std::filesystem::path index = folder / safetensorsIndexName;
    if (!isPresent(index)) {
        return {singleFileName};
    }
    std::set<std::string> names;
    for (const nlohmann::json& shard : readJsonObject(index).value("weight_map", nlohmann::json())) {
        names.insert(shard.is_string() ? shard.get<std::string>() : "");
    }
    const auto isShard = [](const std::string& name) {
        return name.ends_with(".safetensors") &&
               name.find_first_of(std::string_view("/\\\0", 3)) == std::string::npos;
    };
    if (names.empty() || !std::ranges::all_of(names, isShard)) {
        throw Error(index, Core::tr("must name safetensors files in its own folder, under \"weight_map\"."),
                    Core::tr("Download it again, or tell the model's publisher."));
    }
    return names;
}

ModelLabel FolderModel::label() const {
    ModelLabel label{folderName(folder_)};
    withOptionalSettings(folder_ / "lamella.json", [&](const Settings& settings) {
        label.name = settings.get("title", label.name);
        label.description = settings.get("description", label.description);
        for (const nlohmann::json& prompt : settings.raw("prompts")) {
            label.prompts.push_back(settings.checked<std::string>(prompt, "prompts"));
        }
    });
    return label;
}

ModelShape FolderModel::shape() const {
    if (!isPresent(folder_ / "config.json")) {
        throw Error(folder_, Core::tr("has no config.json and no GGUF file."),
                    Core::tr("Choose a GGUF file, or a Hugging Face folder with config.json, a tokenizer and "
                             "safetensors weights."));
    }
    return readConfig(folder_ / "config.json");
}

bool FolderModel::hasWeights() const {
    const auto present = [&](const std::string& name) { return isPresent(folder_ / name); };
    return present(singleFileName) || std::ranges::any_of(safetensorsNames(folder_), present);
}

Checkpoint FolderModel::checkpoint(const ModelSpec& spec) const {
    const auto absent = [&](const std::string& name) { return !isPresent(folder_ / name); };
    std::set<std::string> names = safetensorsNames(folder_);
    if (const auto missing = std::ranges::find_if(names, absent); missing != names.end()) {
        if (*missing == singleFileName && holdsShards(folder_)) {
            throw Error(folder_ / safetensorsIndexName,
                        Core::tr("is missing, and the shards beside it need it."),
                        Core::tr("Download it again."));
        }
        if (*missing == singleFileName) {
            throw Error(folder_, Core::tr("has no model.safetensors."),
                        Core::tr("Download the model's safetensors weights into it; Lamella reads no .bin or "
                                 ".pth files."));
        }
        if (absent(singleFileName)) {
            throw Error(folder_ / *missing, Core::tr("is missing, though the model's index names it."),
                        Core::tr("Download it again."));
        }
        // The index was left behind when the model was saved again as one file.
        names = {singleFileName};
    }
    TensorSet stored{.origin = folder_, .headersOnly = headersOnly_};
    for (const std::string& name : names) {
        const SafetensorsFile file(folder_ / name, headersOnly_);
        stored.add(file.mapping, file.tensors);
    }
    return matchWeights(std::move(stored), spec, TensorNaming::HuggingFace);
}

GenerationConfig FolderModel::generation() const {
    GenerationConfig generation;
    const auto addEndTokens = [&](const Settings& config) {
        // Iterating a lone number yields that number. Some models write -1 for none.
        for (const nlohmann::json& id : config.raw("eos_token_id")) {
            if (id != -1) {
                generation.endTokens.push_back(config.checked<TokenId>(id, "eos_token_id"));
            }
        }
    };
    withSettings(folder_ / "config.json", addEndTokens);
    withOptionalSettings(folder_ / "generation_config.json", [&](const Settings& config) {
        addEndTokens(config);
        generation.sampling = transformersSampling(config);
        generation.unsupportedSampler = unsupportedTransformersSampler(config);
        for (const nlohmann::json& stop : config.raw("stop_strings")) {
            generation.stopStrings.push_back(config.checked<std::string>(stop, "stop_strings"));
        }
    });
    // A tuned model's configuration may have missed its tokenizer's end token.
    withOptionalSettings(folder_ / "tokenizer_config.json", [&](const Settings& config) {
        if (config.raw("eos_token").is_object()) {
            generation.endPieces.push_back(config.get<Settings>("eos_token").get<std::string>("content"));
        } else if (config.has("eos_token")) {
            generation.endPieces.push_back(config.get<std::string>("eos_token"));
        }
    });
    return generation;
}

} // namespace lamella
