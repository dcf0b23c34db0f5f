#include "chat_rig.h"
#include "library_rig.h"
#include "support/suite.h"

#include "base/platform.h"
#include "base/units.h"
#include "block/block_page.h"
#include "conversation/chat_file.h"
#include "conversation/compose.h"
#include "lab/lab_page.h"
#include "shell/launch.h"
#include "tools/job_strip.h"
#include "why/why_page.h"
#include "why/why_state.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QLineEdit>

#include <ctime>

using namespace lamella;

/// Prints the figures that tests/bench/window_scale.sh tabulates, for LAMELLA_SCALE times the usual size, on
/// LAMELLA_SCALE_MODEL. It checks what was shown, and never a time.
class WindowScaleFullTest : public QObject {
    Q_OBJECT

    static double millisecondsOn(clockid_t clock) {
        timespec time{};
        clock_gettime(clock, &time);
        return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
    }

    static QString passage(int index) { return QString("Note %1. ").arg(index) + test::story; }

    /// Each exchange is stored as the window stores it.
    static ChatRecord chatOf(const std::shared_ptr<const Model>& model, int exchanges) {
        ChatRecord record{.model = identityOf(*model), .settings = {.sampling = {.temperature = 0}}};
        Transcript chat{.model = model};
        for (int index = 0; index < exchanges; ++index) {
            std::vector<Message> messages = chat.messages;
            messages.push_back({"user", passage(index).toStdString()});
            messages.push_back({"assistant", ("**The cellar.**\n\n- " + passage(index)).toStdString()});
            chat = asWritten(chat, messages, {});
            record.addBranch(chat, messages.size() - 2);
        }
        return record;
    }

    bool isBusy() const {
        Workbench& bench = rig_->bench;
        return bench.opener.isOpening() || bench.conversation.isReplying() || bench.inspector.isWaiting() ||
               bench.conversation.reader().isBusy() || bench.headRoles.isBusy() ||
               bench.shelf.isSearching() || block_->isWorking() ||
               rig_->window.why().state().workings().isBusy() || card_->isReading() ||
               std::ranges::any_of(strips_, &JobStrip::isRunning) || awaitsList_;
    }

