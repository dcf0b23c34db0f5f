#include "hub_fixture.h"
#include "tiny_models.h"

#include "analysis/memory/planning_config.h"
#include "analysis/memory/weight_format.h"
#include "base/files.h"
#include "hub/headers.h"
#include "support/suite.h"

#include <optional>

using namespace lamella;

class HeadersTest : public QObject {
    Q_OBJECT

    std::optional<test::HubFixture> hub_;
    qsizetype sent_ = 0;

    /// A header of 400 kB, which takes several requests, and tensors of 4 MB.
    static test::TinyGguf largeGguf() {
        static const std::string notes(400'000, 'n');
        test::TinyGguf gguf = test::TinyGguf().with({{"general.description", notes.c_str()}});
        for (auto& [name, tensor] : gguf.tensors) {
            if (name == "token_embd.weight" || name == "output.weight") {
                tensor.shape.front() = 32'768;
            }
        }
        return gguf;
    }

    void serveRanges(bool honoured) {
        hub_->server.tamper = [this, honoured](const test::HubRequest& request, test::HubReply& reply) {
            if (reply.status == 206) {
                const QByteArrayList ends = request.headers["range"].split('=').last().split('-');
                const QByteArray& whole = hub_->server.files[request.fileName()];
                reply = honoured ? test::HubReply{206,
                                                  {{"Content-Range", "bytes " + ends.join('-') + "/*"}},
                                                  whole.left(ends[1].toInt() + 1).mid(ends[0].toInt())}
                                 : test::HubReply{200, {}, whole};
                reply.headers["Content-Length"] = QByteArray::number(reply.body.size());
            }
            sent_ += request.method == "GET" ? reply.body.size() : 0;
        };
    }

    static PlannedModel fetch(const std::string& id) {
        PlannedModel model;
        const std::filesystem::path fetched = test::HubFixture::serving([&] {
            const ModelHeaders headers = locateHeaders(id);
            model = readPlannedModel(headers.path);
            return headers.path;
        });
        QTest::qVerify(!std::filesystem::exists(fetched), "the headers are deleted", "", __FILE__, __LINE__);
        return model;
    }

    static std::uint64_t weightBytes(const PlannedModel& model) {
        return WeightFormat(model, {}).totalBytes();
    }

private slots:
    void init() {
        hub_.emplace();
        sent_ = 0;
        serveRanges(true);
    }
    void cleanup() { hub_.reset(); }

    void aGgufIsPlannedFromItsFirstBytes() {
        const std::string bytes = largeGguf().bytes();
        const test::TextFolder local;
        const std::uint64_t expected = weightBytes(readPlannedModel(local.write("m.gguf", bytes)));
        // With the config.json that such repositories often have.
        hub_->server.files = {{"m-Q4_K_M.gguf", QByteArray::fromStdString(bytes)},
                              {"config.json", R"({"model_type": "llama"})"}};
        for (const char* id : {"owner/name:Q4_K_M", "owner/name"}) {
            sent_ = 0;
            QCOMPARE(weightBytes(fetch(id)), expected);
            QVERIFY2(sent_ < 530'000 && bytes.size() > 4'000'000, QByteArray::number(sent_));
        }
        QVERIFY(!std::filesystem::exists(hub_->repository()));
        serveRanges(false);
        QCOMPARE(weightBytes(fetch("owner/name")), expected);

        const auto start = local.write("start.gguf", bytes.substr(0, 500'000));
        QCOMPARE(weightBytes(readPlannedModel(start)), expected);
        LAMELLA_VERIFY_ERROR(Model::open(start), "cut short");
        LAMELLA_VERIFY_ERROR(readPlannedModel(local.write("less.gguf", bytes.substr(0, 300'000))),
                             "cut short");
    }

    void everyShardsHeaderIsRead() {
        const std::vector<std::string> shards = largeGguf().split(2);
        hub_->server.files = {{"Q8_0/m-Q8_0-00001-of-00002.gguf", QByteArray::fromStdString(shards[0])},
                              {"Q8_0/m-Q8_0-00002-of-00002.gguf", QByteArray::fromStdString(shards[1])}};
        const PlannedModel model = fetch("owner/name:Q8_0");
        QCOMPARE(model.name, "m-Q8_0");
        QCOMPARE(weightBytes(model), 4 * parameterCounts(model).total);
        hub_->server.files.last() = hub_->server.files.last().left(40);
        LAMELLA_VERIFY_ERROR(fetch("owner/name:Q8_0"), "cut short");
    }

    void safetensorsHeadersOverruleTheConfiguration() {
        const test::TinyFolder folder;
        folder.configure(R"({"dtype": "bfloat16"})");
        hub_->server.files.clear();
        for (const char* name : {"config.json", "model.safetensors"}) {
            hub_->server.files[name] = QByteArray::fromStdString(readFile(folder.path() / name));
        }
        hub_->server.files["model.safetensors"] += QByteArray(2'000'000, ' ');
        const PlannedModel model = fetch("owner/name");
        QCOMPARE(model.name, "name");
        QCOMPARE(model.format, "f32");
        QVERIFY(sent_ < 140'000);
        hub_->server.files.remove("model.safetensors");
        QCOMPARE(fetch("owner/name").format, "bf16");
        hub_->server.files.clear();
        LAMELLA_VERIFY_ERROR(fetch("owner/name"), "neither a config.json nor a GGUF file");
    }
};

LAMELLA_SUITE(HeadersTest);
#include "headers_test.moc"
