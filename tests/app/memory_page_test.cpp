#include "app/window_rig.h"

#include "analysis/memory/sizing.h"
#include "analysis/presets.h"
#include "hub/hub.h"
#include "memory/captions.h"
#include "memory/fit_map.h"
#include "memory/memory_bar.h"
#include "memory/memory_page.h"
#include "session/placement.h"
#include "support/suite.h"
#include "widgets/canvas.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QImage>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>

#include <random>

using namespace lamella;

class MemoryPageTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MemoryPage> page_;

    template <typename Widget = QWidget>
    Widget* part(const QString& name) const {
        return page_->findChild<Widget*>(name);
    }

    QString says(const QString& name) const { return part(name)->accessibleDescription(); }
    QString problem() const { return part<QLabel>("problem")->text(); }

    void click(const QString& name) const { part<QAbstractButton>(name)->click(); }
    void choose(const QString& name, const QString& text) const {
        part<QComboBox>(name)->setCurrentText(text);
    }
    QString drawn(const QString& name) const {
        static_cast<Canvas*>(part(name))->captions();
        return says(name);
    }

    void type(const QString& name, const QString& text) const {
        QLineEdit* field =
            name == "budget" ? part<QComboBox>(name)->lineEdit() : part<QLineEdit>(name + "Field");
        field->selectAll();
        QTest::keyClicks(field, text);
        QTest::keyClick(field, Qt::Key_Return);
    }

