#include "shell/theme_choice.h"

#include "shell/theme.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QPalette>
#include <QSettings>

namespace lamella {
namespace {

/// Absent for System.
constexpr const char* darkThemeKey = "window/dark";

constexpr const char* portalPath = "/org/freedesktop/portal/desktop";
constexpr const char* portalSettings = "org.freedesktop.portal.Settings";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* schemeKey = "color-scheme";

ThemeChoice chosenTheme = ThemeChoice::Dark;
ThemeChoice preferredTheme = ThemeChoice::System;

/// The one that Qt would use. From Qt 6.5 it follows QStyleHints::colorScheme, which 6.4 lacks.
bool paletteIsDark() {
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
    const ThemeChoice wanted = choice == ThemeChoice::System ? preferredTheme : choice;
    applyTheme(wanted == ThemeChoice::System ? paletteIsDark() : wanted == ThemeChoice::Dark);
}

ThemeChoice themeChoice() {
    return chosenTheme;
}

void followSystemTheme() {
    if (chosenTheme == ThemeChoice::System) {
        chooseTheme(chosenTheme);
    }
}

DesktopPreference::DesktopPreference(QDBusConnection bus) {
    // Qt 6.4 finds no slot that takes one until this is done.
    qRegisterMetaType<QDBusVariant>();
    bus.connect({}, portalPath, portalSettings, "SettingChanged", this,
                SLOT(takeSetting(QString, QString, QDBusVariant)));
    QDBusMessage read =
        QDBusMessage::createMethodCall("org.freedesktop.portal.Desktop", portalPath, portalSettings, "Read");
    read << QString(appearanceGroup) << QString(schemeKey);
    bus.callWithCallback(read, this, SLOT(take(QDBusVariant)));
}

DesktopPreference::~DesktopPreference() {
    preferredTheme = ThemeChoice::System;
}

void DesktopPreference::take(const QDBusVariant& scheme) {
    // Read wraps its answer twice.
    if (scheme.variant().canConvert<QDBusVariant>()) {
        return take(scheme.variant().value<QDBusVariant>());
    }
    const uint code = scheme.variant().toUInt();
    preferredTheme = code == 1 ? ThemeChoice::Dark : code == 2 ? ThemeChoice::Light : ThemeChoice::System;
    followSystemTheme();
}

void DesktopPreference::takeSetting(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group == appearanceGroup && key == schemeKey) {
        take(value);
    }
}

} // namespace lamella
