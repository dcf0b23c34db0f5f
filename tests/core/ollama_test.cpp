#include "hub_fixture.h"
#include "tiny_models.h"

#include "hub/local_models.h"
#include "support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <optional>

using namespace lamella;

class OllamaTest : public QObject {
    Q_OBJECT

    std::optional<test::HubFixture> hub_;

    std::filesystem::path store() const { return hub_->home() / "ollama"; }

    std::filesystem::path blobOf(const std::string& contents) const {
        return store() / "blobs" / ("sha256-" + digestOf(contents).toStdString());
    }

    static QByteArray digestOf(const std::string& contents) {
        return test::HubServer::digestOf(".gguf", QByteArray::fromStdString(contents));
    }

    /// The model layer is the tiny GGUF file unless it is given.
    std::filesystem::path add(const std::string& path, std::map<QString, std::string> layers = {}) const {
        layers.emplace("model", test::TinyGguf().bytes());
        QJsonArray listed;
        for (const auto& [type, contents] : layers) {
            hub_->write(blobOf(contents), QByteArray::fromStdString(contents));
            listed.append(QJsonObject{{"mediaType", "application/vnd.ollama.image." + type},
                                      {"digest", "sha256:" + QString(digestOf(contents))}});
        }
        hub_->write(store() / "manifests" / path, QJsonDocument(QJsonObject{{"layers", listed}}).toJson());
        return store() / "manifests" / path;
    }

    std::shared_ptr<const Model> openTiny(std::map<QString, std::string> layers) const {
        add("registry.ollama.ai/library/tiny/latest", std::move(layers));
        return Model::open(locateModel("tiny"));
    }

private slots:
    void init() { hub_.emplace(); }
    void cleanup() { hub_.reset(); }

    void everyFormOfNameIsFoundWithNoRequest() {
        const auto latest = add("registry.ollama.ai/library/tiny/latest");
        const auto tagged = add("registry.ollama.ai/library/tiny3.2/1b");
        const auto users = add("registry.ollama.ai/user/tiny/q4");
        const auto hubs = add("hf.co/Owner/Name-GGUF/Q4_K_M");
        QCOMPARE(locateModel("tiny"), latest);
        QCOMPARE(locateModel("registry.ollama.ai/library/tiny:latest"), latest);
        QCOMPARE(locateModel("tiny3.2:1B"), tagged);
        QCOMPARE(locateModel("user/tiny:q4"), users);
        QCOMPARE(locateModel("hf.co/Owner/Name-GGUF:Q4_K_M"), hubs);
        QCOMPARE(locateModel(Model::open(tagged)->folder), tagged);
        LAMELLA_VERIFY_ERROR(locateModel("tiny3.2"), "Choose tiny3.2:1b");
        QVERIFY(hub_->server.requests.empty());

        qunsetenv("OLLAMA_MODELS");
        std::filesystem::create_directory(hub_->home() / ".ollama");
        std::filesystem::rename(store(), hub_->home() / ".ollama/models");
        QCOMPARE(Model::open(locateModel("tiny"))->name, "tiny:latest");
    }

    void aBlobOpensByItsFirstBytes() {
        add("registry.ollama.ai/library/tiny/latest", {{"system", "Be brief."}});
        const auto model = Model::open(locateModel(blobOf(test::TinyGguf().bytes())));
        QCOMPARE(model->spec.hidden, 32U);
        QVERIFY(model->systemPrompt.empty());
        LAMELLA_VERIFY_ERROR(Model::open(locateModel(blobOf("Be brief."))), "is not a GGUF file");
    }

    void theSystemPromptOpensAChatThatHasNone() {
        const auto textOf = [](const auto& model, const std::vector<Message>& chat) {
            return model->chatPrompt(chat).text;
        };
        const auto model = openTiny({{"system", "S"}, {"template", "{{ .Prompt }}"}, {"license", "L"}});
        QCOMPARE(textOf(model, {{"user", "a"}}), "<s>[system]S</s>[user]a</s>");
        QCOMPARE(textOf(model, {{"system", "own"}, {"user", "a"}}), "<s>[system]own</s>[user]a</s>");
        const char* usersOnly =
            "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}"
            "{% endif %}[{{ m.content }}]{% endfor %}";
        const std::string file = test::TinyGguf().with({{"tokenizer.chat_template", usersOnly}}).bytes();
        QCOMPARE(textOf(openTiny({{"system", "S"}, {"model", file}}), {{"user", "a"}}), "[S\n\na]");
    }

    void parametersGoOnTopOfTheFilesOwn() {
        const auto model = openTiny(
            {{"model",
              test::TinyGguf().with({{"general.sampling.temp", 0.9}, {"general.sampling.top_k", 7}}).bytes()},
             {"params",
              R"({"temperature": 0.5, "repeat_penalty": 1.25, "num_ctx": 8, "stop": ["<|stop|>", "USER:"]})"}});
        QCOMPARE(model->sampling.temperature, 0.5F);
        QCOMPARE(model->sampling.repetitionPenalty, 1.25F);
        QCOMPARE(model->sampling.topK, 7U);
        QCOMPARE(model->endTokens, Tokens({2, 3, 4}));
        QCOMPARE(model->stopStrings, std::vector<std::string>({"<|stop|>", "USER:"}));
        QCOMPARE(model->spec.trainedContext, 64U);
    }

    void whatIsNotAppliedOrNotThereIsRefusedByName() {
        LAMELLA_VERIFY_ERROR(openTiny({{"adapter", "GGUF"}}), "does not apply: \"adapter\"");
        QCOMPARE(openTiny({{"params", R"({"mirostat": 2})"}})->unsupportedSampler, "mirostat");
        const auto manifest = add("registry.ollama.ai/library/tiny/latest");
        std::filesystem::remove(blobOf(test::TinyGguf().bytes()));
        LAMELLA_VERIFY_ERROR(Model::open(manifest), "ollama pull tiny:latest");
        hub_->write(manifest, R"({"layers": [{"mediaType": "model", "digest": "sha256:../../x"}]})");
        LAMELLA_VERIFY_ERROR(Model::open(manifest), "digest");
    }

    void bothStoresAreListedUnderNamesThatOpen() {
        QVERIFY(listLocalModels().empty());
        const std::string file = test::TinyGguf().bytes();
        hub_->server.files["tiny-Q8_0.gguf"] = QByteArray::fromStdString(file);
        hub_->pull();
        hub_->serving([] { return pullModel("owner/name:Q8_0"); });
        add("registry.ollama.ai/library/other/2b", {{"model", test::TinyGguf("gemma3").bytes()}});
        add("registry.ollama.ai/library/tiny/latest");
        hub_->server.requests.clear();

        const std::vector<LocalModel> models = listLocalModels();
        QStringList names;
        for (const LocalModel& model : models) {
            names.append(model.name.c_str());
            QCOMPARE(locateModel(model.name), model.path);
        }
        QCOMPARE(names, QStringList({"owner/name:Q8_0", "owner/name", "other:2b", "tiny:latest"}));
        QVERIFY(models[2].problem.find("gemma3") != std::string::npos);
        QCOMPARE(models[3].bytes, file.size());
        QCOMPARE(models[3].format, "F32");
        QVERIFY(hub_->server.requests.empty());
    }
};

LAMELLA_SUITE(OllamaTest);
#include "ollama_test.moc"
