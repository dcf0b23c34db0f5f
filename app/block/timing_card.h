#pragma once

#include "block/steps.h"

namespace lamella {

/// The operations that the device runs for the selected layer, or around the blocks. They are timed only once
/// it is drawn.
StepCard timingCard(BlockState& state);

} // namespace lamella
