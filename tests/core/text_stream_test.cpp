#include "support/suite.h"
#include "text/text_stream.h"
#include "text_folder.h"

using namespace lamella;

class TextStreamTest : public QObject {
    Q_OBJECT

private slots:
    void anUnfinishedCharacterWaits() {
        TextStream stream;
        QCOMPARE(stream.push("a\xF0\x9F"), "a");
        QCOMPARE(stream.push("\x98"), "");
        QCOMPARE(stream.push("\x80!\xE4"), "😀!");
        QCOMPARE(stream.finish(), "\ufffd");
        QCOMPARE(stream.finish(), "");
    }

    void invalidBytesAreReplacedAsUnicodeRecommends() {
        QCOMPARE(TextStream().push("\xF0\x9F\x98!"), "\ufffd!");
        QCOMPARE(TextStream().push("\xC0\xAF"), "\ufffd\ufffd");
        QCOMPARE(TextStream().push("\xED\xA0\x80"), "\ufffd\ufffd\ufffd");
        QCOMPARE(TextStream().push("\xF4\x90"), "\ufffd\ufffd");
    }

    void whereTheCutsFallDoesNotMatter() {
        std::mt19937 random(3);
        for (int round = 0; round < 2000; ++round) {
            TextStream stream;
            std::string bytes;
            std::string text;
            for (int i = 0; i < 5; ++i) {
                const std::string piece = test::randomText(
                    random, {"a", "\x80", "\x9F", "\xBF", "\xC3", "\xE0", "\xED", "\xF0", "\xF4", "\xFF"}, 3);
                const std::string ready = stream.push(piece);
                QCOMPARE(QString::fromStdString(ready).toStdString(), ready);
                bytes += piece;
                text += ready;
            }
            TextStream whole;
            QCOMPARE(text, whole.push(bytes));
            QCOMPARE(stream.finish(), whole.finish());
        }
    }
};

LAMELLA_SUITE(TextStreamTest);
#include "text_stream_test.moc"
