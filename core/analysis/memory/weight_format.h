#pragma once

#include "analysis/memory/planned_model.h"

#include <string>
#include <string_view>
#include <vector>

namespace lamella {

/// Every name that `WeightFormat` takes, in lower case.
const std::vector<std::string>& weightFormatNames();

/// FP8, AWQ and GPTQ, which the engine does not run.
bool isPlanningOnlyFormat(std::string_view name);

/// How one model's tensors are stored: as its files have them, as llama.cpp's quantiser would write them, all
/// in one type, or in a serving engine's format.
class WeightFormat {
public:
    /// The name of the model's own format, or none, stands for its files' types. Throws an Error for a name
    /// that is not known.
    WeightFormat(const PlannedModel& model, std::string_view name);

    const std::string& name() const { return name_; }
    /// The model's tensors with their types. Where the format has no DType, those that it leaves in BF16.
    const std::vector<PlannedTensor>& tensors() const { return tensors_; }

    /// One copy of one of `tensors()`, or of a slice of it.
    std::uint64_t bytesOf(const PlannedTensor& tensor) const;
    std::uint64_t totalBytes() const;

private:
    enum class Packing : std::uint8_t { Typed, Fp8, Awq, Gptq };

    std::string name_;
    std::vector<PlannedTensor> tensors_;
    Packing packing_ = Packing::Typed;
    std::uint32_t groupSize_;
};

} // namespace lamella
