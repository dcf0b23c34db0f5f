#include "support/suite.h"

#include <map>

namespace lamella::test {
namespace {

std::map<std::string, SuiteFactory>& suites() {
    static std::map<std::string, SuiteFactory> registered;
    return registered;
}

} // namespace

bool registerSuite(const std::filesystem::path& sourceFile, SuiteFactory factory) {
    const std::string stem = sourceFile.stem();
    return suites().emplace(stem.substr(0, stem.rfind("_test")), std::move(factory)).second;
}

int runSuites(int argc, char** argv) {
    if (argc < 2) {
        int failures = 0;
        for (const auto& [name, factory] : suites()) {
            failures += QTest::qExec(factory().get());
        }
        return failures == 0 ? 0 : 1;
    }
    const auto suite = suites().find(argv[1]);
    if (suite == suites().end()) {
        fmt::print(stderr, "No suite is named {}.\n", argv[1]);
        return 2;
    }
    return QTest::qExec(suite->second().get(), argc - 1, argv + 1);
}

std::filesystem::path sourceFolder() {
    return qEnvironmentVariable("LAMELLA_SOURCE_FOLDER", LAMELLA_SOURCE_FOLDER).toStdString();
}

std::filesystem::path sharedFolder() {
    return sourceFolder().parent_path() / "shared";
}

bool runningInCi() {
    return qgetenv("CI") == "true";
}

QString errorFrom(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace lamella::test
