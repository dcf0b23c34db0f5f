#pragma once

#include <cstdint>
#include <functional>

class QAction;
class QMenu;
class QSettings;
class QString;

// The top bar's menus. Each is filled as it opens, so it shows what is in effect.
namespace lamella {

class ModelOpener;

/// A tick that calls `choose` unless it is already set.
QAction* addChoice(QMenu& menu, const QString& caption, bool isChosen, const std::function<void()>& choose);

void fillModelMenu(QMenu& menu, ModelOpener& opener, const std::function<void()>& showLibrary,
                   const std::function<void()>& showCard);
/// A context too small for `chatTokens` cannot be chosen.
void fillSettingsMenu(QMenu& menu, ModelOpener& opener, QSettings& settings, std::uint32_t chatTokens);
void fillHelpMenu(QMenu& menu, const std::function<void()>& startTour);

} // namespace lamella
