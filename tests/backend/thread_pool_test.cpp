#include "backend/cpu/thread_pool.h"
#include "support/suite.h"

#include <QDir>

#include <random>

using namespace lamella;

class ThreadPoolTest : public QObject {
    Q_OBJECT

    static bool othersAreAsleep() {
        int running = 0;
        for (const QString& thread : QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            QFile status("/proc/self/task/" + thread + "/stat");
            running += status.open(QIODevice::ReadOnly) && status.readAll().contains(") R ") ? 1 : 0;
        }
        return running == 1;
    }

private slots:
    void eachTaskRunsOnce() {
        std::mt19937 random(5);
        for (const std::uint32_t threads : {1U, 2U, 7U}) {
            cpu::ThreadPool pool(threads);
            for (int job = 0; job < 2000; ++job) {
                std::vector<int> runs(random() % (job % 50 == 0 ? 5000 : 12));
                pool.run(runs.size(), [&](std::uint32_t index) { ++runs[index]; });
                QVERIFY(runs == std::vector(runs.size(), 1));
            }
        }
    }

    void itsThreadsRestWhenIdleAndAllWakeForAJob() {
        cpu::ThreadPool pool(3);
        for (int round = 0; round < 3; ++round) {
            QTRY_VERIFY(othersAreAsleep());
            // No task ends until each has a thread of its own.
            std::atomic<int> started = 0;
            pool.run(3, [&](std::uint32_t) {
                for (++started; started < 3;) {
                    std::this_thread::yield();
                }
            });
        }
    }
};

LAMELLA_SUITE(ThreadPoolTest);
#include "thread_pool_test.moc"
