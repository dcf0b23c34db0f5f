#pragma once

#include "io/checkpoint.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lamella {

enum class ModelPart : std::uint8_t { Embedding, Attention, FeedForward, Norms, Unembedding };

/// What some of a model's tensors amount to.
struct TensorShare {
    std::uint32_t tensors = 0;
    std::uint64_t parameters = 0;
    std::uint64_t bytes = 0;
    /// Of the whole model's.
    double parameterFraction = 0;
    double byteFraction = 0;

    double bitsPerParameter() const {
        return 8 * static_cast<double>(bytes) / static_cast<double>(parameters);
    }
};

/// What a model is made of. It keeps no file open.
struct ModelCard {
    struct Part {
        ModelPart part;
        TensorShare share;
    };
    struct Type {
        DType type;
        TensorShare share;
    };

    ModelSpec spec;
    /// What people call the weights' format, such as BF16 or Q4_K_M.
    std::string format;
    /// Shapes and types, without their values, and a name for each.
    std::vector<Weight> weights;
    std::vector<std::string> names;

    TensorShare whole;
    /// Those that the model has, in the order of the forward pass. Tied embeddings count once.
    std::vector<Part> parts;
    /// The most bytes first.
    std::vector<Type> types;
};

ModelCard cardOf(ModelSpec spec, std::string format, std::vector<Weight> weights,
                 std::vector<std::string> names);

/// `path` is what `Model::open` takes. Reads only headers, and throws the Error that opening it would.
ModelCard readCard(const std::filesystem::path& path);

inline std::uint64_t parametersOf(const Weight& weight) {
    return std::uint64_t{weight.rows} * weight.columns;
}

} // namespace lamella
