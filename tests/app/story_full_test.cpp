#include "edits_rig.h"
#include "support/suite.h"

#include <QApplication>
#include <QRegularExpression>

#include <utility>

using namespace lamella;
using test::shownText;
using test::story;

struct ClickCounter : QObject {
    bool eventFilter(QObject* watched, QEvent* event) override {
        // A press goes to the window, and then to each widget that passes it on. It is counted at its first.
        if (event->type() == QEvent::MouseButtonPress && watched->isWidgetType()) {
            count += std::exchange(isDown, true) ? 0 : 1;
        } else if (event->type() == QEvent::MouseButtonRelease) {
            isDown = false;
        }
        return false;
    }

    int count = 0;
    bool isDown = false;
};

class StoryFullTest : public QObject {
    Q_OBJECT

private slots:
    /// The figures are those of transformers in float32.
    void fiveClicksLeadFromTheWrongAnswerToItsHeadAndToTheRightOne() {
        test::EditsRig rig("HuggingFaceTB/SmolLM2-135M-Instruct");
        LAMELLA_NEEDS(rig.bench.opener.current(), qPrintable(rig.notice()));
        rig.window.showPage("block");
        ClickCounter clicks;
        qApp->installEventFilter(&clicks);
        rig.click(story);
        rig.settle();
        QCOMPARE(rig.transcript().messages.back().content, "The blue key opens the library.");
        QCOMPARE(rig.bench.selection.token(), 63U);
        QTRY_COMPARE_WITH_TIMEOUT(rig.bench.selection.layer(), 23U, 60'000);
        QCOMPARE(rig.bench.selection.head(), 8U);

        const QString shown = shownText(rig.window);
        for (const char* figure : {"library 40%", "cell 21%", "attention of layer 23, head 8", "0.80"}) {
            QVERIFY2(shown.contains(figure), qPrintable(figure + (" is not in:\n" + shown)));
        }

        rig.clickToken(64);
        rig.click("why");
        rig.finish();
        QVERIFY(rig.shown().contains("23.8") && rig.shown().contains("+1.88"));
        rig.clickAt(rig.placeOf("Switch off"));
        rig.rest();
        QVERIFY(rig.edits().list() == ModelEdits{headEdit(23, 8)});
        const QString shift = rig.textOf("editedPrediction");
        QVERIFY2(shift.contains(QRegularExpression(
                     "“ cell” now wins, with 38%. “ library” falls from 40% to (6\\.[5-9]|7\\.[0-4])%")),
                 qPrintable(shift));

        rig.click("keepEditedReply");
        rig.rest();
        QCOMPARE(rig.transcript().messages.back().content, "The blue key opens the cellar.");
        QCOMPARE(clicks.count, 5);
    }
};

LAMELLA_SUITE(StoryFullTest);
#include "story_full_test.moc"
