#pragma once

#include "base/error.h"
#include "base/platform.h"
#include "llama/model_spec.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lamella {

struct StoredTensor {
    std::filesystem::path file;
    /// As the container spells it, for example `BF16`.
    std::string type;
    /// Rows first.
    std::vector<std::uint64_t> shape;
    std::span<const std::byte> bytes;
};

/// The tensors of all of a model's shards.
struct TensorSet {
    /// The folder or file to name when a tensor is missing.
    std::filesystem::path origin;
    std::map<std::string, StoredTensor> tensors;
    std::vector<MappedFile> files;
    /// Whether the tensors' bytes were left out.
    bool headersOnly = false;

    void add(const MappedFile& file, const std::map<std::string, StoredTensor>& held);
};

struct Checkpoint {
    std::vector<Weight> weights;
    /// What people call the weights' format, such as BF16 or Q4_K_M.
    std::string format;
    /// Keeps `Weight::stored` alive.
    std::vector<MappedFile> files;
    /// One for each of `weights`, as the file spells it.
    std::vector<std::string> names;
};

enum class TensorNaming : std::uint8_t { HuggingFace, Gguf };

std::string tensorName(WeightId id, TensorNaming naming);

/// Finds each of `weightsOf(spec)`. Throws an Error for a tensor that is missing, misshapen or not used.
Checkpoint matchWeights(TensorSet stored, const ModelSpec& spec, TensorNaming naming);

/// A file ends before something that its header describes.
class CutShort : public Error {
public:
    using Error::Error;
};

/// Throws CutShort unless `length` bytes from `start` lie within the `size` bytes of `file`.
void requireWithinFile(const std::filesystem::path& file, std::uint64_t size, std::uint64_t start,
                       std::uint64_t length);

} // namespace lamella
