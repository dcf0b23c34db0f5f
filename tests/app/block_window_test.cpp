#include "block/block_page.h"
#include "io/safetensors.h"
#include "support/suite.h"
#include "widgets/canvas.h"
#include "window_rig.h"

#include <QFileDialog>
#include <QMenu>
#include <QSvgRenderer>

#include <algorithm>
#include <random>
#include <set>

using namespace lamella;

/// The Block page in the real window, on the engine thread's time.
class BlockWindowTest : public QObject {
    Q_OBJECT

    static QString textOf(const test::WindowRig& rig, const char* name) {
        auto& canvas = dynamic_cast<Canvas&>(*rig.window.findChild<QWidget*>(name));
        canvas.captions();
        return canvas.accessibleDescription();
    }

    /// Chooses the first item of a submenu, or an item of the menu itself, and types a path.
    static void exportTo(test::WindowRig& rig, const QString& item, const QString& path) {
        auto* menu = rig.window.findChild<QMenu*>("blockExport");
        emit menu->aboutToShow();
        for (QAction* action : menu->actions()) {
            if (action->text().startsWith(item)) {
                (action->menu() != nullptr ? action->menu()->actions().front() : action)->trigger();
            }
        }
        auto* dialog = rig.window.findChild<QFileDialog*>();
        QVERIFY(dialog != nullptr);
        emit dialog->fileSelected(path);
        delete dialog;
        QTRY_VERIFY2(rig.notice().contains(path), qPrintable(rig.notice()));
    }

private slots:
    void rapidClicksEndOnTheLastToken() {
        test::WindowRig rig;
        rig.send("Sort: pear, fig");
        rig.settle();
        std::mt19937 random(2);
        for (int click = 0; click < 200; ++click) {
            rig.bench.inspector.pick(random() % rig.transcript().tokens.size());
            rig.bench.selection.setStep(static_cast<Step>(random() % stepCount));
            QTest::qWait(click % 3);
        }
        rig.bench.selection.setToken(7);
        rig.bench.selection.setSource(2);
        rig.bench.selection.setStep(Step::Attention);
        QTRY_VERIFY(textOf(rig, "blockHeadline").contains("Reading token 7 ") &&
                    textOf(rig, "blockDetail").contains("other terms"));
        const float score = rig.bench.inspector.inspection()
                                ->trace.at(Tap::Scores, rig.bench.selection.layer())
                                .row(rig.bench.selection.head())[2];
        QVERIFY(textOf(rig, "blockDetail").contains("Explain this number: " + preciseText(score)));
    }

    void followKeepsUpUntilAnotherTokenIsChosen() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        QFile config(endless.folder.filePath("config.json"));
        QVERIFY(config.open(QIODevice::ReadOnly));
        endless.write("config.json", config.readAll().replace("512", "65536"));
        test::WindowRig rig(endless.folder.path());
        Selection& selection = rig.bench.selection;
        std::set<std::uint32_t> shown;
        const auto watch = connect(&rig.bench.inspector, &Inspector::inspectionChanged, &rig.window, [&] {
            if (const auto& inspection = rig.bench.inspector.inspection();
                inspection && rig.bench.conversation.isReplying()) {
                QVERIFY(inspection->wroteNext);
                shown.insert(inspection->trace.position);
                rig.bench.conversation.stop();
            }
        });
        rig.click("Follow");
        QVERIFY(selection.follows());
        rig.send("Sort: pear, fig");
        rig.settle();
        QVERIFY(!shown.empty() && selection.follows());
        QVERIFY(selection.token() == rig.transcript().tokens.size() - 2);

        disconnect(watch);
        connect(&rig.bench.conversation, &Conversation::transcriptChanged, &rig.window, [&] {
            if (rig.bench.conversation.isReplying()) {
                selection.setToken(3);
                rig.bench.conversation.stop();
            }
        });
        rig.send("Sort: fig, kiwi");
        rig.settle();
        QVERIFY(!selection.follows() && selection.token() == 3U);
    }

    void exportsHoldWhatIsOnShow() {
        test::WindowRig rig;
        rig.send("Sort: pear, fig");
        rig.settle();
        rig.bench.selection.setStep(Step::FeedForward);
        const Trace& trace = rig.bench.inspector.inspection()->trace;
        const std::span<const float> product = trace.at(Tap::Activation, rig.bench.selection.layer()).values;
        const auto saved = [&](const QString& item, const QString& name) {
            exportTo(rig, item, rig.folder.filePath(name));
            QFile file(rig.folder.filePath(name));
            return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        };
        const QSize size = rig.window.findChild<QWidget*>("blockDetail")->size();
        QCOMPARE(QImage::fromData(saved("Picture as PNG", "a.png")).size(), 2 * size);
        const QByteArray svg = saved("Picture as SVG", "a.svg");
        QCOMPARE(QSvgRenderer(svg).viewBox().size(), size);
        QVERIFY(svg.contains(">Feed-forward, SwiGLU</text>"));
        QVERIFY(
            saved("Tensor as .npy", "a.npy")
                .endsWith(QByteArray(reinterpret_cast<const char*>(product.data()), product.size_bytes())));
        const QList<QByteArray> lines = saved("Tensor as CSV", "a.csv").trimmed().split('\n');
        QVERIFY(
            std::ranges::equal(lines, product, {}, [](const QByteArray& line) { return line.toFloat(); }));
        saved("Whole trace", "a.safetensors");
        QCOMPARE(SafetensorsFile(rig.folder.filePath("a.safetensors").toStdString()).tensors.size(),
                 trace.taps.size());

        for (const char* name : {"none/a.png", "a.jpg"}) {
            QVERIFY(saved("Picture as PNG", name).isEmpty());
            QVERIFY(rig.notice().startsWith("The file was not saved"));
        }
    }
};

LAMELLA_SUITE(BlockWindowTest);
#include "block_window_test.moc"
