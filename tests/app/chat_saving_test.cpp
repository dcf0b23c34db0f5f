#include "chat_rig.h"
#include "support/suite.h"

#include "base/platform.h"
#include "conversation/chat_file.h"

#include <QAbstractButton>
#include <QDir>
#include <QLineEdit>
#include <QScopeGuard>
#include <QSignalSpy>

#include <sys/resource.h>

using namespace lamella;
using test::bytesOfFile;
using test::ChatRig;
using test::SampleCopy;
using test::story;

class ChatSavingTest : public QObject {
    Q_OBJECT

    static ChatRecord recordIn(const QString& path) {
        return parseChat(bytesOfFile(path).toStdString(), path.toStdString());
    }

private slots:
    void aChatReopensAtOnceAndThenCanBeInspected() {
        ChatRig first;
        first.window.chat().messageBox().setSampling({.temperature = 0, .topK = 3});
        first.send(story);
        ChatRig second;
        const QSignalSpy progress(&second.chat().reader(), &ChatReader::progressed);
        second.openSaved(bytesOfFile(first.savedPath()));
        QCOMPARE(second.transcript().tokens, first.transcript().tokens);
        QCOMPARE(second.transcript().written, first.transcript().written);
        QCOMPARE(second.chat().record().settings.sampling.topK, 3U);
        QVERIFY(second.chat().reader().isBusy() && !second.bench.inspector.isWaiting());
        second.settle();
        QVERIFY(progress.size() > 1);
        QCOMPARE(second.bench.inspector.inspection()->trace.position,
                 first.bench.inspector.inspection()->trace.position);
    }

    void aRebuildCanBeCancelledAndAClickStillWorks() {
        ChatRig rig;
        rig.chat().addReply((story + ' ').repeated(12), "The blue key opens the cellar.");
        rig.window.findChild<NoticeCard*>("reading")->findChild<QAbstractButton*>()->click();
        QVERIFY(!rig.chat().reader().isBusy());
        rig.settle();
        QVERIFY(!rig.bench.inspector.inspection());
        rig.clickToken(rig.chat().length() - 3);
        rig.settle();
        QVERIFY(rig.bench.inspector.inspection());
    }

    /// The folder at that moment is what a killed program leaves.
    void inMidReplyEveryFinishedMessageIsOnDisk() {
        const SampleCopy endless;
        endless.forgetEndToken();
        ChatRig rig(endless.folder.path());
        rig.choose("settings", {"Context", "2,048"});
        rig.chat().addReply("Sort: fig", "fig");
        rig.startReply(story);
        const ChatRecord record = recordIn(QDir(rig.bench.chats.folder()).filePath(rig.chat().fileName()));
        QCOMPARE(record.messages.size(), 4U);
        QCOMPARE(record.messages[2].message.content, story.toStdString());
    }

    void aFullDiskLosesNothingAndHoldsTheWindowOpen() {
        ChatRig rig;
        rig.send("Sort: pear, apple");
        const QString path = rig.savedPath();
        const QByteArray before = bytesOfFile(path);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        {
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
            const rlimit full{static_cast<rlim_t>(before.size()), usual.rlim_max};
            surviveFailedWrites();
            setrlimit(RLIMIT_FSIZE, &full);
            rig.send(story);
            rig.bench.chats.flush();
            rig.window.close();
            const QString name = rig.chat().fileName();
            rig.chat().startNew();
            rig.chat().open(name);
            rig.settle();
        }
        QVERIFY(rig.window.isVisible());
        QVERIFY2(rig.card("unsaved").contains("Make room"), qPrintable(rig.card("unsaved")));
        QCOMPARE(bytesOfFile(path), before);
        QCOMPARE(rig.transcript().messages.size(), 4U);
        QVERIFY(rig.window.close());
        QCOMPARE(recordIn(path).messages.size(), 4U);
        QCOMPARE(QDir(rig.bench.chats.folder()).entryList(QDir::Files).size(), 1);
    }

