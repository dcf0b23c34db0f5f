#pragma once

#include "support/suite.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace lamella::test {

struct Outcome {
    /// -1 if a signal ended it.
    int code = -1;
    QString out;
    QString error;
};

/// Runs the real lamella-cli, with the Hub switched off.
Outcome runCli(const QStringList& arguments, const QByteArray& input = {},
               const QMap<QString, QString>& variables = {});

/// Adds --json. Fails the test unless the program succeeds and prints one object.
QJsonObject runJson(const QStringList& arguments);

Outcome outcomeOf(QProcess& process);

/// Returns the file's path.
QString saveFile(const QTemporaryDir& folder, const QString& name, const QByteArray& contents);

} // namespace lamella::test
