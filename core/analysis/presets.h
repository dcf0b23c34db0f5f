#pragma once

#include "analysis/memory/planned_model.h"

#include <string>
#include <string_view>
#include <vector>

namespace lamella {

/// The shape of a published model, in BF16.
struct Preset : PlannedModel {
    std::string id;
};

const std::vector<Preset>& presets();

/// Throws an Error that lists the ids.
const Preset& findPreset(std::string_view id);

} // namespace lamella
