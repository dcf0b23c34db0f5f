#include "shell/theme_choice.h"

#include "shell/theme.h"

#include <QApplication>
#include <QPalette>
#include <QSettings>

namespace lamella {
namespace {

/// Absent for System.
constexpr const char* darkThemeKey = "window/dark";

ThemeChoice chosenTheme = ThemeChoice::Dark;

/// By the palette that Qt would use, since Qt 6.4 has no QStyleHints::colorScheme.
bool systemIsDark() {
    QPalette unset;
    unset.setResolveMask(0);
    QApplication::setPalette(unset);
    const QPalette system = QApplication::palette();
    return system.color(QPalette::Window).lightness() < system.color(QPalette::WindowText).lightness();
}

} // namespace

ThemeChoice storedThemeChoice(const QSettings& settings) {
    return !settings.contains(darkThemeKey)        ? ThemeChoice::System
           : settings.value(darkThemeKey).toBool() ? ThemeChoice::Dark
                                                   : ThemeChoice::Light;
}

void storeThemeChoice(QSettings& settings, ThemeChoice choice) {
    choice == ThemeChoice::System ? settings.remove(darkThemeKey)
                                  : settings.setValue(darkThemeKey, choice == ThemeChoice::Dark);
}

void chooseTheme(ThemeChoice choice) {
    chosenTheme = choice;
    applyTheme(choice == ThemeChoice::System ? systemIsDark() : choice == ThemeChoice::Dark);
}

ThemeChoice themeChoice() {
    return chosenTheme;
}

void followSystemTheme() {
    if (chosenTheme == ThemeChoice::System) {
        chooseTheme(chosenTheme);
    }
}

} // namespace lamella
