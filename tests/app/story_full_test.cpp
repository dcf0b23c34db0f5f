#include "support/suite.h"
#include "window_rig.h"

using namespace lamella;
using test::shownText;
using test::story;
using test::WindowRig;

class StoryFullTest : public QObject {
    Q_OBJECT

private slots:
    /// The figures are those of transformers in float32.
    void theWrongAnswerLeadsToTheHeadThatCausedIt() {
        WindowRig rig("HuggingFaceTB/SmolLM2-135M-Instruct");
        LAMELLA_NEEDS(rig.bench.opener.current(), qPrintable(rig.notice()));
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
    }
};

LAMELLA_SUITE(StoryFullTest);
#include "story_full_test.moc"
