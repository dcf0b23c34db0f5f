#pragma once

#include <functional>

class QAction;
class QMenu;
class QMenuBar;
class QString;

// The top bar's menus. Each is filled as it opens, so it shows what is in effect.
namespace lamella {

struct Commands;
struct Workbench;

/// A tick that calls `choose` unless it is already set. `caption` is plain text, with no mnemonic.
QAction* addChoice(QMenu& menu, const QString& caption, bool isChosen, const std::function<void()>& choose);

void addMenus(QMenuBar& bar, const Commands& commands, Workbench& bench);
// The buttons' menus, which are parts of the bar's.
void fillModelMenu(QMenu& menu, const Commands& commands, Workbench& bench);
void fillSettingsMenu(QMenu& menu, Workbench& bench);

} // namespace lamella