private slots:
    void init() {
        page_ = std::make_unique<MemoryPage>();
        page_->resize(930, 700);
        page_->show();
        QVERIFY(QTest::qWaitForWindowExposed(page_.get()));
    }

    void cleanup() { page_.reset(); }

    void withNoModelItPlansAPreset() {
        QCOMPARE(
            says("formula"),
            "2 K and V × 1 chat × 32 layers × 32,768 tokens × 8 KV heads × 128 head size × 2 bytes = 4 GiB");
        const Sizer sizer(findPreset("llama3.1-8b"));
        QCOMPARE(says("verdict"),
                 "Fits: " + bytesText(sizer.footprint({32'768}).totalBytes()) + " of 24 GiB");
        QVERIFY(says("longestContext").startsWith(countText(sizer.longestContext({}, 24 * gibibyte))));
        QVERIFY(says("mostChats").startsWith("2:"));
        for (const char* text :
             {"Multi-head, 32 KV heads\n16 GiB", "Grouped, 8 KV heads\n4 GiB", "One KV head\n512 MiB",
              "4× less cache, 1.67× the speed", "512 MiB a layer"}) {
            QVERIFY2(drawn("sharing").contains(text), qPrintable(drawn("sharing")));
        }
        QCOMPARE(part<QLabel>("adviceTitle")->text(), "At most 52 tokens/s");
        QVERIFY(says("chartCard").startsWith("Exact") && !part("apply")->isEnabled());
    }

    void aSliderLightsItsFactorAndResetUndoesIt() {
        part<QSlider>("layers")->setValue(64);
        QVERIFY(says("formula").contains("[64 layers]") && says("formula").endsWith("= 8 GiB"));
        QVERIFY(says("verdict").startsWith("Does not fit"));
        part<QComboBox>("cacheType")->setCurrentText("Q8_0");
        QVERIFY(says("formula").endsWith("[1.0625 bytes] = 4.25 GiB"));
        part<QAbstractButton>("reset")->click();
        QVERIFY(says("formula").endsWith("= 4 GiB"));
    }

    void queryHeadsLeaveTheCacheAlone() {
        QTest::keyClick(part("heads"), Qt::Key_Right);
        QCOMPARE(says("heads"), "40");
        QVERIFY(says("formula").endsWith("= 4 GiB"));
        type("heads", "28");
        QCOMPARE(says("kvHeads"), "7");
        type("heads", "64");
        QCOMPARE(says("kvHeads"), "8");
    }

    void typedValuesAreExact() {
        type("context", "128k");
        QVERIFY(says("formula").endsWith("= 16 GiB"));
        type("context", "12,345");
        QVERIFY(says("formula").contains("[12,345 tokens]"));
        for (const auto& [typed, shown] : {std::pair("24 GB", "22.35 GiB"), std::pair("20", "20 GiB"),
                                           std::pair("1,024 MiB", "1 GiB"), std::pair("8GiB", "8 GiB")}) {
            type("budget", typed);
            QVERIFY2(says("verdict").endsWith(QString("of ") + shown), qPrintable(says("verdict")));
        }
    }

    void aCardsNameIsABudgetUnlessTwoHaveIt() {
        for (const auto& [typed, shown] :
             {std::pair("h100", "80 GiB · H100"), std::pair("rtx 3060", "12 GiB · RTX 3060"),
              std::pair("A100-40", "40 GiB · A100")}) {
            type("budget", typed);
            QCOMPARE(part<QComboBox>("budget")->currentText(), shown);
        }
        type("budget", "A100");
        QVERIFY(problem().contains("as a size"));
    }

    void theClosedFoldCountsTheGpus() {
        type("gpus", "8");
        QCOMPARE(part<QAbstractButton>("gpusFold")->text(), "▸  Several GPUs · 8");
        click("reset");
        QCOMPARE(part<QAbstractButton>("gpusFold")->text(), "▸  Several GPUs");
    }

    void aBadValueIsExplainedAndChangesNothing() {
        const QString before = says("verdict");
        for (const auto& [name, typed, fragment] :
             {std::tuple("kvHeads", "5", "divide"), std::tuple("headDim", "33", "even"),
              std::tuple("layers", "0", "from 1 to"), std::tuple("context", "lots", "whole number"),
              std::tuple("budget", "24G", "24 GiB or 24 GB")}) {
            type(name, typed);
            QVERIFY2(problem().contains(fragment), qPrintable(problem()));
            QCOMPARE(says("verdict"), before);
        }
        QCOMPARE(part<QLineEdit>("kvHeadsField")->text(), "8");
    }

    void theMapAndTheChartAreClickable() {
        auto* map = static_cast<FitMap*>(part("fitMap"));
        QTest::mouseClick(map, Qt::LeftButton, {}, map->cellBox(2, 2).center().toPoint());
        QCOMPARE(says("chats"), "4");
        QCOMPARE(says("context"), "8,192");
        QTest::mouseMove(part("chart"), part("chart")->rect().center());
        QTRY_VERIFY(!says("chart").startsWith("8,192"));
        const QString hovered = says("chart");
        QTest::mouseClick(part("chart"), Qt::LeftButton);
        QVERIFY(hovered.startsWith(says("context") + " tokens"));
    }

    void everySliderPositionHasAnAnswer() {
        part<QComboBox>("source")->setCurrentText("Llama 3.1 405B");
        const QList<QSlider*> sliders = page_->findChildren<QSlider*>();
        const QStringList tabs{"contextTab", "layersTab", "kvHeadsTab", "gpusTab", "pinnedTab"};
        std::mt19937 random(3);
        for (qsizetype move = 0; move < 5 * sliders.size(); ++move) {
            QSlider* slider = sliders[move % sliders.size()];
            const qsizetype round = move / sliders.size();
            const int anywhere = 1 + static_cast<int>(random() % slider->maximum());
            slider->setValue(round == 0 ? slider->maximum() : round == 1 ? slider->minimum() : anywhere);
            click(tabs[move % tabs.size()]);
            QCoreApplication::processEvents();
            QCOMPARE(problem(), "");
            QCOMPARE(says("heads").toInt() % says("kvHeads").toInt(), 0);
            if (move == sliders.size() - 1) {
                QVERIFY2(says("formula").endsWith("= 4 PiB"), qPrintable(says("formula")));
            }
        }
    }

    void vllmIsAnEstimateAndARemedyMakesItFit() {
        choose("runtime", "vLLM");
        QVERIFY(says("mostChats").startsWith("1:"));
        QCOMPARE(says("chartCard"), "An estimate: vLLM");
        QCOMPARE(says("usable") + " " + says("pageSize"), "90 16");
        type("chats", "2");
        QVERIFY(says("verdict").startsWith("Does not fit"));
        QTRY_VERIFY(part("remedy0")->isVisible());
        click("remedy0");
        QVERIFY(says("verdict").startsWith("Fits") && says("formula").contains("1 bytes"));
        type("reserve", "10 GiB");
        QVERIFY(says("verdict").endsWith("of 11.6 GiB"));
    }

    void aLatentCacheIsOnEveryGpu() {
        choose("source", "DeepSeek-V3");
        QVERIFY(says("formula").contains("(512 + 64)") && !part("kvHeads")->isEnabled());
        QCOMPARE(part<QLabel>("parameters")->text(), "671.0B parameters, 37.6B active");
        type("gpus", "8");
        QVERIFY2(says("seriesChart").contains("KV cache: 2.14 GiB") && says("seriesChart").endsWith("8 GPUs"),
                 qPrintable(says("seriesChart")));
        type("gpus", "7");
        QVERIFY(problem().contains("split by layer"));
        choose("source", "Qwen2.5 7B");
        QCOMPARE(says("gpus"), "4");
    }

    void pinnedScenariosAreSavedAndReopened() {
        QString kept;
        page_->onPinnedChanged = [&](const QString& text) { kept = text; };
        const QString first = says("verdict");
        click("pin");
        click("pin");
        choose("source", "Qwen3 8B");
        choose("weightType", "Q4_K_M");
        const QString second = says("verdict");
        const QTemporaryDir folder;
        page_->saveTo(folder.filePath("saved.json"));

        init();
        page_->openSaved(folder.filePath("saved.json"));
        QCOMPARE(says("verdict"), second);
        QCOMPARE(part<QComboBox>("source")->currentText(), "Qwen3 8B");
        page_->setPinned(kept);
        QCOMPARE(drawn("pinned").count("Llama 3.1 8B, BF16"), 1);
        QTest::mouseClick(part("pinned"), Qt::LeftButton, {}, {100, 80});
        QCOMPARE(says("verdict"), first);
        QTest::mouseClick(part("pinned"), Qt::LeftButton, {}, {part("pinned")->width() - 12, 80});
        QVERIFY(drawn("pinned").contains("Pin this scenario"));
        page_->openSaved(folder.filePath("absent.json"));
        QVERIFY(problem().contains("absent.json") && says("verdict") == first);
    }

    void thePageIsExported() {
        const QTemporaryDir folder;
        for (const auto& [name, text] : {std::pair("a.svg", ">longest context, tokens<"),
                                         std::pair("a.csv", "fit_map,"), std::pair("a.png", "PNG")}) {
            page_->exportTo(folder.filePath(name));
            QFile file(folder.filePath(name));
            QVERIFY2(file.open(QIODevice::ReadOnly) && file.readAll().contains(text), name);
        }
        QCOMPARE(QImage(folder.filePath("a.png")).size(), 2 * page_->size());
        page_->exportTo(folder.filePath("absent/a.csv"));
        QVERIFY(problem().contains("cannot be written"));
    }

    void aFileIsReadInTheBackground() {
        page_->startFrom(QString::fromStdString(locateModel("sample") / "config.json"));
        const QString count = countText(parameterCount(Model::open(locateModel("sample"))->spec));
        QTRY_COMPARE(part<QLabel>("parameters")->text(), count + " parameters");
        page_->startFrom("/no/such/config.json");
        QTRY_VERIFY(problem().contains("/no/such/config.json"));
    }

    void applyRunsTheModelWithTheChosenCache() {
        test::WindowRig rig;
        rig.press(Qt::Key_3, Qt::ControlModifier);
        auto* apply = rig.window.findChild<QAbstractButton*>("apply");
        QVERIFY(!apply->isEnabled());
        rig.window.findChild<QSlider*>("context")->setValue(1);
        auto* cache = rig.window.findChild<QComboBox*>("cacheType");
        cache->setCurrentText("FP8 (plan)");
        QVERIFY(!apply->isEnabled());
        cache->setCurrentText("BF16");
        apply->click();
        rig.settle();
        QCOMPARE(rig.bench.opener.current()->context, 128U);
        QCOMPARE(rig.bench.opener.current()->cache.type, DType::BF16);
        QVERIFY(!apply->isEnabled());
    }

    void aPlanForAnotherModelGetsItsChartAndOutlastsAReload() {
        test::WindowRig rig;
        rig.window.showPage("memory");
        auto* page = dynamic_cast<MemoryPage*>(rig.window.findChild<QWidget*>("pageScroller")->parent());
        page->showOpenModel();
        QVERIFY(test::shownText(*page).contains("Send a message, and the cache grows here."));
        page->findChild<QComboBox*>("source")->setCurrentText("Llama 3.1 70B");
        QVERIFY(page->findChild<QWidget*>("chart")->isVisible());
        rig.bench.opener.change([](SessionOptions& options) { options.kvType = DType::Q8_0; });
        rig.settle();
        QCOMPARE(page->outlook()->parameters.total, 70'553'706'496ULL);
        page->saveTo(rig.folder.filePath("plan.json"));
        QCOMPARE(rig.notice(), "Saved. " + rig.folder.filePath("plan.json"));
    }

    void aQuantisedModelStartsFromItsOwnMix() {
        const auto sample = Model::open(locateModel("sample"));
        const auto model = std::make_shared<Model>(*sample);
        model->format = "Q5_K_M";
        model->weights = weightsOf(model->spec, DType::Q5_1);
        model->weights.front().type = DType::Q8_0;
        const CacheShape cache{model->spec.layers, model->spec.kvHeads, model->spec.headDim, DType::Q8_0, 64};
        page_->setModel(
            OpenModel{model, {.kind = DeviceKind::Discrete, .memoryBytes = gibibyte}, {}, cache, 512});
        const auto plans = [&](const std::vector<Weight>& weights) {
            const MemoryPlan plan =
                ModelPlanner(model->spec, weights).plan(Workload::full(512, 1, DType::Q8_0));
            return says("verdict").contains(bytesText(plan.totalBytes()));
        };
        auto* format = part<QComboBox>("weightType");
        QCOMPARE(format->currentText(), "Q5_K_M");
        QCOMPARE(part<QComboBox>("cacheType")->currentText(), "Q8_0");
        QVERIFY(plans(model->weights));
        format->setCurrentText("F32");
        QVERIFY(plans(weightsOf(model->spec, DType::F32)));
        format->setCurrentText("Q5_K_M");
        QVERIFY(plans(model->weights));
        type("layers", "9");
        QCOMPARE(format->currentText(), "Q5_K_M");
    }

    void theRunningChatIsLiveAndNothingScrolls() {
        const auto model = Model::open(locateModel("sample"));
        Session session(model, {.device = "cpu"});
        const OpenModel open{model, session.device(), session.traits(), session.cache(), session.context()};
        MemoryBar bar;
        page_->setModel(open);
        bar.setModel(open);
        page_->showOpenModel();
        QVERIFY(says("runningCache").startsWith("Empty"));
        QVERIFY(says("verdict").endsWith(bytesText(usableBytes(session.device()))));

        Sequence sequence;
        session.prefill(sequence, Tokens(70, 5));
        const MemoryUse use{session.memory(), sequence.size()};
        page_->setUse(use);
        bar.setUse(use);
        const QString used = bytesText(70 * session.cache().bytesPerToken());
        QTRY_COMPARE(says("runningCache"), QString("70 tokens fill %1 of the %2 allocated")
                                               .arg(used, bytesText(use.report.plan.cacheBytes())));
        const QString pages = bytesText(use.report.plan.cacheBytes());
        QVERIFY(says("overTime").endsWith(QString("Used: %1. Allocated: %2. Planned: %2").arg(used, pages)));
        QVERIFY(
            says("byLayer").contains(bytesText(70 * session.cache().bytesPerToken() / model->spec.layers)));
        QVERIFY(part<QLabel>("runningTotals")
                    ->text()
                    .contains(bytesText(use.report.parts.at(0).reportedBytes.value())));
        QVERIFY(bar.accessibleDescription().contains("KV cache " + used));

        QCoreApplication::processEvents();
        for (const QScrollArea* scroller :
             {part<QScrollArea>("pageScroller"), part<QScrollArea>("controlScroller")}) {
            QCOMPARE(scroller->verticalScrollBar()->maximum(), 0);
            QCOMPARE(scroller->horizontalScrollBar()->maximum(), 0);
        }
    }
};

LAMELLA_SUITE(MemoryPageTest);
#include "memory_page_test.moc"
