#include "block_rig.h"
#include "support/suite.h"

#include <optional>

using namespace lamella;

class BlockStoryFullTest : public QObject {
    Q_OBJECT

private slots:
    /// The figures are those of transformers in float32.
    void layer23Head8PushesLibraryMost() {
        std::optional<test::BlockChat> chat;
        const QString problem = test::errorFrom([&] {
            chat.emplace("HuggingFaceTB/SmolLM2-135M-Instruct",
                         "The red key opens the garden. The blue key opens the cellar. The green key opens "
                         "the library. "
                         "What does the blue key open?",
                         6);
        });
        LAMELLA_NEEDS(problem.isEmpty(), qPrintable(problem));
        test::BlockRig rig(*chat);
        rig.open(chat->inspect(63));
        rig.page.selectMostTellingHead();
        rig.settle();
        QCOMPARE(rig.selection.layer(), 23U);
        QCOMPARE(rig.selection.head(), 8U);
        QCOMPARE(rig.shown("blockHeadline").join(""),
                 "Reading token 63 “ the”  →  predicting “ library” (40%)");
        const QString worked = rig.shown().at(4);
        QVERIFY2(worked.contains("A = 0.80") && worked.contains("adds +1.88"), qPrintable(worked));

        // The last layer's lens is the model's own guess.
        rig.selection.setLayer(29);
        rig.selection.setStep(Step::FeedForwardSum);
        rig.settle();
        const QStringList lens = rig.shown();
        QCOMPARE(lens.mid(lens.indexOf("and after, at h″") + 1, 6),
                 QStringList({"1", "library", "40%", "2", "cell", "21%"}));
    }
};

LAMELLA_SUITE(BlockStoryFullTest);
#include "block_story_full_test.moc"
