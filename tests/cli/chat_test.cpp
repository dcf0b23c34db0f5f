#include "cli/program.h"

#include <QJsonDocument>

#include <csignal>

using namespace lamella;

class ChatCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString replyTo(const QJsonArray& messages) {
        const QString file = test::saveFile(folder_, "messages.json", QJsonDocument(messages).toJson());
        return test::runJson(
                   {"generate", "sample", "--messages", file, "--temperature", "0", "--exact"})["text"]
            .toString();
    }

    static QJsonObject said(const QString& role, const QString& content) {
        return {{"role", role}, {"content", content}};
    }

private slots:
    void pipedLinesAreOneConversationUntilNew() {
        QJsonArray messages{said("system", "Be brief."), said("user", "Sort: 9, 4")};
        const QString first = replyTo(messages);
        messages << said("assistant", first) << said("user", "Repeat: owl, lamp");
        const auto chat =
            test::runCli({"chat", "sample", "--system", "Be brief.", "--temperature", "0", "--exact"},
                         "\xef\xbb\xbfSort: 9, 4\r\n\r\nRepeat: owl, lamp\r/new\rSort: 9, 4\r\n"
                         "/quit\r\nunread\r\n");
        QCOMPARE(chat.code, 0);
        QCOMPARE(chat.out, first + '\n' + replyTo(messages) + '\n' + first + '\n');
    }

    void aFullContextSaysWhatToDo() {
        const auto chat =
            test::runCli({"chat", "sample", "--context", "48"}, QByteArray("owl, ").repeated(48));
        QCOMPARE(chat.code, 1);
        QCOMPARE(chat.out, "");
        QVERIFY2(chat.error.contains("not sent") && chat.error.contains("/new"), qPrintable(chat.error));
    }

    void interruptingStopsTheReplyAndNotTheChat() {
        QProcess process;
        // So high a temperature rambles; this seed does so for hundreds of tokens.
        process.start(LAMELLA_CLI,
                      {"chat", "sample", "--temperature", "1000", "--seed", "1", "--context", "8k"});
        process.write("Sort: 9, 4\n");
        QVERIFY(process.waitForReadyRead(60'000));
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        process.write("/quit\n");
        const auto chat = test::outcomeOf(process);
        QCOMPARE(chat.code, 0);
        QVERIFY2(chat.error.contains("Stopped"), qPrintable(chat.error));
    }
};

LAMELLA_SUITE(ChatCommandTest);
#include "chat_test.moc"
