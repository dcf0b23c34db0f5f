#include "cli/program.h"

#include <QFile>
#include <QJsonDocument>

namespace lamella::test {

Outcome outcomeOf(QProcess& process) {
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

Outcome runCli(const QStringList& arguments, const QByteArray& input,
               const QMap<QString, QString>& variables) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("HF_HUB_OFFLINE", "1");
    for (const QString& name : variables.keys()) {
        environment.insert(name, variables[name]);
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(LAMELLA_CLI, arguments);
    process.write(input);
    process.closeWriteChannel();
    return outcomeOf(process);
}

QJsonObject runJson(const QStringList& arguments) {
    const Outcome outcome = runCli(arguments + QStringList{"--json"});
    const QJsonDocument document = QJsonDocument::fromJson(outcome.out.toUtf8());
    [&] { QVERIFY2(outcome.code == 0 && document.isObject(), qPrintable(outcome.error + outcome.out)); }();
    return document.object();
}

QString saveFile(const QTemporaryDir& folder, const QString& name, const QByteArray& contents) {
    QFile file(folder.filePath(name));
    [&] { QVERIFY(file.open(QIODevice::WriteOnly) && file.write(contents) == contents.size()); }();
    return file.fileName();
}

} // namespace lamella::test
