#pragma once

#include "hub_server.h"

#include "hub/hub.h"

#include <QCoreApplication>
#include <QTemporaryDir>

#include <filesystem>
#include <memory>
#include <stop_token>

namespace lamella::test {

/// A server that holds the model `owner/name`, and an environment that points at it and at an empty cache.
class HubFixture {
public:
    HubFixture();
    ~HubFixture();

    /// Runs `action` on another thread, so that the server can answer it.
    static std::filesystem::path serving(const std::function<std::filesystem::path()>& action);
    static std::filesystem::path locate(ModelFiles files = ModelFiles::All, const Progress& progress = {});
    static std::filesystem::path pull();
    static void write(const std::filesystem::path& path, const QByteArray& contents);

    std::filesystem::path home() const { return home_.path().toStdString(); }
    std::filesystem::path repository() const { return home() / "hub/models--owner--name"; }
    std::filesystem::path partialWeights() const;
    bool holdsWeights(const std::filesystem::path& snapshot) const;
    /// Whether this is the request that the weights' bytes are sent for.
    static bool sendsWeights(const HubRequest& request);

private:
    std::unique_ptr<QCoreApplication> application_;
    QTemporaryDir home_;
    HttpHeaders savedEnvironment_;

public:
    HubServer server;
    QByteArray weights;
    std::stop_source stop;
};

} // namespace lamella::test