    void deletingAnUnsavedChatWithdrawsTheWarning() {
        ChatRig rig;
        test::writeBytesTo(rig.bench.chats.folder(), "A file where the folder should be");
        rig.send("Sort: pear, apple");
        QTRY_VERIFY(!rig.card("unsaved").isEmpty());
        rig.chat().remove(rig.chat().fileName());
        QTRY_COMPARE(rig.card("unsaved"), QString());
        rig.click("Undo");
        QTRY_VERIFY(!rig.card("unsaved").isEmpty());
        QCOMPARE(rig.transcript().messages.size(), 2U);
    }

    void twoCopiesThatChangeOneChatKeepBothVersions() {
        ChatRig rig;
        rig.send("Sort: pear, apple");
        const QString path = rig.savedPath();
        ChatStore other(rig.bench.chats.folder());
        auto [file, record] = other.load(rig.chat().fileName());
        record.title = "Theirs";
        other.save(file, record);
        QVERIFY(other.flush());

        rig.send(story);
        QVERIFY(rig.savedPath() != path);
        QTRY_VERIFY(rig.notice().startsWith("The chat was saved as a copy"));
        QCOMPARE(recordIn(path).title, "Theirs");
        QCOMPARE(recordIn(rig.savedPath()).messages.size(), 4U);
        QCOMPARE(rig.bench.chats.names().size(), 2);
    }

    void aDamagedOrNewerFileIsNeverWritten() {
        ChatRig rig;
        rig.send(story);
        const QString path = rig.savedPath();
        const QByteArray whole = bytesOfFile(path);
        test::writeBytesTo(path, whole.left(200));
        rig.send("Sort: fig");
        QCOMPARE(recordIn(rig.savedPath()).messages.size(), 4U);
        rig.chat().open(QFileInfo(path).fileName());
        QVERIFY2(rig.notice().contains("is damaged"), qPrintable(rig.notice()));
        rig.chat().rename(QFileInfo(path).fileName(), "a");
        QCOMPARE(rig.listChats().size(), 2);
        QCOMPARE(bytesOfFile(path), whole.left(200));

        const QByteArray newer = QByteArray(whole).replace("\"version\":1", "\"version\":2");
        rig.openSaved(newer);
        QVERIFY(rig.card("absent").contains("newer Lamella"));
        QCOMPARE(rig.chat().shown()->messages.front().content, story.toStdString());
        QVERIFY(!rig.chat().send("more"));
        rig.chat().rename(rig.chat().fileName(), "a");
        QCOMPARE(bytesOfFile(rig.savedPath()), newer);
    }

