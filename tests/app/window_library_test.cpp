#include "library_rig.h"
#include "support/suite.h"

#include "library/drop_zone.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QTreeView>

using namespace lamella;
using test::LibraryRig;
using test::SampleCopy;
using test::SampleHub;
using test::shownText;

class WindowLibraryTest : public QObject {
    Q_OBJECT

    /// Whether the window took it.
    static bool drop(LibraryRig& rig, const QUrl& url,
                     Qt::DropActions actions = Qt::CopyAction | Qt::MoveAction) {
        QMimeData dragged;
        dragged.setUrls({url});
        const QPoint point = rig.window.rect().center();
        QDragEnterEvent enter(point, actions, &dragged, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&rig.window, &enter);
        const bool wasAnnounced = rig.window.findChild<DropZone*>()->isVisible();
        QDropEvent release(point, actions, &dragged, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&rig.window, &release);
        rig.settleLibrary();
        return wasAnnounced && release.isAccepted() && release.dropAction() != Qt::MoveAction &&
               !rig.window.findChild<DropZone*>()->isVisible();
    }

    static QString openFolder(const LibraryRig& rig) {
        return rig.bench.opener.current()->model->folder.c_str();
    }

private slots:
    void itListsEachStoreAndOpensFromIt() {
        SampleHub hub;
        hub.pull();
        const std::filesystem::path studio = hub.addToLmStudio("maker/<b>Zebra & co");
        hub.write(hub.home() / "ollama/manifests/registry.ollama.ai/library/broken/latest", "{");
        hub.server.requests.clear();
        LibraryRig rig;
        rig.click("On this computer");
        QCOMPARE(rig.titles(),
                 QStringList({"Sample model", "Sample base", "<b>Zebra & co", "name", "broken:latest"}));
        QCOMPARE(rig.row("name"), "Hugging Face · owner\n1.3M · BF16 · 2.54 MiB\nOpen");
        QVERIFY(rig.row("Sample model").endsWith("In use"));
        QVERIFY(rig.row("broken:latest").contains("Cannot run"));
        rig.list.choose(4);
        rig.settleLibrary();
        QVERIFY(shownText(rig.card).contains("is not valid JSON"));

        rig.clickButtonOf("name");
        rig.settleLibrary();
        QVERIFY(rig.row("name").endsWith("In use"));
        rig.search("ZEBRA studio");
        QCOMPARE(rig.titles(), QStringList({"<b>Zebra & co"}));
        rig.press(Qt::Key_Return);
        rig.settleLibrary();
        QCOMPARE(openFolder(rig), studio.c_str());
        QCOMPARE(rig.bench.opener.recent(), QStringList({studio.c_str(), "owner/name", "sample"}));
        rig.choose("model", {"owner/name"});
        QVERIFY(openFolder(rig).contains("snapshots"));
    }

    void theLabOffersWhatTheLibraryHasFoundWithoutWaiting() {
        const SampleHub hub;
        hub.addToLmStudio("maker/zebra");
        LibraryRig rig;
        auto* button = rig.window.findChild<QAbstractButton*>("bestOfReference");
        button->click();
        QStringList offered;
        for (const QAction* action : button->findChild<QMenu*>()->actions()) {
            offered << action->text();
        }
        QVERIFY2(offered.contains("zebra · BF16"), qPrintable(offered.join(", ")));
    }

    void theCardShowsTheOpenModelsShapeSplitFormatsAndTensors() {
        const SampleHub hub;
        LibraryRig rig;
        rig.choose("model", {"This model"});
        rig.settleLibrary();
        const QString shown = shownText(rig.card);
        for (const char* fact :
             {"KV heads\n2\n", "f16 cache a token\n1 KiB", "RoPE base\n100,000", "1,328,832",
              "FFN: 737,280, 55%", "BF16 × 38: 2.53 MiB, 100%", "16 bits", "Fits"}) {
            QVERIFY2(shown.contains(fact), qPrintable(fact + (" in " + shown)));
        }
        auto* tensors = rig.card.findChild<QTreeView*>("tensors");
        QCOMPARE(tensors->model()->rowCount(), 38);
        rig.card.findChild<QLineEdit*>("tensorFilter")->setText("layers.3.self_attn");
        tensors->sortByColumn(3, Qt::AscendingOrder);
        QStringList first;
        for (int column = 0; column < 4; ++column) {
            first << tensors->model()->index(0, column).data().toString();
        }
        QCOMPARE(tensors->model()->rowCount(), 4);
        QCOMPARE(first, QStringList({"model.layers.3.self_attn.k_proj.weight", "64×192", "BF16", "24 KiB"}));
    }

