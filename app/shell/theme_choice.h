#pragma once

#include <cstdint>

class QSettings;

namespace lamella {

enum class ThemeChoice : std::uint8_t { System, Light, Dark };

ThemeChoice storedThemeChoice(const QSettings& settings);
void storeThemeChoice(QSettings& settings, ThemeChoice choice);

/// Applies it, for as long as the program runs.
void chooseTheme(ThemeChoice choice);
ThemeChoice themeChoice();
/// For QEvent::ThemeChange. It does nothing unless the choice is System.
void followSystemTheme();

} // namespace lamella
