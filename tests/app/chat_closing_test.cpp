#include "chat_rig.h"
#include "support/suite.h"

#include <QDir>

#include <random>

using namespace lamella;
using test::ChatRig;
using test::story;

/// Worth running under the address and thread sanitizers too.
class ChatClosingTest : public QObject {
    Q_OBJECT

private slots:
    void aWindowThatClosesInMidReplyKeepsWhatItShowed() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        auto rig = std::make_unique<ChatRig>(endless.folder.path());
        rig->folder.setAutoRemove(false);
        rig->choose("settings", {"Context", "2,048"});
        rig->startReply(story);
        QVERIFY(rig->window.close());
        const Tokens shown = rig->transcript().tokens;
        const auto model = rig->transcript().model;
        QDir folder(rig->folder.path());
        rig.reset();
        ChatStore store(folder.filePath("chats"));
        QCOMPARE(store.load(store.names().front()).second.transcript(model).tokens, shown);
        QVERIFY(folder.removeRecursively());
    }

    void switchingAtAnyMomentLosesNoQuestion() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        for (unsigned seed = 0; seed < 6; ++seed) {
            std::mt19937 random(seed);
            ChatRig rig(endless.folder.path());
            rig.chat().reader().setScoresAll(seed % 2 == 0);
            Conversation& chat = rig.chat();
            QStringList asked;
            const auto ask = [&] {
                const QString question = QString("Sort: %1, pear. ").arg(asked.size()).repeated(4);
                if (chat.send(question)) {
                    asked << question;
                }
            };
            const std::vector<std::function<void()>> moves{
                ask,
                ask,
                ask,
                [&] { rig.bench.opener.open(random() % 2 == 0 ? "sample" : endless.folder.path()); },
                [&] {
                    rig.bench.opener.change([](SessionOptions& options) { options.exact = !options.exact; });
                },
                [&] { rig.bench.opener.cancel(); },
                [&] { chat.stop(); },
                [&] { chat.startNew(); },
                [&] { chat.branch(1 + random() % 40, 40); },
                [&] {
                    rig.bench.selection.setToken(chat.length() > 0 ? std::optional(random() % chat.length())
                                                                   : std::nullopt);
                },
                [&] {
                    if (const QStringList names = rig.bench.chats.names(); !names.empty()) {
                        chat.open(names[static_cast<qsizetype>(random() % names.size())]);
                    }
                }};
            for (int step = 0; step < 40; ++step) {
                moves[random() % moves.size()]();
                QTest::qWait(static_cast<int>(random() % 8));
            }
            QVERIFY(rig.bench.chats.flush());
            for (const QString& name : rig.bench.chats.names()) {
                for (const StoredMessage& stored : rig.bench.chats.load(name).second.messages) {
                    asked.removeAll(QString::fromStdString(stored.message.content));
                }
            }
            QCOMPARE(asked, QStringList());
            // The window now closes in mid-reply, or in mid-load.
            ask();
            if (seed % 2 == 0) {
                rig.bench.opener.open("sample");
            }
            QTest::qWait(static_cast<int>(seed));
        }
    }
};

LAMELLA_SUITE(ChatClosingTest);
#include "chat_closing_test.moc"
