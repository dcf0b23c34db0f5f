#include "hub_fixture.h"

#include "base/files.h"

#include <QEventLoop>
#include <QRandomGenerator>
#include <QThread>

#include <array>
#include <fstream>
#include <future>

namespace lamella::test {
namespace {

/// Sockets need an application, which the core tests do not otherwise have.
std::unique_ptr<QCoreApplication> applicationIfAbsent() {
    static int count = 0;
    return QCoreApplication::instance() ? nullptr : std::make_unique<QCoreApplication>(count, nullptr);
}

constexpr std::array hubVariables{"HF_ENDPOINT",
                                  "HF_HOME",
                                  "HF_HUB_CACHE",
                                  "HF_HUB_OFFLINE",
                                  "HF_TOKEN",
                                  "HF_TOKEN_PATH",
                                  "HUGGINGFACE_HUB_CACHE",
                                  "HUGGING_FACE_HUB_TOKEN",
                                  "TRANSFORMERS_OFFLINE",
                                  "XDG_CACHE_HOME",
                                  "OLLAMA_MODELS",
                                  "HOME",
                                  "no_proxy"};

} // namespace

HubFixture::HubFixture() : application_(applicationIfAbsent()) {
    for (const char* name : hubVariables) {
        savedEnvironment_[name] = qgetenv(name);
        qunsetenv(name);
    }
    qputenv("HOME", home().c_str());
    qputenv("HF_HOME", home().c_str());
    qputenv("HF_ENDPOINT", server.address() + '/');
    qputenv("no_proxy", "*");
    qputenv("OLLAMA_MODELS", (home() / "ollama").c_str());

    QRandomGenerator random(1);
    while (weights.size() < 2'000'000) {
        weights += QByteArray::number(random.generate64());
    }
    server.files = {{"config.json", "{}"},          {"tokenizer.json", "[]"},
                    {"chat_template.jinja", ""},    {"generation_config.json", "{ }"},
                    {"model.safetensors", weights}, {"consolidated.safetensors", "a second copy"}};
}

HubFixture::~HubFixture() {
    for (const char* name : hubVariables) {
        const QByteArray value = savedEnvironment_.value(name);
        value.isNull() ? qunsetenv(name) : qputenv(name, value);
    }
}

std::filesystem::path HubFixture::serving(const std::function<std::filesystem::path()>& action) {
    std::packaged_task<std::filesystem::path()> task(action);
    const std::unique_ptr<QThread> thread(QThread::create(std::ref(task)));
    QEventLoop loop;
    QObject::connect(thread.get(), &QThread::finished, &loop, &QEventLoop::quit);
    thread->start();
    loop.exec();
    thread->wait();
    return task.get_future().get();
}

std::filesystem::path HubFixture::locate(ModelFiles files, const Progress& progress) {
    return serving([&] { return locateModel("owner/name", files, progress); });
}

std::filesystem::path HubFixture::pull() {
    return serving([] { return pullModel("owner/name"); });
}

void HubFixture::write(const std::filesystem::path& path, const QByteArray& contents) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << contents.toStdString();
}

std::filesystem::path HubFixture::partialWeights() const {
    return repository() / "blobs" /
           (HubServer::digestOf("model.safetensors", weights) + ".incomplete").toStdString();
}

bool HubFixture::holdsWeights(const std::filesystem::path& snapshot) const {
    return readFile(snapshot / "model.safetensors") == weights.toStdString();
}

bool HubFixture::sendsWeights(const HubRequest& request) {
    return request.method == "GET" && request.target == "/content/model.safetensors?signed=1";
}

} // namespace lamella::test
