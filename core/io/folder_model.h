#pragma once

#include "io/model_source.h"

#include <set>

namespace lamella {

/// A Hugging Face folder: config.json, a tokenizer and safetensors weights.
class FolderModel : public ModelSource {
public:
    explicit FolderModel(std::filesystem::path folder, bool headersOnly = false)
        : folder_(std::move(folder)), headersOnly_(headersOnly) {}

    std::filesystem::path path() const override { return folder_; }
    ModelLabel label() const override;
    ModelShape shape() const override;
    bool hasWeights() const override;
    Checkpoint checkpoint(const ModelSpec& spec) const override;
    Tokenizer tokenizer() const override { return Tokenizer::load(folder_); }
    std::optional<ChatTemplate> chatTemplate() const override { return ChatTemplate::load(folder_); }
    GenerationConfig generation() const override;

private:
    std::filesystem::path folder_;
    bool headersOnly_;
};

inline constexpr const char* safetensorsIndexName = "model.safetensors.index.json";

/// Those that the index names, else the one standard file: any other weights in a folder are a second copy.
std::set<std::string> safetensorsNames(const std::filesystem::path& folder);

} // namespace lamella
