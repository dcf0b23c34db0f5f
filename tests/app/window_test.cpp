#include "support/suite.h"
#include "window_rig.h"

#include "shell/theme.h"
#include "shell/tour.h"

#include <QApplication>
#include <QImage>
#include <QPushButton>
#include <QSlider>

using namespace lamella;
using test::SampleCopy;
using test::shownText;
using test::story;
using test::WindowRig;

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { applyTheme(true); }

    void keysMoveTheSelectionAfterAClickButNotWhileTyping() {
        WindowRig rig;
        rig.send(story);
        Selection& selection = rig.bench.selection;
        selection.setLayer(1);
        selection.setHead(1);
        selection.setStep(Step::Attention);
        rig.clickToken(9);
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Down, Qt::Key_PageDown, Qt::Key_BracketRight}) {
            rig.press(key);
        }
        rig.settle();
        const auto moved = std::tuple(std::optional(10U), Step::AttentionOut, 2U, 2U);
        const auto now = [&] {
            return std::tuple(selection.token(), selection.step(), selection.layer(), selection.head());
        };
        QVERIFY(now() == moved);
        QCOMPARE(rig.bench.inspector.inspection()->trace.position, 10U);

        rig.type("[a b]");
        for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Up, Qt::Key_PageUp}) {
            rig.press(key);
        }
        QCOMPARE(rig.draft(), "[a b]");
        QVERIFY(now() == moved);

        rig.press(Qt::Key_Escape);
        rig.press(Qt::Key_Space);
        QTRY_VERIFY(selection.step() != Step::AttentionOut);
    }

    void aSliderMovesTheMemoryPageAndKeepsItsKeys() {
        WindowRig rig;
        rig.send(story);
        rig.press(Qt::Key_3, Qt::ControlModifier);
        QCoreApplication::processEvents();
        auto* slider = rig.window.findChild<QSlider*>("layers");
        QVERIFY(slider != nullptr && slider->isVisible());
        const QString before = shownText(rig.window);
        const auto token = rig.bench.selection.token();
        QTest::mouseClick(rig.window.windowHandle(), Qt::LeftButton, {},
                          slider->mapTo(&rig.window, slider->rect().center()));
        QTRY_VERIFY(shownText(rig.window) != before);
        const int value = slider->value();
        rig.press(Qt::Key_Left);
        QVERIFY(slider->value() < value);
        QCOMPARE(rig.bench.selection.token(), token);
    }

    void aMissingModelSaysSoAndOffersTheSample() {
        const SampleCopy broken;
        broken.remove("model.safetensors");
        WindowRig rig(broken.folder.path());
        QVERIFY2(rig.notice().contains("safetensors"), qPrintable(rig.notice()));
        rig.send("kept");
        rig.click("Open the sample");
        rig.settle();
        QVERIFY(rig.bench.opener.current());
        QCOMPARE(rig.notice(), "");
        QCOMPARE(rig.draft(), "kept");
    }

    void withNoVulkanDriverTheProcessorRunsTheModel() {
        const QByteArray drivers = qgetenv("VK_DRIVER_FILES");
        qputenv("VK_DRIVER_FILES", "/nonexistent/driver.json");
        WindowRig rig;
        drivers.isEmpty() ? qunsetenv("VK_DRIVER_FILES") : qputenv("VK_DRIVER_FILES", drivers);
        QCOMPARE(rig.notice(), "");
        QCOMPARE(rig.bench.opener.devices().size(), 1U);
        QCOMPARE(rig.window.findChild<QPushButton*>("device")->text(), "Device: CPU");
    }

    void theDeviceMenuSwitchesAndSplitsAndKeepsTheChat() {
        WindowRig rig;
        rig.send(story);
        const Tokens tokens = rig.transcript().tokens;
        const auto* button = rig.window.findChild<QPushButton*>("device");
        rig.choose("device", {"Software Vulkan"});
        QTRY_COMPARE(button->text(), "Device: Software Vulkan");

        rig.click("device");
        QWidget* menu = QApplication::activePopupWidget();
        auto* slider = menu->findChild<QSlider*>("gpuLayers");
        QCOMPARE(slider->value(), 4);
        QTest::keyClick(menu, Qt::Key_Up);
        QCOMPARE(menu->focusWidget(), slider);
        QTest::keyClick(slider, Qt::Key_Left);
        QVERIFY(shownText(*menu).contains("3 on the GPU, 1 on the CPU"));
        QTest::keyClick(slider, Qt::Key_Return);
        rig.window.activateWindow();
        rig.settle();
        QTRY_COMPARE(button->text(), "Device: Software Vulkan (3 of 4 layers) + CPU (1)");
        rig.window.resize(1280, 720);
        QTRY_COMPARE(button->text(), "GPU (3) + CPU (1)");
        QVERIFY(button->toolTip().contains("Layers 1 to 3 on Software Vulkan"));
        QCOMPARE(rig.transcript().tokens, tokens);
        QVERIFY(rig.bench.inspector.inspection());
        QVERIFY(!rig.bench.opener.optionsForAnotherModel().gpuLayers);

        rig.choose("device", {"As many layers"});
        QTRY_COMPARE(button->text(), "Device: Software Vulkan");
        rig.choose("device", {"CPU"});
        QTRY_COMPARE(button->text(), "Device: CPU");
        QCOMPARE(rig.settings.value("engine/device").toString(), "cpu");
    }

    void aFailedOpenLosesNeitherTheModelNorTheChat() {
        WindowRig rig;
        rig.send(story);
        const Transcript before = rig.transcript();
        rig.bench.opener.open(rig.folder.filePath("absent"));
        rig.settle();
        QVERIFY2(rig.notice().startsWith("Could not open absent"), qPrintable(rig.notice()));
        // This one fails only after the running session has been released.
        rig.bench.opener.open("sample", "vulkan:99");
        rig.settle();
        QVERIFY(rig.notice().startsWith("Could not open"));
        QCOMPARE(rig.settings.value("engine/device").toString(), "auto");
        QVERIFY(rig.transcript().model == before.model);

        const auto last = static_cast<std::uint32_t>(before.tokens.size() - 1);
        rig.clickToken(last);
        rig.settle();
        const Candidate best =
            likeliest(rig.bench.inspector.inspection()->trace.at(Tap::Logits).values, 1).front();
        QCOMPARE(best.id, before.tokens[last]);
        QVERIFY(std::abs(best.probability - *before.written[last]) < 0.01F);
    }

    void settingsKeepTheChatAndAreRemembered() {
        WindowRig rig;
        rig.send(story);
        const Tokens tokens = rig.transcript().tokens;
        rig.choose("settings", {"Exact"});
        QVERIFY(rig.bench.opener.current()->cache.type == DType::F32);
        QCOMPARE(rig.transcript().tokens, tokens);
        QVERIFY(rig.bench.inspector.inspection());
        rig.choose("settings", {"Light"});
        QCOMPARE(rig.window.grab().toImage().pixelColor(2, 2), QColor(Qt::white));
        rig.type("unsent");
        rig.window.close();

        Workbench next(rig.settings);
        QVERIFY(next.opener.options().exact);
        QCOMPARE(MainWindow(next).chat().messageBox().draft(), "unsent");
    }

    void eachModelKeepsItsChat() {
        const SampleCopy other;
        WindowRig rig;
        rig.send(story);
        const Tokens tokens = rig.transcript().tokens;
        rig.bench.opener.open(other.folder.path());
        rig.settle();
        QVERIFY(rig.transcript().tokens.empty());
        QVERIFY(rig.notice().startsWith("Your chat is kept"));
        QCOMPARE(rig.bench.opener.recent().front(), other.folder.path());
        rig.choose("model", {"Sample"});
        QCOMPARE(rig.transcript().tokens, tokens);
        QVERIFY(rig.bench.inspector.inspection());
    }

    void theSelectedTokenStaysInSightAsTheChatShrinks() {
        WindowRig rig;
        rig.send((story + ' ').repeated(12));
        const TranscriptView& view = rig.window.chat().transcriptView();
        std::uint32_t highest = 0;
        while (view.tokenRect(highest).top() < 0) {
            ++highest;
        }
        QVERIFY(highest > 0);
        rig.clickToken(highest);
        rig.window.resize(1280, 800);
        rig.settle();
        QVERIFY(view.viewport()->rect().contains(view.tokenRect(highest).center().toPoint()));
    }

    void switchingAndClosingInMidWorkAreClean() {
        const SampleCopy endless;
        endless.forgetEndToken();
        WindowRig rig(endless.folder.path());
        rig.click("prompt");
        QTRY_VERIFY(rig.bench.conversation.length() > 0);
        rig.bench.opener.open(endless.folder.path());
        rig.bench.opener.open("sample");
        rig.settle();
        QVERIFY(!rig.transcript().model->endTokens.empty());
        QVERIFY(rig.transcript().tokens.empty());
        rig.click("prompt");
        rig.bench.opener.open(endless.folder.path());
    }

    void theChatFoldsAndComesBackForANotice() {
        WindowRig rig;
        rig.click("fold");
        QVERIFY(!rig.window.chat().isVisible());
        rig.bench.opener.open(rig.folder.filePath("absent"));
        rig.settle();
        QVERIFY(!rig.notice().isEmpty());
    }

    void theTourSavesEachPageOrSaysWhyNot() {
        const QTemporaryDir folder;
        runTour({.folder = folder.path(), .model = "sample", .size = {1280, 800}});
        for (const char* page : {"block.png", "memory.png"}) {
            QCOMPARE(QImage(folder.filePath(page)).size(), QSize(1280, 800));
        }
        const Tour missing{.folder = folder.path(), .model = folder.filePath("absent"), .size = {1280, 800}};
        LAMELLA_VERIFY_ERROR(runTour(missing), "absent");
    }
};

LAMELLA_SUITE(WindowTest);
#include "window_test.moc"
