#include "support/suite.h"
#include "window_rig.h"

#include "guide/guide_stage.h"
#include "tools/job_strip.h"
#include "why/why_page.h"
#include "widgets/canvas.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAccessible>
#include <QApplication>
#include <QButtonGroup>
#include <QRegularExpression>

using namespace lamella;

class KeyboardTest : public QObject {
    Q_OBJECT

    static QString describe(const QWidget& widget) {
        return QString("%1 %2 in %3")
            .arg(widget.metaObject()->className(), widget.objectName(), widget.parentWidget()->objectName());
    }

    static bool hasName(QWidget& widget) {
        // A combo box reports its value in place of a name.
        return !(widget.inherits("QComboBox")
                     ? widget.accessibleName()
                     : QAccessible::queryAccessibleInterface(&widget)->text(QAccessible::Name))
                    .isEmpty();
    }

    static bool answersThePointer(QWidget& widget) {
        if (auto* canvas = dynamic_cast<Canvas*>(&widget)) {
            for (int y = 4; y < widget.height(); y += 12) {
                for (int x = 4; x < widget.width(); x += 24) {
                    if (const Hint hint = canvas->hintAt(QPointF(x, y)); hint.click || hint.drag) {
                        return true;
                    }
                }
            }
        }
        const QList<const char*> controls{"QAbstractButton",
                                          "QSlider",
                                          "QComboBox",
                                          "QLineEdit",
                                          "QAbstractSpinBox",
                                          "QTextEdit",
                                          "QListView",
                                          "QTreeView",
                                          "QCustomPlot",
                                          "lamella::AlternativesCard",
                                          "lamella::TranscriptView"};
        return std::ranges::any_of(controls, [&](const char* name) { return widget.inherits(name); }) &&
               widget.focusProxy() == nullptr;
    }

    /// The arrows lead from the chosen button of a group to the others.
    static bool isBesideAStop(QWidget& widget, const QList<QWidget*>& stops) {
        const auto* button = qobject_cast<QAbstractButton*>(&widget);
        return button != nullptr && std::ranges::any_of(stops, [button](QWidget* stop) {
                   const auto* other = qobject_cast<QAbstractButton*>(stop);
                   return other != nullptr &&
                          (button->group() != nullptr ? button->group() == other->group()
                                                      : button->autoExclusive() && other->autoExclusive() &&
                                                            button->parent() == other->parent());
               });
    }

