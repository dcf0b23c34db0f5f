#pragma once

#include "analysis/memory/planned_model.h"

#include <string_view>

namespace lamella {

/// A file type of llama.cpp's quantiser, which gives the tensors that matter most a wider type than its name.
struct GgufMix {
    enum class Size : std::uint8_t { Plain, Small, Medium, Large };

    std::string_view name;
    DType base;
    Size size = Size::Plain;

    /// As the quantiser chooses with no importance matrix.
    DType typeOf(const PlannedTensor& tensor, const PlannedModel& model) const;
};

/// From the widest to the narrowest.
std::span<const GgufMix> ggufMixes();

} // namespace lamella
