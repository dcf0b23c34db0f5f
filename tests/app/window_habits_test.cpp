#include "support/suite.h"
#include "window_rig.h"

#include "shell/theme.h"
#include "shell/theme_choice.h"
#include "tools/tool_page.h"
#include "why/why_page.h"

#include <QApplication>
#include <QClipboard>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusServer>
#include <QDBusVariant>
#include <QDialog>
#include <QLibraryInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>

using namespace lamella;

/// Stands in for a desktop that prefers dark.
class MockPortal : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

public slots:
    // NOLINTNEXTLINE(readability-identifier-naming): the portal's own name.
    QDBusVariant Read(const QString& group, const QString& key) {
        const bool isScheme = group == "org.freedesktop.appearance" && key == "color-scheme";
        return QDBusVariant(QVariant::fromValue(QDBusVariant(isScheme ? 1U : 0U)));
    }
};

class WindowHabitsTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { chooseTheme(ThemeChoice::Dark); }

    void noTwoCommandsShareAKeyAndTheListShowsThemAll() {
        test::WindowRig rig(test::WindowRig::noModel);
        for (const QAction* title : rig.window.findChild<QMenuBar*>()->actions()) {
            emit title->menu()->aboutToShow();
            QSet<QKeySequence> letters;
            for (const QAction* item : title->menu()->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(item->text());
                QVERIFY2(letter.isEmpty() || !letters.contains(letter), qPrintable(item->text()));
                letters << letter;
            }
            emit title->menu()->aboutToHide();
        }
        rig.press(Qt::Key_F1);
        const QString listed = test::shownText(*rig.window.findChild<QDialog*>());
        QSet<QKeySequence> taken;
        for (const QAction* command : rig.window.actions()) {
            QVERIFY(listed.contains(command->shortcut().toString(QKeySequence::NativeText)));
            for (const QKeySequence& keys : command->shortcuts()) {
                QVERIFY2(!taken.contains(keys), qPrintable(keys.toString()));
                taken << keys;
            }
        }
        QVERIFY(listed.contains("[  ]\nThe head before or after"));
    }

    void theEditMenuActsOnTheTextOrElseOnTheModel() {
        test::WindowRig rig;
        ActiveEdits& edits = rig.bench.conversation.edits();
        edits.apply(headEdit(1, 1));
        rig.type("owl");
        rig.choose("Alt+E", {"Select all"});
        rig.choose("Alt+E", {"Cut"});
        QCOMPARE(QApplication::clipboard()->text(), "owl");
        QCOMPARE(rig.draft(), "");
        rig.choose("Alt+E", {"Undo"});
        QCOMPARE(rig.draft(), "owl");
        QCOMPARE(edits.list().size(), 1U);
        rig.press(Qt::Key_Escape);
        rig.choose("Alt+E", {"Undo"});
        QVERIFY(edits.list().empty());
        // It was greyed out in that menu.
        rig.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(edits.list().size(), 1U);
    }

    void findAndExportFollowThePage() {
        test::WindowRig rig;
        rig.press(Qt::Key_F, Qt::ControlModifier);
        QCOMPARE(rig.window.focusWidget()->objectName(), "searchChats");
        rig.choose("Alt+V", {"Library"});
        rig.press(Qt::Key_F, Qt::ControlModifier);
        QCOMPARE(rig.window.focusWidget()->objectName(), "librarySearch");
        rig.press(Qt::Key_3, Qt::ControlModifier);
        rig.press(Qt::Key_S, Qt::ControlModifier);
        const QWidget* menu = QApplication::activePopupWidget();
        QVERIFY(menu != nullptr && menu->actions().constFirst()->text().startsWith("Save the scenarios"));
    }

    void theLayoutComesBackWithinTheScreen() {
        test::WindowRig rig(test::WindowRig::noModel);
        const int usual = rig.window.chat().width();
        rig.press(Qt::Key_BracketRight, Qt::ControlModifier);
        QCOMPARE(rig.window.chat().width(), usual + 40);
        rig.window.why().tools().showTool("patch");
        rig.window.showPage("why");
        rig.press(Qt::Key_B, Qt::ControlModifier);
        rig.window.move(9000, 9000);
        rig.window.close();

        Workbench bench(rig.settings);
        MainWindow window(bench);
        QVERIFY(window.screen()->availableGeometry().contains(window.pos()));
        window.showWithinScreen();
        // Qt 6.8 itself leaves room for a title bar.
        const bool isShrunkByQt = QLibraryInfo::version() >= QVersionNumber(6, 8) &&
                                  window.frameGeometry().height() < window.screen()->availableSize().height();
        QVERIFY(window.isMaximized() || isShrunkByQt);
        window.useSize({1440, 900});
        bench.opener.open("sample");
        QVERIFY(window.chat().isVisible());
        QTRY_VERIFY(!bench.opener.isOpening());
        QVERIFY(window.chat().isHidden() && window.why().isVisible());
        QCOMPARE(window.why().tools().currentTool()->metaObject(),
                 rig.window.why().tools().currentTool()->metaObject());
        bench.opener.open(rig.folder.filePath("absent"));
        QTRY_VERIFY(!bench.opener.isOpening());
        QVERIFY(window.chat().isVisible());
        QTRY_COMPARE(window.chat().width(), usual + 40);
        QCOMPARE(window.size(), QSize(1440, 900));
    }

    void theThemeFollowsTheSystemUntilOneIsStored() {
        test::WindowRig rig(test::WindowRig::noModel);
        QCOMPARE(storedThemeChoice(rig.settings), ThemeChoice::System);
        // As release 0.2 stored it.
        rig.settings.setValue("window/dark", "true");
        QCOMPARE(storedThemeChoice(rig.settings), ThemeChoice::Dark);
        rig.settings.setValue("window/dark", "false");
        QCOMPARE(storedThemeChoice(rig.settings), ThemeChoice::Light);

        // The offscreen platform's palette is light.
        rig.choose("Alt+V", {"System theme"});
        QVERIFY(!theme().dark && !rig.settings.contains("window/dark"));
        QEvent change(QEvent::ThemeChange);
        applyTheme(true);
        QCoreApplication::sendEvent(&rig.window, &change);
        QTRY_VERIFY(!theme().dark);

        rig.choose("settings", {"Dark theme"});
        QCoreApplication::sendEvent(&rig.window, &change);
        QCoreApplication::processEvents();
        QVERIFY(theme().dark && rig.settings.value("window/dark").toBool());
    }

    void theSystemThemeIsWhatTheDesktopPortalPrefers() {
        const QTemporaryDir folder;
        const QString path = "/org/freedesktop/portal/desktop";
        MockPortal portal;
        std::optional<QDBusConnection> desktop;
        const QDBusServer server("unix:dir=" + folder.path());
        connect(&server, &QDBusServer::newConnection, &portal, [&](const QDBusConnection& connection) {
            desktop = connection;
            desktop->registerObject(path, &portal, QDBusConnection::ExportAllSlots);
        });
        const QDBusConnection bus = QDBusConnection::connectToPeer(server.address(), "portal");
        QTRY_VERIFY(desktop.has_value());
        const auto change = [&](const QString& key, uint code) {
            desktop->send(
                QDBusMessage::createSignal(path, "org.freedesktop.portal.Settings", "SettingChanged")
                << QString("org.freedesktop.appearance") << key << QVariant::fromValue(QDBusVariant(code)));
        };

        const DesktopPreference preference(bus);
        chooseTheme(ThemeChoice::System);
        QVERIFY(!theme().dark);
        QTRY_VERIFY(theme().dark);
        chooseTheme(ThemeChoice::Light);
        QVERIFY(!theme().dark);
        chooseTheme(ThemeChoice::System);
        QVERIFY(theme().dark);
        change("color-scheme", 0);
        change("contrast", 1);
        QTRY_VERIFY(!theme().dark);
        change("color-scheme", 1);
        QTRY_VERIFY(theme().dark);
        QDBusConnection::disconnectFromPeer("portal");
    }

    void theViewMenuStoresALanguageAndSaysSoInIt() {
        test::WindowRig rig(test::WindowRig::noModel);
        rig.choose("Alt+V", {"Language", "简体中文"});
        QCOMPARE(rig.settings.value("window/language"), "zh_CN");
        QVERIFY(std::ranges::any_of(
            QApplication::topLevelWidgets() + rig.window.findChildren<QWidget*>(), [](QWidget* widget) {
                const auto* box = qobject_cast<QMessageBox*>(widget);
                return box != nullptr && box->text().contains("语言") && widget->close();
            }));
    }
};

LAMELLA_SUITE(WindowHabitsTest);
#include "window_habits_test.moc"
