#include "analysis/benchmark.h"
#include "block/block_page.h"
#include "block_rig.h"
#include "hub/hub.h"
#include "support/suite.h"
#include "window_rig.h"

#include <QElapsedTimer>
#include <QTimer>

#include <algorithm>

using namespace lamella;

/// Prints the figures of docs/block.md. It checks what was shown, and never a time.
class BlockSpeedFullTest : public QObject {
    Q_OBJECT

    static void report(const char* name, std::vector<double> times) {
        std::ranges::sort(times);
        qInfo("%s: median %.1f ms, most %.1f ms, of %zu", name, times[times.size() / 2], times.back(),
              times.size());
    }

    static void spinUntil(const std::function<bool()>& isDone) {
        // Painting an answer may ask for another.
        do {
            while (!isDone()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
            QCoreApplication::processEvents();
        } while (!isDone());
    }

    /// The gaps between the ticks of a 1 ms timer, while `work` runs the event loop.
    static std::vector<double> stallsDuring(const std::function<void()>& work) {
        std::vector<double> gaps;
        QElapsedTimer since;
        QTimer tick;
        tick.setTimerType(Qt::PreciseTimer);
        connect(&tick, &QTimer::timeout, &tick, [&] {
            gaps.push_back(static_cast<double>(since.nsecsElapsed()) / 1e6);
            since.start();
        });
        since.start();
        tick.start(1);
        work();
        return gaps;
    }

    /// Each step of a layer, from the key until the window is painted and `isShown`.
    static std::vector<double> timeSteps(Selection& selection, const std::function<void()>& settle,
                                         const std::function<bool()>& isShown) {
        std::vector<double> times;
        for (std::uint32_t layer = 10; layer < 14; ++layer) {
            selection.setStep(Step::Input);
            selection.setLayer(layer);
            settle();
            while (selection.step() != Step::FeedForwardSum) {
                times.push_back(millisecondsFor([&] {
                    selection.moveStep(1);
                    QCoreApplication::processEvents();
                    spinUntil(isShown);
                }));
                settle();
            }
        }
        return times;
    }

private slots:
    void smolLm2At2048Tokens() {
        const QString problem = test::errorFrom([] { locateModel("HuggingFaceTB/SmolLM2-135M-Instruct"); });
        LAMELLA_NEEDS(problem.isEmpty(), qPrintable(problem));
        test::WindowRig rig("HuggingFaceTB/SmolLM2-135M-Instruct");
        Selection& selection = rig.bench.selection;
        const auto* page = rig.window.findChild<BlockPage*>();
        const auto* detail = rig.window.findChild<QWidget*>("blockDetail");
        const auto settle = [&] {
            QCoreApplication::processEvents();
            spinUntil([&] {
                return !rig.bench.conversation.isReplying() && !rig.bench.inspector.isWaiting() &&
                       !page->isWorking();
            });
        };
        MessageBox& box = rig.window.chat().messageBox();
        box.setSampling({.temperature = 0});
        std::size_t longest = 2100;
        connect(&rig.bench.conversation, &Conversation::transcriptChanged, &rig.window, [&] {
            if (rig.transcript().tokens.size() > longest) {
                rig.bench.conversation.stop();
            }
        });
        box.send(QString(test::story + ' ').repeated(73));
        settle();
        QVERIFY(rig.transcript().tokens.size() > 2048);

        std::vector<double> clicks;
        selection.setStep(Step::Attention);
        for (std::uint32_t token = 2028; token < 2048; ++token) {
            clicks.push_back(millisecondsFor([&] {
                selection.setToken(token);
                settle();
            }));
            QCOMPARE(rig.bench.inspector.inspection()->trace.position, token);
            QVERIFY(detail->accessibleDescription().contains("other terms"));
        }
        report("Click to painted page", clicks);
        report("Step", timeSteps(selection, settle, [&] { return !rig.bench.inspector.isWaiting(); }));

        selection.setStep(Step::Input);
        selection.setLayer(23);
        rig.window.setFocus();
        report("Stalls while the full map is built", stallsDuring([&] {
                   report("Full map of layer 23", {millisecondsFor([&] {
                              rig.press(Qt::Key_M);
                              settle();
                          })});
                   report("Full map of another head", {millisecondsFor([&] {
                              selection.setHead((selection.head() + 1) % 9);
                              settle();
                          })});
               }));
        QVERIFY(detail->accessibleDescription().contains("1,024"));
        rig.press(Qt::Key_M);

        selection.setFollows(true);
        longest += 150;
        report("Stalls while following a reply", stallsDuring([&] {
                   box.send("Write a long story about the garden.");
                   settle();
               }));
        QVERIFY(selection.token() == rig.transcript().tokens.size() - 2);
    }

    void llama8BAt32768Tokens() {
        test::BlockChat chat("sample");
        test::BlockRig rig(chat, {1090, 810});
        rig.answersJobs = false;
        const auto inspection = test::largeInspection(*chat.model, test::LargeShape::Llama8B);
        std::vector<double> times;
        for (const Step step : test::stepsOf(inspection->model->spec)) {
            rig.selection.setStep(step);
            times.push_back(millisecondsFor([&] { rig.open(inspection); }));
            for (int view = 0; view < 6; ++view) {
                times.push_back(
                    millisecondsFor([&] { rig.press(step == Step::Attention ? Qt::Key_M : Qt::Key_C); }));
            }
        }
        report("A new token or view", times);
        report("Step", timeSteps(
                           rig.selection, [&] { rig.settle(); }, [] { return true; }));
        QVERIFY(rig.shown("blockHeadline").contains("Reading token 32767 "));
    }
};

LAMELLA_SUITE(BlockSpeedFullTest);
#include "block_speed_full_test.moc"