    /// It sleeps between events, so that waiting costs the UI thread nothing.
    void rest() const {
        // Painting an answer may ask for another.
        for (int idleTurns = 0; idleTurns < 3; idleTurns = isBusy() ? 0 : idleTurns + 1) {
            QCoreApplication::processEvents(isBusy() ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
        }
    }

    /// The mean of `times` runs, each until the window is painted and at rest.
    void measure(const QString& name, const std::function<void()>& action, int times = 1) const {
        const double thread = millisecondsOn(CLOCK_THREAD_CPUTIME_ID);
        const double process = millisecondsOn(CLOCK_PROCESS_CPUTIME_ID);
        for (int run = 0; run < times; ++run) {
            action();
            rest();
        }
        qInfo("| %s | %.1f ms on the UI thread | %.1f ms in all | %.0f MiB", qPrintable(name),
              (millisecondsOn(CLOCK_THREAD_CPUTIME_ID) - thread) / times,
              (millisecondsOn(CLOCK_PROCESS_CPUTIME_ID) - process) / times,
              static_cast<double>(peakResidentBytes()) / mebibyte);
    }

    void measureClick(const QString& name, const QString& button) const {
        measure(name, [&] { rig_->click(button); });
    }

    /// A tool that is quick enough runs unasked.
    void measureTool(const QString& name, const QString& tool) const {
        bool hasRun = false;
        const QObject receiver;
        for (const JobStrip* strip : strips_) {
            connect(strip, &JobStrip::runningChanged, &receiver, [&hasRun] { hasRun = true; });
        }
        measure(name, [&] {
            rig_->click(tool + "Tab");
            rest();
            if (!hasRun) {
                rig_->click(tool + "Run");
            }
        });
        QVERIFY(hasRun);
    }

    /// Far past its trained length, the sample may never end a reply.
    void measureSending(const QString& name, const QString& text) const {
        measure(name, [&] {
            QVERIFY(rig_->chat().send(text));
            while (rig_->chat().isReplying() && !rig_->transcript().written.back()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
            rig_->chat().stop();
        });
    }

    void measureTyping(const QString& name, const QString& text) const {
        qsizetype typed = 0;
        measure(
            name, [&] { QTest::keyClicks(rig_->window.focusWidget(), text.mid(typed++, 1)); },
            static_cast<int>(text.size()));
    }

    const int scale_ = std::max(1, qEnvironmentVariableIntValue("LAMELLA_SCALE"));
    QString model_;
    std::unique_ptr<test::SampleHub> hub_;
    std::unique_ptr<test::ChatRig> rig_;
    const BlockPage* block_ = nullptr;
    const CardView* card_ = nullptr;
    QList<JobStrip*> strips_;
    bool awaitsList_ = false;

private slots:
    void initTestCase() {
        model_ = locateModel(qEnvironmentVariable("LAMELLA_SCALE_MODEL", "sample").toStdString()).c_str();
        hub_ = std::make_unique<test::SampleHub>();
        for (int index = 0; index < 20 * scale_; ++index) {
            hub_->addToLmStudio(fmt::format("maker/model-{}", index));
        }
        measure("Make the window", [this] {
            rig_ = std::make_unique<test::ChatRig>(test::ChatRig::noModel);
            block_ = rig_->window.findChild<BlockPage*>();
            card_ = rig_->window.findChild<CardView*>();
            strips_ = rig_->window.findChildren<JobStrip*>();
        });
        connect(&rig_->bench.chats, &ChatStore::listed, this, [this] { awaitsList_ = false; });

        const auto model = Model::open(model_.toStdString());
        const QDir folder(rig_->bench.chats.folder());
        QVERIFY(folder.mkpath("."));
        const QByteArray usual = QByteArray::fromStdString(serialiseChat(chatOf(model, 10)));
        for (int index = 1; index < 100 * scale_; ++index) {
            test::writeBytesTo(folder.filePath(QString("%1.json").arg(index)), usual);
        }
        // The latest is told by its file's time.
        QTest::qSleep(20);
        test::writeBytesTo(folder.filePath("long.json"),
                           QByteArray::fromStdString(serialiseChat(chatOf(model, 10 * scale_))));
    }

    void cleanupTestCase() {
        rig_.reset();
        hub_.reset();
    }

    void starting() {
        measure("Start on the latest chat", [this] {
            launch(rig_->window, rig_->bench, {}, "cpu");
            rig_->bench.opener.change([this](SessionOptions& options) { options.context = 1400 * scale_; });
        });
        QCOMPARE(rig_->transcript().messages.size(), std::size_t{20} * scale_);
        QVERIFY(rig_->bench.inspector.inspection());
        qInfo("The chat has %u tokens", rig_->chat().length());
    }

    void pages() {
        Selection& selection = rig_->bench.selection;
        measure(
            "Select a token", [&] { selection.moveToken(-1); }, 5);
        selection.setStep(Step::Input);
        measure(
            "Block: a step", [&] { selection.moveStep(1); }, 9);
        selection.setStep(Step::Attention);
        rig_->window.setFocus();
        measure("Block: scores and softmax", [&] { rig_->press(Qt::Key_M); });
        measure("Block: the full map", [&] { rig_->press(Qt::Key_M); });
        rig_->press(Qt::Key_M);
        measureClick("Why: attribution", "why");
        measureTool("Why: run the logit lens", "lens");
        measureTool("Why: run the flow graph", "flow");
        measureTool("Why: run the head finder", "heads");
        measureClick("Why: change", "editsTab");
        measureClick("Why: patching", "patchTab");
        measureClick("Memory", "memory");
        // Compare would start before it is measured.
        rig_->window.findChild<LabPage*>()->showTool("preference");
        measureClick("Lab: preference", "lab");
        measureClick("Lab: best of N", "best-ofTab");
        measureClick("Lab: long context", "needleTab");
        measureTool("Lab: compare on the chat", "compare");
        measureClick("Guide", "guide");
        rig_->click("block");
        rest();
        QCOMPARE(rig_->notice(), QString());
    }

    void theChat() {
        measureClick("Show the chat's tokens", "Tokens");
        measureClick("Show the chat's text", "Text");
        measure(
            "Resize the chat",
            [this] { rig_->view().resize(rig_->view().width() - 1, rig_->view().height()); }, 10);
        rig_->press(Qt::Key_L, Qt::ControlModifier);
        measureTyping("Type a key", "Repeat: owl, river");
        rig_->press(Qt::Key_A, Qt::ControlModifier);
        rig_->press(Qt::Key_Delete);
        measureSending("Send, to the first word", "Repeat: owl, river");
        QCOMPARE(rig_->transcript().messages.size(), std::size_t{20} * scale_ + 2);
        measure("Save the chat", [this] {
            rig_->chat().rename("long.json", "Renamed");
            QVERIFY(rig_->bench.chats.flush());
        });
    }

    void pasting() {
        for (const QString separator : {"\n", " "}) {
            const QString text = (test::story + separator).repeated(qsizetype{80} * scale_);
            const QString kind = separator == "\n" ? "lines" : "one paragraph";
            QApplication::clipboard()->setText(text);
            measure("Paste " + kind, [this] { rig_->press(Qt::Key_V, Qt::ControlModifier); });
            measureTyping("Type a key after " + kind, "and so on");
            QCOMPARE(rig_->draft(), text + "and so on");
            rig_->press(Qt::Key_A, Qt::ControlModifier);
            rig_->press(Qt::Key_Delete);
        }
    }

    void savedChats() {
        for (const QString name : {"List the chats", "List them again"}) {
            awaitsList_ = true;
            measureClick(name, "chatList");
            rig_->click("chatList");
        }
        QCOMPARE(rig_->listChats().size(), 100 * scale_);
        measureTyping("Search the chats, a key", "renamed");
        QCOMPARE(rig_->listChats("renamed"), QStringList("Renamed"));
        rig_->click("chatList");
        measure("Start a new chat", [this] { rig_->chat().startNew(); });
        measure("Open the chat, and read it", [this] { rig_->chat().open("long.json"); });
        QVERIFY(rig_->bench.inspector.inspection());
        rig_->chat().startNew();
    }

    void aLongPrompt() {
        measureSending("Send a prompt, to the first word",
                       (test::story + ' ').repeated(qsizetype{10} * scale_));
        qInfo("The prompt has %zu tokens", rig_->transcript().turns.back().contentBegin);
        QVERIFY(rig_->transcript().written.back());
    }

    void aLongReply() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        rig_->bench.opener.open(endless.folder.path());
        rig_->bench.opener.change([this](SessionOptions& options) { options.context = 512 * scale_; });
        rest();
        measure("Write a long reply", [this] { rig_->chat().send(test::story); });
        QVERIFY(rig_->notice().startsWith("The context is full"));
        rig_->chat().startNew();
    }

    void models() {
        measureClick("Show the library", "library");
        measureClick("Show the local models", "On this computer");
        QVERIFY(rig_->window.findChild<EntryList*>()->entries().size() >= std::size_t{20} * scale_ + 2);
        rig_->window.findChild<QLineEdit*>("librarySearch")->setFocus();
        measureTyping("Search the models, a key", "model-1");
        rig_->click("block");
        measure("Open a model", [this] { rig_->bench.opener.open(model_); });
        QCOMPARE(rig_->notice(), QString());
    }
};

LAMELLA_SUITE(WindowScaleFullTest);
#include "window_scale_full_test.moc"
