#include "chat_rig.h"
#include "edits_rig.h"
#include "lab_rig.h"
#include "support/suite.h"

#include "lab/best_of_tool.h"
#include "lab/compare_tool.h"
#include "lab/lab_page.h"
#include "lab/needle_tool.h"
#include "shell/theme.h"
#include "tools/job_strip.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QRegularExpression>
#include <QThreadPool>

#include <algorithm>

using namespace lamella;

/// The manual's pictures, for `./run screenshots`. Each first checks what its caption in the manual says.
class Screenshots : public QObject {
    Q_OBJECT

    static constexpr const char* instruct = "HuggingFaceTB/SmolLM2-135M-Instruct";
    static constexpr const char* base = "HuggingFaceTB/SmolLM2-135M";
    static constexpr const char* noModel = test::WindowRig::noModel;

    static void open(test::WindowRig& rig, const QString& model) {
        rig.window.resize(1440, 900);
        rig.bench.opener.open(model, "cpu");
        rig.settle();
        QVERIFY2(rig.bench.opener.current(), qPrintable(rig.notice()));
    }

    /// A reply's speed differs from run to run, so the chat is opened again without it.
    static void forgetSpeeds(test::WindowRig& rig) {
        rig.bench.chats.flush();
        const QString name = rig.bench.conversation.fileName();
        rig.bench.conversation.startNew();
        auto [file, record] = rig.bench.chats.load(name);
        for (StoredMessage& stored : record.messages) {
            if (stored.writing) {
                stored.writing->tokensPerSecond = 0;
            }
        }
        rig.bench.chats.save(file, record);
        rig.bench.conversation.open(name);
        rig.settle();
    }

    static void tellTheStory(test::WindowRig& rig) {
        open(rig, instruct);
        rig.send(test::story);
        QCOMPARE(rig.transcript().messages.back().content, "The blue key opens the library.");
        forgetSpeeds(rig);
        QTRY_COMPARE_WITH_TIMEOUT(rig.bench.selection.token(), 63U, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(rig.bench.selection.layer(), 23U, 60'000);
    }

    /// Until nothing is at work, and nothing has moved for a second.
    static void waitForStillness(test::WindowRig& rig) {
        rig.window.setFocus();
        QTest::mouseMove(rig.window.windowHandle(), QPoint(1, 1));
        for (QImage before;
             before != rig.window.grab().toImage() || rig.bench.headRoles.isBusy() ||
             std::ranges::any_of(rig.window.findChildren<JobStrip*>(), &JobStrip::isRunning);) {
            before = rig.window.grab().toImage();
            QTest::qWait(1000);
            rig.settle();
            QThreadPool::globalInstance()->waitForDone();
        }
    }

    /// A tool starts by itself only if it expects to be quick.
    static void finishJob(test::WindowRig& rig, const QString& topic) {
        waitForStillness(rig);
        if (rig.window.findChild<QAbstractButton*>(topic + "Run")->isEnabled()) {
            rig.click(topic + "Run");
            waitForStillness(rig);
        }
    }

    static void take(test::WindowRig& rig, const QString& name, const QString& evidence) {
        waitForStillness(rig);
        // An estimate follows the time that the last run took.
        const QRegularExpression estimate("( · )?(under a second|about [0-9.]+ (s|min))$");
        for (const JobStrip* strip : rig.window.findChildren<JobStrip*>()) {
            for (QLabel* status : strip->findChildren<QLabel*>()) {
                status->setText(status->text().remove(estimate));
            }
        }
        const QString shown = test::shownText(rig.window);
        QVERIFY(rig.window.grab().save(
            QDir(qEnvironmentVariable("LAMELLA_SCREENSHOTS")).filePath(name + ".png")));
        QVERIFY2(shown.contains(evidence) && !shown.contains(QDir::homePath()), qPrintable(shown));
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("LAMELLA_SCREENSHOTS")) {
            QSKIP("LAMELLA_SCREENSHOTS names no folder.");
        }
    }

    void cleanup() { applyTheme(true); }

    void blockAndWhy() {
        test::EditsRig rig(noModel);
        rig.window.showPage("block");
        tellTheStory(rig);
        take(rig, "block", "adds +1.88");
        rig.click("why");
        take(rig, "why", "Layer 23, head 8");
        rig.click("flowTab");
        finishJob(rig, "flow");
        take(rig, "why-flow", "23.8");
        rig.show("attribution");
        rig.clickAt(rig.placeOf("Switch off"));
        finishJob(rig, "ablations");
        finishJob(rig, "replyPair");
        take(rig, "edits", "“ cell” now wins");
    }

    void patching() {
        applyTheme(false);
        test::EditsRig rig(noModel);
        tellTheStory(rig);
        rig.click("patchTab");
        finishJob(rig, "patching");
        take(rig, "patching", "recovers");
    }

    void chat() {
        applyTheme(false);
        test::ChatRig rig(noModel);
        tellTheStory(rig);
        rig.chat().branch(64, rig.transcript().model->tokenizer.encode(" cell").back());
        rig.settle();
        forgetSpeeds(rig);
        rig.click("Tokens");
        rig.choose("tint", {"Probability"});
        rig.clickToken(64);
        rig.click("why");
        rig.click("lensTab");
        take(rig, "chat", "Tint: probability");
    }

    void memoryAndLibrary() {
        test::WindowRig rig(noModel);
        tellTheStory(rig);
        rig.click("memory");
        rig.window.findChild<QComboBox*>("source")->setCurrentText("Llama 3.1 8B");
        auto* budget = rig.window.findChild<QComboBox*>("budget");
        emit budget->activated(budget->findText("RTX 4090", Qt::MatchContains));
        take(rig, "memory", "of 24 GiB");
        rig.click("library");
        take(rig, "library", "Apache 2.0");
    }

    void comparisonAndBestOf() {
        test::LabRig rig("preference", noModel);
        tellTheStory(rig);
        rig.click("compareTab");
        rig.window.lab().compare().prepare(base);
        take(rig, "lab-compare", "library | garden");
        rig.click("best-ofTab");
        rig.window.lab().bestOf().prepare(base);
        waitForStillness(rig);
        rig.clickText("bestOfJudges", "DPO reward");
        take(rig, "best-of", "3 judges, 3 winners");
    }

    void preference() {
        applyTheme(false);
        test::LabRig rig("preference", noModel);
        tellTheStory(rig);
        take(rig, "lab-preference", "0.2231");
    }

    void longContext() {
        applyTheme(false);
        test::LabRig rig("needle", noModel);
        open(rig, "sample");
        rig.pick("needleTrials", "5");
        finishJob(rig, "needle");
        rig.clickText("needleMap", "3/5");
        rig.clickText("needleCell", "Open as a chat");
        take(rig, "long-context", "41 of 75");
    }

    void guide() {
        test::WindowRig rig(noModel);
        open(rig, instruct);
        rig.click("guide");
        rig.click("check-position");
        QTRY_VERIFY_WITH_TIMEOUT(test::shownText(rig.window).contains("Both move"), 60'000);
        take(rig, "guide", "Where is position?");
    }
};

LAMELLA_SUITE(Screenshots);
#include "screenshots.moc"
