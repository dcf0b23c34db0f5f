#pragma once

#include "base/error.h"

#include <QTest>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace lamella::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;
bool registerSuite(const std::filesystem::path& sourceFile, SuiteFactory factory);

/// `PROGRAM NAME [Qt Test options]` runs the suite in NAME_test.cpp; with no arguments, every suite.
int runSuites(int argc, char** argv);

/// The checkout, unless the variable LAMELLA_SOURCE_FOLDER names a copy of its test data.
std::filesystem::path sourceFolder();
/// Test data made by others, in `shared` beside the checkout.
std::filesystem::path sharedFolder();
bool runningInCi();

/// The message of the Error that `action` throws, or an empty string.
QString errorFrom(const std::function<void()>& action);

} // namespace lamella::test

#define LAMELLA_SUITE(Suite)                                                                                 \
    static const bool registered##Suite =                                                                    \
        lamella::test::registerSuite(__FILE__, [] { return std::make_unique<Suite>(); })

/// For the full suite: skips when something from outside the checkout is absent, but fails in CI.
#define LAMELLA_NEEDS(condition, reason)                                                                     \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            QVERIFY2(!lamella::test::runningInCi(), reason);                                                 \
            QSKIP(reason);                                                                                   \
        }                                                                                                    \
    } while (false)

#define LAMELLA_VERIFY_ERROR(statement, fragment)                                                            \
    do {                                                                                                     \
        const QString message = lamella::test::errorFrom([&] { statement; });                                \
        QVERIFY2(message.contains(fragment), qPrintable("the error was: " + message));                       \
    } while (false)
