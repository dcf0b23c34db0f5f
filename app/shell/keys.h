#pragma once

#include <functional>

class QWidget;

namespace lamella {

class Selection;

/// The keys that move the selection. They rest while the focus is on a control that needs them itself.
void addSelectionKeys(QWidget& window, Selection& selection, const std::function<void()>& togglePlay);

} // namespace lamella
