#pragma once

#include <Qt>

#include <functional>

class QShortcut;
class QWidget;

namespace lamella {

class Selection;

/// A key with no modifier. It rests while `owner` is hidden, or the focus is on a control that needs such
/// keys.
QShortcut* addPlainKey(QWidget& owner, Qt::Key key, const std::function<void()>& action);

/// The keys that move the selection.
void addSelectionKeys(QWidget& window, Selection& selection, const std::function<void()>& togglePlay);

} // namespace lamella
