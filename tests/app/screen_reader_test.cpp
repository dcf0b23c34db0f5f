#include "support/suite.h"
#include "widgets/label.h"
#include "window_rig.h"

#include <QAccessible>
#include <QComboBox>
#include <QPushButton>
#include <QRegularExpression>

using namespace lamella;

class ScreenReaderTest : public QObject {
    Q_OBJECT

    /// Qt sends no events without a screen reader, so this reads what they would point to.
    static QString announced(const QWidget& source) {
        auto* voice = source.findChild<QWidget*>("announcer", Qt::FindDirectChildrenOnly);
        const QAccessibleInterface* object = QAccessible::queryAccessibleInterface(voice);
        return object != nullptr && object->role() == QAccessible::Notification
                   ? object->text(QAccessible::Name)
                   : QString();
    }

    /// The last two, sorted.
    static QStringList partsSpoken(const QWidget& host) {
        QStringList texts;
        for (const auto* voice :
             host.findChildren<QWidget*>(QRegularExpression("Voice$"), Qt::FindDirectChildrenOnly)) {
            texts << voice->accessibleName();
        }
        texts.sort();
        return texts;
    }

    static void pressRight(test::WindowRig& rig) {
        rig.press(Qt::Key_Right);
        rig.settle();
    }

    static QString descriptionOf(QWidget* widget) {
        return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Description);
    }

private slots:
    void aReplyAndANoticeAreAnnounced() {
        test::WindowRig rig;
        rig.send(test::story);
        QCOMPARE(announced(rig.window.chat()), "The blue key opens the cellar.");
        rig.window.chat().notices().present({.title = "Title", .text = "<b>text"});
        QCOMPARE(announced(rig.window.chat().notices()), "Title\n<b>text");
    }

    void eachTokenAndEachCellIsSpoken() {
        test::WindowRig rig;
        rig.send(test::story);
        rig.bench.selection.setToken(rig.bench.conversation.length() - 5);
        rig.window.setFocus();
        pressRight(rig);
        pressRight(rig);
        const QStringList tokens = partsSpoken(rig.window.chat());
        QVERIFY2(tokens.value(0).startsWith("Reading cellar it predicted\n."), qPrintable(tokens.value(0)));
        QVERIFY2(tokens.value(1).startsWith("Reading the it predicted\ncellar >99%"),
                 qPrintable(tokens.value(1)));

        auto* rail = rig.window.findChild<QWidget*>("blockRail");
        rail->setFocus();
        QTRY_COMPARE(partsSpoken(*rail), QStringList{"Layers\nThe embedding (Home)"});
        pressRight(rig);
        pressRight(rig);
        QVERIFY(partsSpoken(*rail).value(0).startsWith("Layer 0"));
        QVERIFY(partsSpoken(*rail).value(1).startsWith("Layer 1"));
    }

    void descriptionsAreTheTooltipsAsText() {
        test::WindowRig rig;
        rig.send(test::story);
        for (const char* page : {"block", "why", "memory", "lab", "library", "guide"}) {
            rig.window.showPage(page);
            for (QWidget* widget : rig.window.findChildren<QWidget*>()) {
                if (widget->isVisible()) {
                    const QString description = descriptionOf(widget);
                    QVERIFY2(!description.contains("</p>"), qPrintable(description));
                    QVERIFY2(!widget->inherits("QComboBox") ||
                                 description.startsWith(widget->accessibleName()),
                             qPrintable(widget->objectName()));
                }
            }
        }
        auto* button = rig.window.findChild<QPushButton*>("model");
        button->setToolTip(plainTooltip("<b> & two\nlines"));
        QCOMPARE(descriptionOf(button), "<b> & two\nlines");
        button->setAccessibleDescription("Its own");
        button->setToolTip("Another");
        QCOMPARE(descriptionOf(button), "Its own");
    }
};

LAMELLA_SUITE(ScreenReaderTest);
#include "screen_reader_test.moc"