    void aChatReadsWithItsModelGoneAndCanBeCopiedToAnother() {
        ChatRig rig;
        rig.openSaved(
            bytesOfFile(QString::fromStdString(test::sourceFolder() / "tests/data/chat-format-1.json")));
        rig.settle();
        QVERIFY2(rig.card("absent").contains("no longer at /models/tiny"), qPrintable(rig.card("absent")));
        rig.click("Tokens");
        rig.view().setFocus();
        rig.press(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(rig.view().selectedText(), "Be brief.\n\nHi\n\nHello\n\nMore\n\nNo");
        rig.use(TurnAction::NextBranch, 2);
        QCOMPARE(rig.lastText(), "Hey");

        rig.click("Copy to the open model");
        rig.settle();
        QCOMPARE(rig.transcript().textOf(rig.transcript().turns.back()), "Hey");
        QCOMPARE(rig.chat().record().settings.system, "Be brief.");
        QCOMPARE(rig.listChats(), QStringList({"Two answers", "Two answers"}));
    }

    void aChatFindsItsModelAfterAMove() {
        SampleCopy moved;
        ChatRig first(moved.folder.path());
        first.send(story);
        moved.folder.remove();
        ChatRig second;
        second.openSaved(bytesOfFile(first.savedPath()));
        QCOMPARE(second.transcript().tokens, first.transcript().tokens);
    }

    void theListSearchesRenamesAndDeletesWithUndo() {
        ChatRig rig;
        rig.send("Sort: pear, apple");
        rig.click("New chat");
        rig.send("Repeat: owl, river");
        rig.send("Sort: mango, fig");
        const Tokens tokens = rig.transcript().tokens;
        QCOMPARE(rig.listChats().size(), 2);
        QCOMPARE(rig.listChats("MANGO owl"), QStringList("Repeat: owl, river"));

        rig.press(Qt::Key_F2);
        auto* title = rig.window.findChild<QLineEdit*>("title");
        QTest::keyClicks(title, "<b>R&D");
        QTest::keyClick(title, Qt::Key_Return);
        rig.window.activateWindow();
        QCOMPARE(rig.listChats("mango"), QStringList("<b>R&D"));

        rig.press(Qt::Key_Down);
        rig.press(Qt::Key_Delete);
        QVERIFY(rig.transcript().tokens.empty());
        QCOMPARE(rig.listChats(), QStringList("Sort: pear, apple"));
        rig.press(Qt::Key_Down);
        rig.press(Qt::Key_Delete);
        QCOMPARE(rig.listChats(), QStringList());
        rig.click("Undo");
        QCOMPARE(rig.listChats(), QStringList("Sort: pear, apple"));
        rig.click("Undo");
        QCOMPARE(rig.notice(), QString());
        QCOMPARE(rig.transcript().tokens, tokens);
        QCOMPARE(rig.listChats().size(), 2);

        rig.listChats("pear");
        rig.press(Qt::Key_Return);
        QCOMPARE(rig.transcript().messages.front().content, "Sort: pear, apple");
        QVERIFY(rig.view().isVisible());
    }

    void theListHoldsTheTextOfAChatOnlyWhileItExists() {
        ChatRig rig;
        rig.send(story);
        ChatStore store(rig.bench.chats.folder());
        const auto firstText = [&store] {
            std::optional<QString> text;
            const QObject receiver;
            connect(&store, &ChatStore::listed, &receiver, [&text](const std::vector<ChatSummary>& chats) {
                text = chats.empty() ? QString() : chats.front().text;
            });
            store.list();
            return QTest::qWaitFor([&text] { return text.has_value(); }, 60'000) ? *text : "never listed";
        };
        const QString path = rig.savedPath();
        const QString text = firstText();
        QVERIFY(text.startsWith(story));
        QVERIFY(firstText().isSharedWith(text));
        QVERIFY(QFile::remove(path));
        QCOMPARE(firstText(), QString());
        QTRY_VERIFY(text.isDetached());
    }

    void exportedMessagesImportAsTheSameTokens() {
        ChatRig rig;
        rig.chat().setSettings({.system = "Be brief", .sampling = {.temperature = 0}});
        rig.send(story);
        const Tokens tokens = rig.transcript().tokens;
        const QString reply = QString::fromStdString(rig.lastText());
        rig.choose("chat-menu", {"Export as Markdown"});
        rig.chooseFile(rig.folder.filePath("out"));
        QVERIFY(bytesOfFile(rig.folder.filePath("out.md")).endsWith("\n\n" + reply.toUtf8() + '\n'));
        rig.choose("chat-menu", {"Export as JSON"});
        rig.chooseFile(rig.folder.filePath("out"));
        rig.choose("chat-menu", {"Import"});
        rig.chooseFile(rig.folder.filePath("out.json"));
        QCOMPARE(rig.transcript().tokens, tokens);
        QVERIFY(!rig.transcript().written.back());
        QVERIFY(rig.bench.inspector.inspection());

        rig.chat().import(rig.folder.filePath("out.md"));
        QVERIFY2(rig.notice().contains("not valid JSON"), qPrintable(rig.notice()));
        QCOMPARE(rig.transcript().tokens, tokens);
        rig.chat().import(rig.savedPath());
        QCOMPARE(rig.listChats().size(), 3);
    }
};

LAMELLA_SUITE(ChatSavingTest);
#include "chat_saving_test.moc"
