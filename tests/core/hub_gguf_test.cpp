#include "hub_fixture.h"
#include "tiny_models.h"

#include "base/files.h"
#include "support/suite.h"

#include <algorithm>
#include <optional>

using namespace lamella;

class HubGgufTest : public QObject {
    Q_OBJECT

    std::optional<test::HubFixture> hub_;

    /// Each file holds its own name.
    void offer(const QByteArrayList& names) {
        hub_->server.files.clear();
        for (const QByteArray& name : names) {
            hub_->server.files[name] = name;
        }
    }

    static std::filesystem::path locate(const std::string& model) {
        return test::HubFixture::serving([&] { return locateModel(model); });
    }

private slots:
    void init() { hub_.emplace(); }
    void cleanup() { hub_.reset(); }

    void aTagChoosesOneFile() {
        offer({"m-bf16.gguf", "m.f16.gguf", "mmproj-F16.gguf", "m-Q4_0.gguf", "m-Q4_0_4_4.gguf",
               "m-Q6_K_L.gguf", "m-Q6_K.gguf", "m-Q8_0-imat.gguf", "a-Q2_K.gguf", "b-Q2_K.gguf"});
        for (const auto& [tag, name] : {std::pair{"F16", "m.f16.gguf"},
                                        {"q4_0", "m-Q4_0.gguf"},
                                        {"Q6_K", "m-Q6_K.gguf"},
                                        {"Q8_0", "m-Q8_0-imat.gguf"}}) {
            QCOMPARE(readFile(locate(std::string("owner/name:") + tag)), name);
        }
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q2_K"), "after the colon: a-Q2_K, b-Q2_K.");
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q5_1"), "Q4_0, Q4_0_4_4, Q6_K, Q6_K_L");
        QCOMPARE(readFile(locate("hf.co/owner/name:b-Q2_K.gguf")), "b-Q2_K.gguf");
        QCOMPARE(std::ranges::count(hub_->server.requests, "GET /content",
                                    [](const test::HubRequest& request) {
                                        return request.method + ' ' + request.target.left(8);
                                    }),
                 5);
    }

    void withNoTagItIsTheUsualCompromiseAndThenNeedsNoServer() {
        for (const char* other : {"README.md", "config.json"}) {
            std::filesystem::remove_all(hub_->repository());
            offer({"m-Q2_K.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf", other});
            const auto file = locate("owner/name");
            QCOMPARE(file.filename(), "m-Q4_K_M.gguf");
            hub_->server.requests.clear();
            QCOMPARE(locate("owner/name"), file);
            QCOMPARE(locate("owner/name:Q4_K_M"), file);
            QVERIFY(hub_->server.requests.empty());
        }
        qputenv("HF_HUB_OFFLINE", "1");
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q8_0"), "offline");
    }

    void withNoTagSafetensorsComeFirst() {
        hub_->server.files["m-Q8_0.gguf"] = "GGUF";
        locate("owner/name:Q8_0");
        QVERIFY(hub_->holdsWeights(hub_->locate()));
    }

    void aSplitModelInAFolderOpensThroughTheCachesLinks() {
        const std::vector<std::string> shards = test::TinyGguf().split(2);
        hub_->server.files = {{"Q8_0/m-Q8_0-00001-of-00002.gguf", QByteArray::fromStdString(shards[0])}};
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q8_0"), "has no Q8_0/m-Q8_0-00002-of-00002.gguf");
        hub_->server.files["Q8_0/m-Q8_0-00002-of-00002.gguf"] = QByteArray::fromStdString(shards[1]);
        const auto first = locate("owner/name:Q8_0");
        QVERIFY(std::filesystem::is_symlink(first));
        QCOMPARE(Model::open(first)->weights.size(), 11U);
        std::filesystem::remove(first.parent_path() / "m-Q8_0-00002-of-00002.gguf");
        QCOMPARE(Model::open(locate("owner/name:Q8_0"))->name, "m-Q8_0");
    }

    void aListedNameStaysInItsFolder() {
        offer({"../m-Q8_0.gguf", "/m-Q8_0.gguf", "a/../../m-Q8_0.gguf", "a\\m-Q8_0.gguf"});
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q8_0"), "has no GGUF files");
        offer({"m-Q8_0.gguf"});
        hub_->server.commit = "../x";
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q8_0"), "cannot be read");
        QVERIFY(!std::filesystem::exists(hub_->repository()));
    }

    void aGatedListIsExplained() {
        hub_->server.tamper = [](const auto&, test::HubReply& reply) {
            reply = {403, {{"X-Error-Code", "GatedRepo"}}};
        };
        LAMELLA_VERIFY_ERROR(locate("owner/name:Q8_0"), "Accept its terms");
    }
};

LAMELLA_SUITE(HubGgufTest);
#include "hub_gguf_test.moc"
