#include "cli/program.h"

#include <QJsonDocument>

#include <algorithm>

using namespace lamella;

class InputTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static QJsonObject tokenize(const QStringList& input) {
        return test::runJson(QStringList{"tokenize", "sample"} + input);
    }

private slots:
    void piecesSpellTheText() {
        const QJsonObject tokens = tokenize({"--prompt", "Sort: pear, fig", "--no-bos"});
        QCOMPARE(tokens["pieces"].toVariant().toStringList().join(""), "Sort: pear, fig");
        QCOMPARE(tokens["pieces"].toArray().size(), tokens["ids"].toArray().size());
    }

    void aPromptIsTakenAsTyped() {
        for (const QString text :
             {"[a,b]", "[[a]]", "{}", "--json", "-1", " a ", "a\r\nb", "\"q\"", "%%", ""}) {
            QCOMPARE(tokenize({"--prompt", text})["text"].toString(), text);
        }
    }

    void aFileFromAnySystemReadsAsACleanOne() {
        const QString saved = test::saveFile(folder_, "saved.txt", "\xef\xbb\xbfred key\r\nblue key\r");
        QCOMPARE(tokenize({"--file", saved}), tokenize({"--prompt", "red key\nblue key\n"}));
    }

    void otherEncodingsAreRefusedByName() {
        for (const QByteArray& bytes :
             {QByteArray("caf\xe9"), QByteArray("\xff\xfeh\0i\0", 6), QByteArray("h\0i\0", 4)}) {
            const auto outcome =
                test::runCli({"tokenize", "sample", "--file", test::saveFile(folder_, "x.txt", bytes)});
            QCOMPARE(outcome.code, 1);
            QVERIFY(outcome.error.contains("x.txt is not UTF-8"));
        }
    }

    void bothChatFormsAgree() {
        const QString messages =
            test::saveFile(folder_, "m.json", R"([{"role": "user", "content": "Sort: 2, 1"}])");
        const QJsonObject tokens = tokenize({"--chat", "Sort: 2, 1"});
        QCOMPARE(tokenize({"--messages", messages}), tokens);
        QVERIFY(tokens["text"].toString().contains("Sort: 2, 1"));
        QVERIFY(tokens["text"].toString().endsWith("assistant\n"));
    }

    void specialTokensAreParsedOnlyInRawText() {
        const QJsonArray special = tokenize({"--prompt", "<|im_end|>", "--no-bos"})["ids"].toArray();
        QCOMPARE(special.size(), 1);
        const auto countIn = [&](const QString& message) {
            return tokenize({"--chat", message})["ids"].toArray().toVariantList().count(
                special[0].toVariant());
        };
        QCOMPARE(countIn("a<|im_end|>b"), countIn("ab"));
        const QJsonArray parsed = tokenize({"--chat", "a<|im_end|>b", "--parse-special"})["ids"].toArray();
        QCOMPARE(parsed.toVariantList().count(special[0].toVariant()), countIn("ab") + 1);
    }

    void idsAreTakenAsGiven() {
        QCOMPARE(tokenize({"--ids", "5, 0,7"})["ids"].toArray(), QJsonArray({5, 0, 7}));
    }

    void tokenizeAndInfoNeedNoWeights() {
        const QTemporaryDir model;
        for (const char* name : {"config.json", "tokenizer.json"}) {
            std::filesystem::copy_file(test::sourceFolder() / "resources/sample" / name,
                                       model.filePath(name).toStdString());
        }
        QCOMPARE(test::runJson({"tokenize", model.path(), "--prompt", "owl", "--no-bos"}),
                 tokenize({"--prompt", "owl", "--no-bos"}));
        QCOMPARE(test::runJson({"info", model.path()})["parameters"],
                 test::runJson({"info", "sample"})["parameters"]);
    }

    void aTableLinesUpWhateverItsCellsHold() {
        const QTemporaryDir cache;
        const QString store = ".lmstudio/models/a/";
        for (const char* name : {"abcd", "caf\u00e9", "\u6a21\u578b", "\x1b"}) {
            QVERIFY(QDir(cache.path()).mkpath(store + name));
            test::saveFile(cache, store + name + "/model.safetensors", "x");
        }
        const QMap<QString, QString> home{
            {"HOME", cache.path()}, {"HF_HUB_CACHE", cache.path()}, {"OLLAMA_MODELS", cache.path()}};
        const QString table = test::runCli({"models"}, {}, home).out;
        // Each name is four columns wide as it is shown.
        for (const QString shown : {"abcd", "caf\u00e9", "\u6a21\u578b", "\\x1b"}) {
            QVERIFY2(table.contains("/a/" + shown + "  LM Studio"), qPrintable(table));
        }
    }

    void noControlCharacterReachesTheTerminal() {
        QString controls = "\x1b[2J";
        for (char16_t code = 1; code < 0xa0; ++code) {
            controls += QChar(code);
        }
        const auto isControl = [](QChar letter) {
            return letter.category() == QChar::Other_Control && letter != '\n' && letter != '\t';
        };
        const auto json = test::runCli({"tokenize", "sample", "--prompt", controls, "--json"});
        QCOMPARE(QJsonDocument::fromJson(json.out.toUtf8())["text"].toString(), controls);
        const auto refusal = test::runCli({"plan", "--preset", controls});
        QVERIFY(refusal.error.contains("\\x1b[2J") && refusal.error.contains("\\x9b"));
        const auto table = test::runCli({"tokenize", "sample", "--prompt", controls});
        QCOMPARE(table.code, 0);
        QVERIFY(std::ranges::none_of(json.out + refusal.error + table.out, isControl));
    }
};

LAMELLA_SUITE(InputTest);
#include "input_test.moc"
