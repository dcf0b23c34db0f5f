#include "cli/program.h"

#include "base/files.h"

#include <QDir>
#include <QJsonDocument>

#include <optional>

using namespace lamella;

/// The sample model's folder, with files changed or taken away.
class ModelFilesTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    QStringList line(const QString& text) const {
        QStringList words = QProcess::splitCommand(text);
        words.replaceInStrings("COPY", folder_->path());
        return words;
    }
    QJsonObject run(const QString& text) const { return test::runJson(line(text)); }

    void remove(const QString& name) const { QVERIFY(QFile::remove(folder_->filePath(name))); }

    void change(const QString& name, const QString& key, const QJsonValue& value) const {
        const std::string saved = readFile(folder_->filePath(name).toStdString());
        QJsonObject settings = QJsonDocument::fromJson(QByteArray::fromStdString(saved)).object();
        settings[key] = value;
        test::saveFile(*folder_, name, QJsonDocument(settings).toJson());
    }

    void verifyRefusal(const QString& text, const QString& fragment) const {
        const auto outcome = test::runCli(line(text));
        QVERIFY2(outcome.error.contains(fragment), qPrintable(outcome.error));
        QCOMPARE(outcome.code, 1);
    }

private slots:
    void init() {
        folder_.emplace(QDir::temp().filePath("a model é模型 XXXXXX"));
        std::filesystem::copy(test::sourceFolder() / "resources/sample", folder_->path().toStdString());
    }

    void idsNeedNoTokenizer() {
        remove("tokenizer.json");
        const QString input = " --ids 0,1,271,201,337,28 --exact";
        QCOMPARE(run("score COPY" + input), run("score sample" + input));
        const QJsonObject reply = run("generate COPY --max-tokens 2" + input);
        const QJsonArray ids = run("generate sample --max-tokens 2" + input)["ids"].toArray();
        QCOMPARE(reply["ids"].toArray(), ids);
        QVERIFY(reply["text"].isNull());
        QCOMPARE(test::runCli(line("generate COPY --max-tokens 2" + input)).out,
                 QString("%1,%2\n").arg(ids[0].toInt()).arg(ids[1].toInt()));
        QVERIFY(test::runCli(line("trace COPY --out COPY/trace" + input)).out.contains("<id 28>"));
        QVERIFY(run("bench COPY --prompt-tokens 0 --gen-tokens 1")["decode_tokens_per_s"].toDouble() > 0);
        for (const char* text : {"generate COPY --prompt a", "score COPY --chat a", "chat COPY"}) {
            verifyRefusal(text, "has no tokenizer.json or tokenizer.model");
        }
    }

    void aTokenWithNoEmbeddingIsNamed() {
        change("tokenizer.json", "added_tokens",
               QJsonArray{QJsonObject{{"id", 5000}, {"content", "<new>"}, {"special", true}}});
        verifyRefusal("score COPY --prompt <new>", "cannot read \"<new>\" (id 5000)");
    }

    void aReplyEndsBeforeAStopString() {
        const QString ask = R"(generate COPY --chat "Sort: pear, apple, fig")";
        const QString whole = run(ask)["text"].toString();
        QVERIFY2(whole.contains("apple, fig, pear"), qPrintable(whole));
        change("generation_config.json", "stop_strings", QJsonArray{"ig, p", "apple, x"});
        const QJsonObject reply = run(ask);
        QCOMPARE(reply["text"].toString(), whole.left(whole.indexOf("ig, p")));
        QCOMPARE(reply["stop_reason"].toString(), "eos");
        QCOMPARE(test::runCli(line(ask)).out, reply["text"].toString() + '\n');
        // What was held back comes out when the reply ends some other way.
        const qsizetype length = reply["ids"].toArray().size() - 1;
        QCOMPARE(run(ask + QString(" --max-tokens %1").arg(length))["text"].toString(),
                 whole.left(whole.indexOf(" pear")));
    }

    void theModelsOwnSamplingIsChecked() {
        change("generation_config.json", "top_p", 7);
        verifyRefusal("generate COPY --prompt a", folder_->path());
        change("generation_config.json", "num_beams", 1);
        QCOMPARE(run("generate COPY --prompt a --top-p 1 --max-tokens 1")["ids"].toArray().size(), 1);
        change("generation_config.json", "num_beams", 4);
        verifyRefusal("generate COPY --prompt a --top-p 1", "num_beams");
        QCOMPARE(run("score COPY --ids 1,2"), run("score sample --ids 1,2"));
    }

    void aLongTrainedContextTakesOnePageForAShortPrompt() {
        const auto allocated = [&](int tokens) {
            const QString ids = QString("7,").repeated(tokens - 1) + '7';
            const QJsonObject reply = run("generate COPY --max-tokens 1 --ids " + ids);
            return reply["memory"]["allocated_bytes"].toInteger();
        };
        change("config.json", "max_position_embeddings", 131'072);
        const QJsonObject plan = run("plan COPY");
        const int page = plan["page_size"].toInt();
        const qint64 pageBytes = plan["kv_bytes"].toInteger() / 131'072 * page;
        QCOMPARE(allocated(2), allocated(page));
        QCOMPARE(allocated(page + 1) - allocated(2), pageBytes);
        QVERIFY(allocated(2) <= plan["total_bytes"].toInteger() - plan["kv_bytes"].toInteger() + pageBytes);
    }

    void aPlanNeedsOnlyAConfigThatStatesItsType() {
        remove("model.safetensors");
        change("config.json", "dtype", "float32");
        const QJsonObject plan = run("plan COPY");
        QCOMPARE(plan["weight_bytes"].toInteger(), 4 * plan["parameters"].toInteger());
        change("config.json", "dtype", "auto");
        verifyRefusal("plan COPY", "has no model.safetensors");
    }
};

LAMELLA_SUITE(ModelFilesTest);
#include "model_files_test.moc"
