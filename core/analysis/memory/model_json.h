#pragma once

#include "analysis/memory/planned_model.h"
#include "io/settings.h"

// A model's shape as presets and saved scenarios spell it.
namespace lamella {

/// Throws an Error for a key that is missing, wrong or unknown.
PlannedModel modelFromJson(const Settings& keys);
nlohmann::ordered_json modelToJson(const PlannedModel& model);

/// Throws an Error for a key that nothing has asked for.
void refuseUnknownKeys(const Settings& keys);

} // namespace lamella