    void copyingFromAListWithNoRowChosenCopiesNothing() {
        const SampleHub hub;
        LibraryRig rig;
        rig.choose("model", {"This model"});
        rig.settleLibrary();
        for (QAbstractItemView* view :
             std::array<QAbstractItemView*, 2>{&rig.list, rig.card.findChild<QTreeView*>("tensors")}) {
            const QAbstractItemModelTester tester(view->model());
            QApplication::clipboard()->setText("before");
            view->selectionModel()->clear();
            QTest::keyClick(view, Qt::Key_C, Qt::ControlModifier);
            QCOMPARE(QApplication::clipboard()->text(), "before");
        }
    }

    void aRecommendedModelHasACardAndAFitWithNoRequest() {
        const SampleHub hub;
        LibraryRig rig;
        QTRY_VERIFY_WITH_TIMEOUT(rig.row("Qwen3 14B").contains("fit", Qt::CaseInsensitive), 60'000);
        QVERIFY(rig.row("SmolLM2 135M").contains("135M · BF16 · 256.6 MiB\nFits"));
        rig.search("qwen3 8b-gguf");
        QVERIFY(shownText(rig.card).contains("8,190,735,360"));
        rig.search("nothing like it");
        QVERIFY(shownText(rig.card).startsWith("No model here matches"));
        QVERIFY(hub.server.requests.empty());
    }

    void hundredsOfModelsAreListedAndTheChosenOneStays() {
        const SampleHub hub;
        for (int index = 100; index < 400; ++index) {
            hub.addToLmStudio("maker/m" + std::to_string(index));
        }
        LibraryRig rig;
        rig.click("On this computer");
        QCOMPARE(rig.titles().size(), 302);
        QVERIFY(rig.row("m399").contains("1.3M · BF16"));
        rig.list.choose(201);
        hub.addToLmStudio("maker/a");
        std::filesystem::remove(hub.home() / ".lmstudio/models/maker/m100/model.safetensors");
        std::filesystem::remove(hub.home() / ".lmstudio/models/maker/m101/model.safetensors");
        rig.click("block");
        rig.click("library");
        rig.settleLibrary();
        QCOMPARE(rig.titles().mid(1, 3), QStringList({"Sample base", "a", "m102"}));
        QCOMPARE(rig.list.chosen()->model.title, "maker/m299");
    }

    void aDropOpensAFileAFolderOrALinkAndNeverMovesIt() {
        const SampleHub hub;
        const SampleCopy first;
        const SampleCopy second;
        LibraryRig rig;
        QVERIFY(drop(rig, QUrl::fromLocalFile(first.folder.filePath("model.safetensors"))));
        QCOMPARE(openFolder(rig), first.folder.path());
        QVERIFY(!drop(rig, QUrl::fromLocalFile(second.folder.path()), Qt::MoveAction));
        QVERIFY(!drop(rig, QUrl(hub.server.address() + "/owner/name")));
        QCOMPARE(openFolder(rig), first.folder.path());
        QVERIFY(drop(rig, QUrl::fromLocalFile(second.folder.path() + '/')));
        QCOMPARE(openFolder(rig), second.folder.path());
        QVERIFY(drop(rig, QUrl("https://huggingface.co/owner/name/tree/main")));
        QVERIFY(hub.holdsWeights(openFolder(rig).toStdString()));
        rig.click("On this computer");
        QCOMPARE(rig.titles().size(), 5);

        const QString model = openFolder(rig);
        first.write("talk.json",
                    R"([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Ho"}])");
        QVERIFY(drop(rig, QUrl::fromLocalFile(first.folder.filePath("talk.json"))));
        QCOMPARE(rig.transcript().messages.back().content, "Ho");
        QCOMPARE(openFolder(rig), model);
    }

    void theDialogsOpenWhatIsChosenOrPasted() {
        const SampleHub hub;
        const std::filesystem::path spaced = hub.addToLmStudio("maker/two words");
        const SampleCopy copy;
        LibraryRig rig;
        rig.press(Qt::Key_O, Qt::ControlModifier);
        auto* files = rig.window.findChild<QFileDialog*>();
        QVERIFY(files != nullptr);
        files->findChild<QLineEdit*>("fileNameEdit")->setText(copy.folder.filePath("config.json"));
        static_cast<QDialog*>(files)->accept();
        rig.settle();
        QCOMPARE(openFolder(rig), copy.folder.path());

        rig.choose("model", {"Open by name"});
        auto* names = rig.window.findChild<QInputDialog*>();
        names->setTextValue(" '" + QUrl::fromLocalFile(spaced.c_str()).toEncoded() + "' ");
        names->accept();
        rig.settle();
        QCOMPARE(openFolder(rig), spaced.c_str());
    }
};

LAMELLA_SUITE(WindowLibraryTest);
#include "window_library_test.moc"
