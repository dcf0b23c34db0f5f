#pragma once

#include <QObject>

#include <cstdint>

class QDBusConnection;
class QDBusVariant;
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

/// While it lives, System is what the desktop portal on `bus` prefers. GNOME says so nowhere else that Qt 6.4
/// reads. With no portal or no preference, the palette that Qt gets from the desktop decides.
class DesktopPreference : public QObject {
    Q_OBJECT

public:
    explicit DesktopPreference(QDBusConnection bus);
    ~DesktopPreference() override;

private slots:
    void take(const QDBusVariant& scheme);
    void takeSetting(const QString& group, const QString& key, const QDBusVariant& value);
};

} // namespace lamella
