#include "io/safetensors.h"
#include "seeded_model.h"
#include "session/generation.h"
#include "support/suite.h"

#include <QTemporaryDir>

using namespace lamella;

/// Against the values that transformers computed for the sample model.
class SampleTraceTest : public QObject {
    Q_OBJECT

    const SafetensorsFile reference_{test::sourceFolder() / "tests/data/sample-trace.safetensors"};
    const std::shared_ptr<const Model> model_ = Model::open(resourceFolder() / "sample");

    Tokens ids(const std::string& key) const {
        Tokens tokens;
        for (const QString& id : QString::fromStdString(reference_.metadata.at(key)).split(',')) {
            tokens.push_back(id.toUInt());
        }
        return tokens;
    }

    static std::string device() {
        QFETCH_GLOBAL(const QString, device);
        return device.toStdString();
    }

    static std::vector<float> valuesOf(const StoredTensor& tensor) {
        std::vector<float> values(tensor.bytes.size() / sizeof(float));
        decode(DType::F32, tensor.bytes, values);
        return values;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("device");
        QTest::newRow("vulkan") << "vulkan";
        for (const std::string& id : processorVariants()) {
            QTest::newRow(id.c_str()) << QString::fromStdString(id);
        }
    }

    void everyTapOfAWrittenTraceMatches() {
        Session session(model_, {.device = device(), .exact = true});
        Sequence sequence;
        const Tokens tokens = ids("ids");
        const QTemporaryDir folder;
        const std::string path = folder.filePath("trace.safetensors").toStdString();
        writeTrace(session.inspect(sequence, tokens, static_cast<std::uint32_t>(tokens.size() - 1)), path);

        const SafetensorsFile written(path);
        QCOMPARE(written.tensors.size(), reference_.tensors.size());
        for (const auto& [name, expected] : reference_.tensors) {
            QVERIFY2(written.tensors.contains(name) && written.tensors.at(name).shape == expected.shape,
                     name.c_str());
            LAMELLA_VERIFY_CLOSE(valuesOf(written.tensors.at(name)), valuesOf(expected), 1e-3, name);
        }
    }

    void theGreedyReplyMatches() {
        Session session(model_, {.device = device()});
        Sequence sequence;
        Generation generation(session, sequence, ids("ids"), {.sampling = model_->sampling});
        while (generation.next()) {
        }
        QVERIFY(std::ranges::equal(generation.written(), ids("greedy")));
        QVERIFY(generation.stopReason() == StopReason::EndToken);
    }

    void aReplyStopsAtTheContext() {
        const Tokens prompt = ids("ids");
        Session session(model_,
                        {.device = device(), .context = static_cast<std::uint32_t>(prompt.size() + 1)});
        Sequence sequence;
        Generation generation(session, sequence, prompt, {.sampling = model_->sampling});
        QVERIFY(generation.next());
        QVERIFY(!generation.next());
        QVERIFY(generation.stopReason() == StopReason::Context);
    }
};

LAMELLA_SUITE(SampleTraceTest);
#include "sample_trace_test.moc"
