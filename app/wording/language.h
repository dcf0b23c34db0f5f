#pragma once

#include <QLocale>
#include <QStringList>
#include <QTranslator>

class QMenu;
class QSettings;

namespace lamella {

/// "en", and then the code of each embedded translation, such as "zh_CN".
QStringList languageCodes();
/// The first language of the locale's list that the window speaks, or else "en".
QString languageFor(const QLocale& locale);
/// The remembered choice, or else the system's language.
QString chosenLanguage(const QSettings& settings);

/// While it lives, Lamella's texts and Qt's own are in one language. A widget keeps the texts that it was
/// built with, so make this first.
class Translation {
public:
    explicit Translation(const QString& code);

private:
    QTranslator own_;
    QTranslator qt_;
};

/// Adds a submenu that remembers a choice for the next start, and says so in the chosen language.
void addLanguageMenu(QMenu& parent, QSettings& settings);

} // namespace lamella
