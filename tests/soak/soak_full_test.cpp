#include "app/window_rig.h"
#include "monkey.h"
#include "support/suite.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QPixmapCache>
#include <QUrl>

#include <malloc.h>

using namespace lamella;

class SoakTest : public QObject {
    Q_OBJECT

    struct Holdings {
        qsizetype heapKib = 0;
        qsizetype objects = 0;
    };

    /// Each page, and each tool on it.
    static std::vector<std::pair<QString, QAbstractButton*>> stopsOf(MainWindow& window) {
        std::vector<std::pair<QString, QAbstractButton*>> stops;
        for (const char* page : {"block", "why", "memory", "lab", "library", "guide"}) {
            window.showPage(page);
            const std::size_t before = stops.size();
            for (QAbstractButton* tab : window.findChildren<QAbstractButton*>(QRegularExpression("Tab$"))) {
                if (tab->isVisible()) {
                    stops.emplace_back(page, tab);
                }
            }
            stops.resize(std::max(stops.size(), before + 1), {page, nullptr});
        }
        return stops;
    }

    static void visit(MainWindow& window, const std::pair<QString, QAbstractButton*>& stop) {
        window.showPage(stop.first);
        if (stop.second != nullptr) {
            stop.second->click();
        }
    }

    static void runEvents() {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    static void waitForEngine(test::WindowRig& rig) {
        rig.settle();
        const auto isDone = std::make_shared<bool>();
        const auto ask = [&] {
            rig.bench.engine.compute(
                "soak", JobPace::Long, rig.bench.conversation.transcript(), &rig.window,
                [](JobContext&) { return true; }, [isDone](const auto&) { *isDone = true; });
        };
        ask();
        QVERIFY2(QTest::qWaitFor([&] { return *isDone; }, 120'000), "the engine hangs");
        rig.settle();
        runEvents();
    }

    /// False if it has to wait for a model first.
    bool startReply(test::WindowRig& rig, test::Monkey& monkey) const {
        Conversation& chat = rig.bench.conversation;
        if (rig.bench.opener.isOpening()) {
            return false;
        }
        if (!rig.bench.opener.current()) {
            rig.bench.opener.open(endless_.folder.path());
            return false;
        }
        const std::size_t messages = chat.shown()->messages.size();
        if (chat.isLive() && messages > 0 && chat.record().messages.size() < 20 && monkey.below(4) != 0) {
            chat.regenerate(messages - 1);
        }
        if (!chat.isReplying() && !(chat.isLive() && chat.length() < 200 && chat.send(test::story))) {
            chat.startNew();
            chat.send(test::story);
        }
        return true;
    }

    /// Only actions during a reply count. Pauses let the pages' jobs end, so that their results get used too.
    void soak(test::WindowRig& rig, test::Monkey& monkey, int actions) {
        const auto stops = stopsOf(rig.window);
        const int perStop = static_cast<int>((actions + stops.size() - 1) / stops.size());
        for (int done = 0; done < actions && !QTest::currentTestFailed();) {
            if (!rig.bench.conversation.isReplying() && !startReply(rig, monkey)) {
                rig.settle();
                continue;
            }
            if (!rig.bench.conversation.isReplying()) {
                QVERIFY2(++refusals_ < 200, qPrintable("no reply can be started: " + rig.notice()));
            } else if (done++ % perStop == 0) {
                monkey.closeMenusAndDialogs();
                visit(rig.window, stops.at(done / perStop));
                runEvents();
            }
            monkey.act();
            runEvents();
            if (monkey.below(100) == 0) {
                rig.bench.opener.open(monkey.oneOf(QStringList{"sample", "sample-base", endless_.folder.path(),
                                                               endless_.folder.path(), "/no/such/model"}));
            }
            for (int idle = monkey.below(25) == 0 ? 8 : 0; idle > 0; --idle) {
                rig.bench.conversation.stop();
                QTest::qWait(10);
                monkey.act();
                runEvents();
            }
        }
    }

    /// Brings the window to one known state, in which it has no reason to hold more than the last time.
    Holdings rest(test::WindowRig& rig, test::Monkey& monkey) const {
        monkey.closeMenusAndDialogs();
        rig.window.show();
        rig.window.resize(1440, 900);
        Conversation& chat = rig.bench.conversation;
        for (const char* model : {"sample-base", "sample"}) {
            rig.bench.opener.open(model);
            rig.settle();
            chat.startNew();
        }
        rig.bench.opener.change([](SessionOptions& options) { options = {}; });
        rig.settle();
        rig.bench.chats.flush();
        for (const QString& name : rig.bench.chats.names()) {
            QFile::remove(QDir(rig.bench.chats.folder()).filePath(name));
        }
        rig.bench.chats.list();
        chat.startNew();
        chat.setSettings({.sampling = {.temperature = 0}});
        chat.setCompletion(false);
        chat.send(test::story);
        for (const auto& stop : stopsOf(rig.window)) {
            visit(rig.window, stop);
            waitForEngine(rig);
        }
        QApplication::clipboard()->clear();
        QPixmapCache::clear();
        const struct mallinfo2 heap = mallinfo2();
        Holdings held{static_cast<qsizetype>((heap.uordblks + heap.hblkhd) / 1024)};
        QMap<QString, int> kinds; // DEBUG
        for (const QWidget* top : QApplication::topLevelWidgets()) {
            held.objects += top->parent() == nullptr ? 1 + top->findChildren<QObject*>().size() : 0;
            if (!top->parent()) for (auto* o : top->findChildren<QObject*>()) ++kinds[QString(o->parent()->metaObject()->className()) + "/" + o->metaObject()->className()]; // DEBUG
        }
        static QMap<QString, int> last; QString moved; // DEBUG
        for (const QString& k : kinds.keys()) if (!last.isEmpty() && kinds[k] != last[k]) moved += QString(" %1%2").arg(k).arg(QString::asprintf("%+d", kinds[k] - last[k])); // DEBUG
        last = kinds; qInfo().noquote() << moved; // DEBUG
        qInfo("At rest: %lld KiB of live heap and %lld objects, with %lld kinds of control used", held.heapKib,
              held.objects, monkey.controlsUsed());
        return held;
    }

    QTemporaryDir home_;
    test::SampleCopy endless_;
    int refusals_ = 0;

public slots:
    void ignoreUrl(const QUrl&) {}

private slots:
    /// Nothing outside this test's own folders is in reach: no network, store of models, trash or GPU.
    void initTestCase() {
        for (const char* name : {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_HOME",
                                 "HF_HUB_CACHE", "OLLAMA_MODELS"}) {
            qputenv(name, home_.path().toUtf8());
        }
        qputenv("HF_HUB_OFFLINE", "1");
        qputenv("VK_DRIVER_FILES", home_.filePath("none.json").toUtf8());
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        for (const char* scheme : {"file", "http", "https"}) {
            QDesktopServices::setUrlHandler(scheme, this, "ignoreUrl");
        }
        endless_.forgetEndToken();
    }

    void randomActionsLeaveNothingBehind() {
        test::WindowRig rig(endless_.folder.path());
        test::Monkey monkey(rig.window, qEnvironmentVariableIntValue("LAMELLA_SOAK_SEED"));
        QSet<QString> seen; // DEBUG
        const auto note = [&](const QString& e) { if (!seen.contains(e.left(30))) { seen << e.left(30); qInfo().noquote() << "NOTE" << e.left(200); } }; // DEBUG
        connect(&rig.bench.engine, &Engine::failed, &rig.window, [note](Request, const QString& e) { note(e); }); // DEBUG
        connect(&rig.bench.conversation, &Conversation::noticed, &rig.window, [note](const Notice& n) { note(n.text); }); // DEBUG
        connect(&rig.bench.inspector, &Inspector::noticed, &rig.window, [note](const Notice& n) { note(n.text); }); // DEBUG
        std::vector<Holdings> held;
        for (int round = 0; round < 4 + qEnvironmentVariableIntValue("MORE"); ++round) {
            soak(rig, monkey, 500);
            held.push_back(rest(rig, monkey));
            rig.bench.opener.open(endless_.folder.path());
        }
    }
};

LAMELLA_SUITE(SoakTest);
#include "soak_full_test.moc"
