#pragma once

#include <QString>

#include <functional>

class QShortcut;
class QWidget;

namespace lamella {

class Selection;

/// A key with no modifier. It rests while `owner` is hidden, or the focus is on a control that needs such
/// keys. The list of keys shows `purpose`, once for all the keys that share it.
QShortcut* addPlainKey(QWidget& owner, Qt::Key key, const QString& purpose,
                       const std::function<void()>& action);

/// The keys that move the selection.
void addSelectionKeys(QWidget& window, Selection& selection, const std::function<void()>& togglePlay);

} // namespace lamella
