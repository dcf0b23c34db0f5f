#include "wording/language.h"

#include "base/wording.h"

#include <QActionGroup>
#include <QApplication>
#include <QDir>
#include <QLibraryInfo>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>

namespace lamella {
namespace {

constexpr const char* languageKey = "window/language";
constexpr const char* translationsFolder = ":/translations";

void announceLanguage(const QString& code) {
    // Whoever chooses a language may not read the present one.
    const char* english = QT_TRANSLATE_NOOP("Language", "The language changes when you next start Lamella.");
    QTranslator next;
    const QString text = next.load(code, translationsFolder) ? next.translate("Language", english) : english;
    auto* box =
        new QMessageBox(QMessageBox::NoIcon, "Lamella", text, QMessageBox::Ok, QApplication::activeWindow());
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace

QStringList languageCodes() {
    QStringList codes{"en"};
    for (const QFileInfo& file : QDir(translationsFolder).entryInfoList()) {
        codes << file.baseName();
    }
    return codes;
}

QString languageFor(const QLocale& locale) {
    for (const QString& name : locale.uiLanguages()) {
        const QLocale wanted(name);
        for (const QString& code : languageCodes()) {
            if (const QLocale spoken(code);
                spoken.language() == wanted.language() && spoken.script() == wanted.script()) {
                return code;
            }
        }
    }
    return "en";
}

QString chosenLanguage(const QSettings& settings) {
    const QString code = settings.value(languageKey).toString();
    return languageCodes().contains(code) ? code : languageFor(QLocale::system());
}

Translation::Translation(const QString& code) {
    if (code.isEmpty() || !own_.load(code, translationsFolder)) {
        return;
    }
    if (qt_.load("qtbase_" + code, QLibraryInfo::path(QLibraryInfo::TranslationsPath))) {
        QCoreApplication::installTranslator(&qt_);
    }
    QCoreApplication::installTranslator(&own_);
    Core::install([](const std::string& english) {
        return QCoreApplication::translate("Core", english.c_str()).toStdString();
    });
}

void addLanguageMenu(QMenu& parent, QSettings& settings) {
    QMenu* menu = parent.addMenu(QCoreApplication::translate("Language", "&Language"));
    menu->setObjectName("languageMenu");
    auto* choices = new QActionGroup(menu);
    const auto add = [&](const QString& caption, const QString& code) {
        QAction* action = menu->addAction(caption, menu, [&settings, code] {
            settings.setValue(languageKey, code);
            announceLanguage(chosenLanguage(settings));
        });
        action->setActionGroup(choices);
        action->setCheckable(true);
        action->setChecked(settings.value(languageKey).toString() == code);
    };
    add(QCoreApplication::translate("Language", "As the system"), {});
    for (const QString& code : languageCodes()) {
        // Qt's own name for it is American English.
        add(code == "en" ? "English" : QLocale(code).nativeLanguageName(), code);
    }
}

} // namespace lamella