    static void rest(test::WindowRig& rig) {
        rig.settle();
        QVERIFY(QTest::qWaitFor(
            [&] { return std::ranges::none_of(rig.window.findChildren<JobStrip*>(), &JobStrip::isRunning); },
            120'000));
        rig.window.grab();
    }

    /// Tabs once round the window.
    static QStringList faultsOf(test::WindowRig& rig) {
        rest(rig);
        QStringList faults;
        QList<QWidget*> stops;
        rig.window.setFocus();
        const auto* ring = rig.window.findChild<QWidget*>("focusRing");
        for (rig.press(Qt::Key_Tab); !stops.contains(rig.window.focusWidget()); rig.press(Qt::Key_Tab)) {
            stops << rig.window.focusWidget();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
            const QWidget& stop = *stops.back();
            if (!ring->isVisible() ||
                !ring->geometry().intersects({stop.mapTo(&rig.window, QPoint()), stop.size()})) {
                faults << "no ring on " + describe(stop);
            }
        }
        if (rig.window.focusWidget() != stops.front()) {
            faults << "trapped by " + describe(*stops.back());
        }
        for (QWidget* widget : rig.window.findChildren<QWidget*>()) {
            if (!widget->isVisible() || widget->window() != &rig.window) {
                continue;
            }
            const bool isControl = answersThePointer(*widget);
            if ((isControl || stops.contains(widget) || dynamic_cast<Canvas*>(widget) != nullptr ||
                 !widget->accessibleDescription().isEmpty()) &&
                !hasName(*widget)) {
                faults << "no name for " + describe(*widget);
            }
            if (isControl && widget->isEnabled() && !stops.contains(widget) &&
                !isBesideAStop(*widget, stops)) {
                faults << "Tab misses " + describe(*widget);
            }
        }
        return faults;
    }

    /// Shows each tab that has not been seen, and the tabs that it brings up in turn.
    static void walkTabs(test::WindowRig& rig, QSet<QWidget*>& seen, QStringList& faults) {
        faults << faultsOf(rig);
        QList<QAbstractButton*> fresh;
        for (QAbstractButton* tab : rig.window.findChildren<QAbstractButton*>()) {
            if (tab->isVisible() && tab->isCheckable() && tab->group() != nullptr && !seen.contains(tab) &&
                !rig.window.chat().isAncestorOf(tab)) {
                seen << tab;
                if (!tab->isChecked()) {
                    fresh << tab;
                }
            }
        }
        // The innermost first, while they still show.
        std::ranges::stable_partition(
            fresh, [](QAbstractButton* tab) { return !tab->parent()->inherits("lamella::TopBar"); });
        std::ranges::stable_partition(fresh, [](QAbstractButton* tab) {
            return !tab->parent()->inherits("lamella::TopBar") &&
                   !tab->parent()->inherits("lamella::ToolPage");
        });
        for (QAbstractButton* tab : std::as_const(fresh)) {
            tab->click();
            walkTabs(rig, seen, faults);
        }
    }

    static QString cursorText(test::WindowRig& rig) {
        rig.settle();
        return rig.window.focusWidget()->findChild<QWidget*>("keyCursor")->accessibleName();
    }

    static void focusOn(test::WindowRig& rig, const QString& name) {
        rest(rig);
        for (int presses = 0; presses < 80 && rig.window.focusWidget()->objectName() != name; ++presses) {
            rig.press(Qt::Key_Tab);
        }
        QCOMPARE(rig.window.focusWidget()->objectName(), name);
    }

    static void findPart(test::WindowRig& rig, const QString& pattern) {
        rig.press(Qt::Key_Home);
        for (int part = 0; part < 200 && !cursorText(rig).contains(QRegularExpression(pattern)); ++part) {
            rig.press(Qt::Key_Right, Qt::ControlModifier);
        }
        QVERIFY2(cursorText(rig).contains(QRegularExpression(pattern)), qPrintable(pattern));
    }

private slots:
    void everyControlOfEveryPageHasANameAndAPlaceInTheTabOrder() {
        test::WindowRig rig;
        QStringList faults = faultsOf(rig);
        rig.send(test::story);
        rig.bench.conversation.edits().apply(headEdit(1, 1));
        QSet<QWidget*> seen;
        walkTabs(rig, seen, faults);
        QVERIFY(seen.size() >= 23);
        rig.window.showPage("guide");
        rig.window.findChildren<QAbstractButton*>(QRegularExpression("^check-")).constFirst()->click();
        const auto* stage = rig.window.findChild<GuideStage*>();
        QTRY_VERIFY_WITH_TIMEOUT(
            !stage->isWorking() && stage->findChild<QWidget*>("blockDetail")->isVisible(), 120'000);
        faults << faultsOf(rig);
        rig.press(Qt::Key_H, Qt::ControlModifier);
        faults << faultsOf(rig);
        faults.removeDuplicates();
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }

    void enterOpensAPopupWhoseControlsHaveNames() {
        test::WindowRig rig;
        rig.send(test::story);
        rig.window.showPage("why");
        for (const char* button : {"whyTarget", "sampling"}) {
            focusOn(rig, button);
            rig.press(Qt::Key_Return);
            QWidget* popup = QApplication::activePopupWidget();
            QVERIFY2(popup != nullptr && popup->focusWidget() != nullptr, button);
            for (QWidget* widget : popup->findChildren<QWidget*>()) {
                QVERIFY2(!answersThePointer(*widget) || hasName(*widget), qPrintable(describe(*widget)));
            }
            QTest::keyClick(popup->focusWidget(), Qt::Key_Escape);
            QVERIFY(QApplication::activePopupWidget() == nullptr);
            rig.window.activateWindow();
        }
    }

    void theKeysPickACellZoomAndMoveASlider() {
        test::WindowRig rig;
        rig.send(test::story);
        Selection& selection = rig.bench.selection;
        const auto token = selection.token();
        focusOn(rig, "blockRail");
        findPart(rig, "^Layer 0");
        rig.press(Qt::Key_Right);
        QVERIFY(cursorText(rig).startsWith("Layer 1"));
        rig.press(Qt::Key_Return);
        QCOMPARE(selection.layer(), 1U);
        QCOMPARE(selection.token(), token);

        selection.setStep(Step::Input);
        focusOn(rig, "blockDetail");
        findPart(rig, "\\[0\\] = ");
        rig.press(Qt::Key_Right);
        QVERIFY2(cursorText(rig).contains("[1] = "), qPrintable(cursorText(rig)));
        const QWidget* cursor = rig.window.focusWidget()->findChild<QWidget*>("keyCursor");
        const int width = cursor->width();
        for (int press = 0; press < 4; ++press) {
            rig.press(Qt::Key_Plus);
        }
        rest(rig);
        QTRY_VERIFY(cursor->width() > width);

        selection.setStep(Step::Draw);
        focusOn(rig, "blockDetail");
        findPart(rig, "Top-k");
        rig.press(Qt::Key_Right, Qt::ShiftModifier);
        rig.press(Qt::Key_Left);
        rest(rig);
        QTRY_COMPARE(cursorText(rig), "9 Top-k");
    }

    void theKeysBranchAndPickFromTheMemoryCharts() {
        test::WindowRig rig;
        rig.send(test::story);
        const Tokens before = rig.transcript().tokens;
        focusOn(rig, "alternatives");
        findPart(rig, "Branch to");
        rig.press(Qt::Key_Return);
        rig.settle();
        QVERIFY(rig.transcript().tokens != before);

        rig.press(Qt::Key_3, Qt::ControlModifier);
        const auto* formula = rig.window.findChild<QWidget*>("formula");
        for (const char* name : {"chart", "fitMap"}) {
            focusOn(rig, name);
            const QString former = formula->accessibleDescription();
            rig.press(Qt::Key_Home);
            rig.press(Qt::Key_Right);
            rig.press(Qt::Key_Return);
            QTRY_VERIFY(formula->accessibleDescription() != former);
        }

        rig.click("layersTab");
        focusOn(rig, "seriesChart");
        rig.press(Qt::Key_Home);
        const QWidget* chart = rig.window.focusWidget();
        const QString first = chart->accessibleDescription();
        rig.press(Qt::Key_Right);
        QVERIFY(chart->accessibleDescription() != first);
        rig.press(Qt::Key_Left);
        QCOMPARE(chart->accessibleDescription(), first);
    }

    void theArrowsMoveBetweenTabsAndShowTheirPages() {
        test::WindowRig rig;
        focusOn(rig, "block");
        rig.press(Qt::Key_Right);
        QVERIFY(rig.window.why().isVisible());
        rig.press(Qt::Key_4, Qt::ControlModifier);
        rig.press(Qt::Key_Tab);
        QCOMPARE(rig.window.focusWidget()->objectName(), "lab");
        rig.press(Qt::Key_F6);
        QVERIFY(rig.window.chat().isAncestorOf(rig.window.focusWidget()));
        rig.click("memory");
        QTRY_VERIFY(rig.window.findChild<QWidget*>("focusRing")->isHidden());
    }
};

LAMELLA_SUITE(KeyboardTest);
#include "keyboard_test.moc"
