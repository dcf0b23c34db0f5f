#include "seeded_model.h"
#include "session/session.h"
#include "support/suite.h"

#include <QDir>
#include <QTemporaryDir>

using namespace lamella;

class PipelineCacheTest : public QObject {
    Q_OBJECT

    const QByteArray usersCache_ = qgetenv("XDG_CACHE_HOME");

    static std::vector<float> logitsWithCacheIn(const QString& folder) {
        qputenv("XDG_CACHE_HOME", folder.toLocal8Bit());
        const ModelSpec spec{
            .layers = 1, .hidden = 8, .ffn = 8, .heads = 1, .kvHeads = 1, .headDim = 8, .vocab = 8};
        Session session(test::seededModel(spec, DType::F32), {.device = "vulkan", .context = 8});
        Sequence sequence;
        const std::span<const float> logits = session.decode(sequence, 1);
        return {logits.begin(), logits.end()};
    }

    static QByteArray contentsOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

private slots:
    void cleanup() { qputenv("XDG_CACHE_HOME", usersCache_); }

    void aDamagedFileIsMadeAgain() {
        const QTemporaryDir folder;
        const std::vector<float> expected = logitsWithCacheIn(folder.path());
        const QFileInfoList files = QDir(folder.filePath("lamella/kernels")).entryInfoList(QDir::Files);
        QCOMPARE(files.size(), 1);
        const QString path = files.front().filePath();
        const QByteArray sound = contentsOf(path);
        QByteArray flipped = sound;
        flipped.back() ^= 1;
        for (const QByteArray& damaged : {flipped, sound.left(sound.size() / 2), QByteArray()}) {
            QFile file(path);
            QVERIFY(file.open(QIODevice::WriteOnly));
            file.write(damaged);
            file.close();
            QVERIFY(logitsWithCacheIn(folder.path()) == expected);
            QVERIFY(contentsOf(path) != damaged);
        }
    }

    void aFolderThatCannotBeWrittenIsNoError() {
        const QTemporaryDir folder;
        QFile obstacle(folder.filePath("lamella"));
        QVERIFY(obstacle.open(QIODevice::WriteOnly));
        QCOMPARE(logitsWithCacheIn(folder.path()).size(), 8U);
    }
};

LAMELLA_SUITE(PipelineCacheTest);
#include "pipeline_cache_test.moc"
