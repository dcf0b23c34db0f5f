#include "hub_fixture.h"
#include "tiny_models.h"

#include "base/platform.h"
#include "hub/local_models.h"
#include "hub/names.h"
#include "support/suite.h"

#include <optional>

using namespace lamella;

class HubLibraryTest : public QObject {
    Q_OBJECT

    std::optional<test::HubFixture> hub_;

    void put(const std::string& path, const std::string& contents = test::TinyGguf().bytes()) const {
        hub_->write(hub_->home() / path, QByteArray::fromStdString(contents));
    }

    static QStringList titles() {
        QStringList titles;
        for (const LocalModel& model : findLocalModels()) {
            titles.append(model.title.c_str());
        }
        titles.sort();
        return titles;
    }

private slots:
    void init() { hub_.emplace(); }
    void cleanup() { hub_.reset(); }

    void lmStudiosWholeModelsAreListedAndOpenByTheirNames() {
        const std::vector<std::string> shards = test::TinyGguf().split(2);
        const std::string folder = ".lmstudio/models/maker/tiny GGUF/";
        put(folder + "tiny-F32.gguf");
        put(folder + "mmproj-F16.gguf");
        put(folder + "downloading_tiny-Q8_0.gguf.part");
        put(folder + "Q4/split-00001-of-00002.gguf", shards[0]);
        put(folder + "Q4/split-00002-of-00002.gguf", shards[1]);
        put(folder + "half-00001-of-00002.gguf", shards[0]);
        put(".lmstudio/models/maker/other/gemma.gguf", test::TinyGguf("gemma3").bytes());
        std::filesystem::copy(locateModel("sample"), hub_->home() / ".lmstudio/models/maker/tensors");
        std::filesystem::create_directory_symlink("loop", hub_->home() / ".lmstudio/models/loop");
        std::filesystem::create_directories(hub_->home() / ".lmstudio/models/empty/empty");

        std::map<std::string, LocalModel> models;
        for (const LocalModel& model : listLocalModels()) {
            QVERIFY(model.store == ModelStore::LmStudio);
            QCOMPARE(locateModel(model.name), model.path);
            models[model.title] = model;
        }
        QCOMPARE(titles(), QStringList({"maker/gemma", "maker/split", "maker/tensors", "maker/tiny-F32"}));
        QCOMPARE(models["maker/split"].bytes, shards[0].size() + shards[1].size());
        QCOMPARE(models["maker/split"].format, "F32");
        QCOMPARE(models["maker/tensors"].parameters, 1'328'832U);
        QVERIFY(models["maker/gemma"].problem.find("gemma3") != std::string::npos);
        QVERIFY(hub_->server.requests.empty());
    }

    void lmStudiosOwnSettingsSayWhereToLook() {
        const std::string home = hub_->home();
        put(".cache/lm-studio/models/a/a/early.gguf");
        put("moved/models/a/a/moved.gguf");
        put("disk/a/a/chosen.gguf");
        QCOMPARE(titles(), QStringList({"a/early"}));
        put(".lmstudio-home-pointer", "\xEF\xBB\xBF" + home + "/moved\r\n");
        put("moved/settings.json", "\xEF\xBB\xBF{\"downloadsFolder\": \"" + home + "/disk\"}\r\n");
        std::filesystem::create_directory_symlink("moved", hub_->home() / ".lmstudio");
        QCOMPARE(titles(), QStringList({"a/chosen", "a/early", "a/moved"}));
        for (const char* damaged : {"{", "[]", R"({"downloadsFolder": 1})", R"({"downloadsFolder": ""})"}) {
            put("moved/settings.json", damaged);
            QCOMPARE(titles(), QStringList({"a/early", "a/moved"}));
        }
    }

    void findingOpensNoWeightsAndCanBeCancelled() {
        put(".lmstudio/models/a/a/broken.gguf", "not a model");
        const LocalModel found = findLocalModels().at(0);
        QCOMPARE(found.problem, "");
        QCOMPARE(found.bytes, 11U);
        QVERIFY(!examined(found).problem.empty());
        hub_->stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, findLocalModels({.stop = hub_->stop.get_token()}));
    }

    void aBrowsersAddressIsAnId() {
        const auto idOf = [](const std::string& page) {
            const auto id = hub::parseHubId("https://huggingface.co/" + page);
            return id ? id->text() : "none";
        };
        for (const char* page : {"a/b", "a/b/", "a/b/tree/main", "a/b/tree/main/"}) {
            QCOMPARE(idOf(page), "a/b");
        }
        QCOMPARE(idOf("a/b/blob/main/m-Q8_0.gguf"), "a/b:m-Q8_0.gguf");
        QCOMPARE(idOf("a/b/resolve/main/Q8_0/m.gguf?download=true"), "a/b:m.gguf");
        // Each of these means something other than the main branch's usual model.
        for (const char* page : {"a/b/tree/v2", "a/b/blob/v2/m.gguf", "a/b/tree/main/Q8_0", "datasets/a/b",
                                 "a/b?show_file_info=m.gguf", "a/b/blob/main/", "a"}) {
            QCOMPARE(idOf(page), "none");
        }
        QVERIFY(!hub::parseHubId("https://example.org/name"));
    }

    void discardingSparesWholeFilesAndRunningDownloads() {
        const std::filesystem::path snapshot = hub_->pull();
        const std::filesystem::path blobs = hub_->repository() / "blobs";
        hub_->write(blobs / "left.incomplete", "part");
        hub_->write(blobs / "running.incomplete", "part");
        const auto lock = FileLock::tryToTake(hub_->home() / "hub/.locks/models--owner--name/running.lock");
        discardUnfinishedFiles("owner/name:Q8_0");
        QVERIFY(!std::filesystem::exists(blobs / "left.incomplete"));
        QVERIFY(std::filesystem::exists(blobs / "running.incomplete"));
        QVERIFY(hub_->holdsWeights(snapshot));
    }
};

LAMELLA_SUITE(HubLibraryTest);
#include "hub_library_test.moc"
