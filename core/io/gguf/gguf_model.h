#pragma once

#include "io/gguf/gguf_file.h"
#include "io/model_source.h"
#include "io/settings.h"

namespace lamella {

/// A GGUF file, or the set that a shard belongs to.
class GgufModel : public ModelSource {
public:
    GgufModel(const std::filesystem::path& file, ReadOptions options);

    std::filesystem::path path() const override { return first_.path; }
    ModelLabel label() const override;
    ModelShape shape() const override;
    bool hasWeights() const override { return !stored_.tensors.empty(); }
    Checkpoint checkpoint(const ModelSpec& spec) const override;
    Tokenizer tokenizer() const override;
    std::optional<ChatTemplate> chatTemplate() const override;
    GenerationConfig generation() const override;

protected:
    /// What GGUF and Ollama call the two settings on whose names they disagree.
    struct SamplingKeys {
        std::string temperature;
        std::string penalty;
    };
    /// Changes what `stated` states.
    static void overrideSampling(GenerationConfig& generation, const Settings& stated,
                                 const SamplingKeys& keys);

private:
    GgufFile first_;
    TensorSet stored_;
    ReadOptions options_;
};

} // namespace lamella
