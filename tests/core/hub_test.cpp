#include "hub_fixture.h"

#include "base/files.h"
#include "base/platform.h"
#include "support/suite.h"

#include <algorithm>
#include <optional>
#include <set>

using namespace lamella;

class HubTest : public QObject {
    Q_OBJECT

    std::optional<test::HubFixture> hub_;

    static std::set<std::string> namesIn(const std::filesystem::path& folder) {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            names.insert(entry.path().filename());
        }
        return names;
    }

private slots:
    void init() { hub_.emplace(); }
    void cleanup() { hub_.reset(); }

    void localModelsNeedNoServer() {
        const auto folder = hub_->home() / "my model";
        hub_->write(hub_->home() / "blobs/1234", "{}");
        std::filesystem::create_directory(folder);
        std::filesystem::create_symlink("../blobs/1234", folder / "config.json");
        QCOMPARE(locateModel("sample"), resourceFolder() / "sample");
        QCOMPARE(locateModel(folder / "").string(), folder.string());
        QCOMPARE(locateModel(folder / "config.json"), folder);
        QCOMPARE(locateModel("~/my model"), folder);
        hub_->write(folder / "other.gguf", "GGUF");
        QCOMPARE(locateModel(folder / "other.gguf"), folder / "other.gguf");
    }

    void whatIsNeitherPathNorIdIsExplained() {
        for (const char* model :
             {"", "gpt2", "/no/where", "./a", "../a", "a/b/c", "a--b/c", "a/b?c", "a/b.json"}) {
            LAMELLA_VERIFY_ERROR(hub_->serving([&] { return locateModel(model); }), "no file or folder");
        }
        LAMELLA_VERIFY_ERROR(pullModel("owner/.."), "owner/name");
        QVERIFY(hub_->server.requests.empty());
    }

    void theLayoutIsTheStandardOne() {
        const auto snapshot = hub_->locate();
        const std::string commit = hub_->server.commit.toStdString();
        QCOMPARE(snapshot, hub_->repository() / "snapshots" / commit);
        QCOMPARE(readFile(hub_->repository() / "refs/main"), commit);
        QVERIFY(hub_->holdsWeights(snapshot));
        // The id that Git gives to an empty file.
        QCOMPARE(std::filesystem::read_symlink(snapshot / "chat_template.jinja").string(),
                 "../../blobs/e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
        const std::set<std::string> needed{"chat_template.jinja", "config.json", "generation_config.json",
                                           "model.safetensors", "tokenizer.json"};
        QCOMPARE(namesIn(snapshot), needed);
        QVERIFY(namesIn(hub_->repository() / ".no_exist" / commit).contains("tokenizer_config.json"));
        const auto atMain = [](const test::HubRequest& request) { return request.target.contains("/main/"); };
        QCOMPARE(std::ranges::count_if(hub_->server.requests, atMain), 1);
    }

    void theEnvironmentChoosesTheCache() {
        const auto root = [&] { return hub_->locate().parent_path().parent_path().parent_path(); };
        qunsetenv("HF_HOME");
        QCOMPARE(root(), hub_->home() / ".cache/huggingface/hub");
        qputenv("XDG_CACHE_HOME", "~/xdg");
        QCOMPARE(root(), hub_->home() / "xdg/huggingface/hub");
        qputenv("HF_HUB_CACHE", "~/own");
        QCOMPARE(root(), hub_->home() / "own");
        hub_->write(hub_->home() / "file", "");
        qputenv("HF_HUB_CACHE", "~/file");
        LAMELLA_VERIFY_ERROR(root(), "HF_HUB_CACHE");
    }

    void aCompleteModelOpensWithNoRequest() {
        const auto snapshot = hub_->locate();
        hub_->server.requests.clear();
        QCOMPARE(hub_->locate(), snapshot);
        QVERIFY(hub_->server.requests.empty());
    }

    void weightsWaitUntilTheyAreNeeded() {
        QVERIFY(!namesIn(hub_->locate(ModelFiles::WithoutWeights)).contains("model.safetensors"));
        QVERIFY(hub_->holdsWeights(hub_->locate()));
    }

    void anotherProgramsCopyOpensOfflineAndIsCompletedOnline() {
        qputenv("HF_HUB_OFFLINE", "True");
        LAMELLA_VERIFY_ERROR(hub_->locate(), "offline");
        const auto snapshot = hub_->repository() / "snapshots" / hub_->server.commit.toStdString();
        hub_->write(hub_->repository() / "refs/main", hub_->server.commit + "\r\n");
        for (const char* name : {"config.json", "tokenizer.json", "model.safetensors"}) {
            hub_->write(snapshot / name, hub_->server.files[name]);
        }
        QCOMPARE(hub_->locate(), snapshot);
        QVERIFY(hub_->server.requests.empty());
        qunsetenv("HF_HUB_OFFLINE");
        hub_->server.tamper = [](const auto&, test::HubReply& reply) { reply = {401}; };
        QCOMPARE(hub_->locate(), snapshot);
        hub_->server.tamper = [](const test::HubRequest& request, test::HubReply& reply) {
            reply.status = request.method == "GET" ? 400 : reply.status;
        };
        LAMELLA_VERIFY_ERROR(hub_->locate(), "did not send generation_config.json");
        hub_->server.tamper = nullptr;
        QVERIFY(namesIn(hub_->locate()).contains("generation_config.json"));
    }

    void anUpdateFetchesOnlyWhatChangedAndAFailedOneChangesNothing() {
        const auto first = hub_->pull();
        hub_->server.commit.fill('b');
        hub_->server.files.remove("tokenizer.json");
        LAMELLA_VERIFY_ERROR(hub_->pull(), "has no tokenizer.json");
        QCOMPARE(hub_->locate(), first);
        hub_->server.files["tokenizer.json"] = "[1]";
        hub_->pull();
        QCOMPARE(readFile(hub_->locate() / "tokenizer.json"), "[1]");
        QCOMPARE(std::ranges::count_if(hub_->server.requests, test::HubFixture::sendsWeights), 1);
    }

    void pullingRepairsATruncatedFile() {
        std::filesystem::resize_file(hub_->pull() / "model.safetensors", 10);
        QVERIFY(hub_->holdsWeights(hub_->pull()));
    }

    void aBareTokenizerIsFetchedOnlyWhereThereIsNoOther() {
        hub_->server.files["tokenizer.model"] = "pieces";
        QVERIFY(!namesIn(hub_->pull()).contains("tokenizer.model"));
        hub_->server.commit.fill('b');
        hub_->server.files.remove("tokenizer.json");
        QCOMPARE(readFile(hub_->pull() / "tokenizer.model"), "pieces");
        hub_->server.requests.clear();
        hub_->locate();
        QVERIFY(hub_->server.requests.empty());
    }

    void shardsFollowTheIndex() {
        hub_->server.files.insert({{"model.safetensors.index.json",
                                    R"({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}})"},
                                   {"1.safetensors", "one"},
                                   {"2.safetensors", "two"}});
        const auto snapshot = hub_->locate();
        QCOMPARE(readFile(snapshot / "1.safetensors") + readFile(snapshot / "2.safetensors"), "onetwo");
        QVERIFY(!namesIn(snapshot).contains("model.safetensors"));
    }

    void aServersNamesStayInTheirFolder() {
        for (const QByteArray shard : {R"("../x.safetensors")", R"("a/x.safetensors")", R"("..")", "7"}) {
            hub_->server.files["model.safetensors.index.json"] = R"({"weight_map": {"a": )" + shard + "}}";
            LAMELLA_VERIFY_ERROR(hub_->pull(), "its own folder");
        }
        for (const char* header : {"X-Repo-Commit", "X-Linked-Etag"}) {
            hub_->server.tamper = [=](const auto&, test::HubReply& reply) { reply.headers[header] = "../x"; };
            LAMELLA_VERIFY_ERROR(hub_->pull(), "no commit, checksum");
        }
    }

    void theTokenGoesToTheEndpointAlone() {
        hub_->write(hub_->home() / "token", "\xEF\xBB\xBFhf_saved\r\n");
        hub_->locate();
        QVERIFY(std::ranges::any_of(hub_->server.requests, test::HubFixture::sendsWeights));
        for (const test::HubRequest& request : hub_->server.requests) {
            const bool atEndpoint = "http://" + request.headers["host"] == hub_->server.address();
            QCOMPARE(request.headers["authorization"], atEndpoint ? "Bearer hf_saved" : "");
        }
        qputenv("HF_TOKEN", "hf_set");
        hub_->pull();
        QCOMPARE(hub_->server.requests.back().headers["authorization"], "Bearer hf_set");
        qputenv("HF_TOKEN", "two\nlines");
        LAMELLA_VERIFY_ERROR(hub_->pull(), "not one word");
    }

    void refusalsGetTheirOwnAdviceAndNoRetry() {
        test::HubReply refusal{403, {{"X-Error-Code", "GatedRepo"}, {"X-Error-Message", "Ask\x1b first"}}};
        hub_->server.tamper = [&](const auto&, test::HubReply& reply) { reply = refusal; };
        LAMELLA_VERIFY_ERROR(hub_->locate(), "Ask first\"). Accept its terms");
        refusal = {401, {{"X-Error-Code", "RepoNotFound"}}};
        LAMELLA_VERIFY_ERROR(hub_->locate(), "Check the spelling");
        QCOMPARE(hub_->server.requests.size(), 2U);
        refusal = {308, {{"Location", "/again"}}};
        LAMELLA_VERIFY_ERROR(hub_->locate(), "endlessly");
    }
};

LAMELLA_SUITE(HubTest);
#include "hub_test.moc"
