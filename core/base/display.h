#pragma once

namespace lamella {

/// Whether this session has a screen that a window can open on.
bool hasDisplay();

} // namespace lamella
