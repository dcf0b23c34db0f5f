#pragma once

#include "llama/model_spec.h"

#include <string>
#include <string_view>
#include <vector>

namespace lamella {

/// The shape of a published model: enough to plan its memory, not to run it.
struct Preset {
    std::string id;
    std::string name;
    ModelSpec spec;
};

inline constexpr DType presetWeightType = DType::BF16;

const std::vector<Preset>& presets();

/// Throws an Error that lists the ids.
const Preset& findPreset(std::string_view id);

} // namespace lamella
