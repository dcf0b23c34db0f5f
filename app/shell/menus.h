#pragma once

#include <cstdint>

class QMenu;
class QSettings;

// The top bar's menus. Each is filled as it opens, so it shows what is in effect.
namespace lamella {

class ModelOpener;

void fillModelMenu(QMenu& menu, ModelOpener& opener);
void fillDeviceMenu(QMenu& menu, ModelOpener& opener);
/// A context too small for `chatTokens` cannot be chosen.
void fillSettingsMenu(QMenu& menu, ModelOpener& opener, QSettings& settings, std::uint32_t chatTokens);
void fillHelpMenu(QMenu& menu);

} // namespace lamella
