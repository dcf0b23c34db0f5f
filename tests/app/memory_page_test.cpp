#include "analysis/presets.h"
#include "analysis/sizing.h"
#include "hub/hub.h"
#include "memory/captions.h"
#include "memory/fit_map.h"
#include "memory/memory_bar.h"
#include "memory/memory_page.h"
#include "support/suite.h"

#include <QAbstractButton>
#include <QComboBox>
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
        const ModelSpec& spec = findPreset("llama3.1-8b").spec;
        const Sizer sizer(spec, weightsOf(spec, DType::BF16));
        QCOMPARE(says("verdict"),
                 "Fits: " + bytesText(sizer.footprint({32'768}).totalBytes()) + " of 24 GiB");
        QVERIFY(says("longestContext").startsWith(countText(sizer.longestContext({}, 24 * gibibyte))));
        QVERIFY(says("mostChats").startsWith("2:"));
        QVERIFY(says("sharing").startsWith(
            "Multi-head, 32 KV heads: 16 GiB. Grouped, 8 KV heads: 4 GiB. One KV head: 512 MiB."));
        QVERIFY(!part("runningCache")->isVisible());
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
        for (const auto& [typed, shown] :
             {std::pair("24 GB", "22.35 GiB"), std::pair("20", "20 GiB"), std::pair("10 GiB GPU", "10 GiB"),
              std::pair("8 GiB GPU", "8 GiB")}) {
            type("budget", typed);
            QVERIFY2(says("verdict").endsWith(QString("of ") + shown), qPrintable(says("verdict")));
        }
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
        QTRY_VERIFY(!says("chart").startsWith("At 8,192"));
        const QString hovered = says("chart");
        QTest::mouseClick(part("chart"), Qt::LeftButton);
        QVERIFY(hovered.startsWith("At " + says("context") + " tokens"));
    }

    void everySliderPositionHasAnAnswer() {
        part<QComboBox>("source")->setCurrentText("Llama 3.1 405B");
        const QList<QSlider*> sliders = page_->findChildren<QSlider*>();
        std::mt19937 random(3);
        for (int move = 0; move < 48; ++move) {
            QSlider* slider = sliders[move % sliders.size()];
            const int anywhere = 1 + static_cast<int>(random() % slider->maximum());
            slider->setValue(move < 6 ? slider->maximum() : move < 12 ? slider->minimum() : anywhere);
            QCOMPARE(problem(), "");
            QCOMPARE(says("heads").toInt() % says("kvHeads").toInt(), 0);
            if (move == 5) {
                QVERIFY2(says("formula").endsWith("= 4 PiB"), qPrintable(says("formula")));
            }
        }
    }

    void aQuantisedModelStartsFromItsOwnMix() {
        const auto sample = Model::open(locateModel("sample"));
        const auto model = std::make_shared<Model>(*sample);
        model->format = "Q5_K_M";
        model->weights = weightsOf(model->spec, DType::Q5_1);
        model->weights.front().type = DType::Q8_0;
        const CacheShape cache{model->spec.layers, model->spec.kvHeads, model->spec.headDim, DType::Q8_0, 64};
        page_->setModel(OpenModel{model, {.memoryBytes = gibibyte}, {}, cache, 512});
        const auto plans = [&](const std::vector<Weight>& weights) {
            const ChatLoad load{.context = 512, .kvType = DType::Q8_0};
            return says("verdict").contains(
                bytesText(Sizer(model->spec, weights).footprint(load).totalBytes()));
        };
        auto* format = part<QComboBox>("weightType");
        QCOMPARE(format->currentText(), "Q5_K_M");
        QCOMPARE(part<QComboBox>("cacheType")->currentText(), "Q8_0");
        QVERIFY(plans(model->weights));
        format->setCurrentText("Q4_0");
        QVERIFY(plans(weightsOf(model->spec, DType::Q4_0)));
        format->setCurrentText("Q5_K_M");
        QVERIFY(plans(model->weights));
        type("layers", "9");
        QCOMPARE(format->currentText(), "Q5_K_M");
    }

    void theRunningChatIsLiveAndNothingScrolls() {
        const auto model = Model::open(locateModel("sample"));
        Session session(model, {});
        const OpenModel open{model, session.device(), session.traits(), session.cache(), session.context()};
        MemoryBar bar;
        page_->setModel(open);
        bar.setModel(open);
        QVERIFY(says("runningCache").startsWith("Empty"));
        QVERIFY(says("verdict").endsWith(bytesText(session.device().memoryBytes)));

        Sequence sequence;
        session.prefill(sequence, Tokens(70, 5));
        const MemoryUse use{session.memory(), sequence.size()};
        page_->setUse(use);
        bar.setUse(use);
        const QString used = bytesText(70 * session.cache().bytesPerToken());
        QCOMPARE(says("runningCache"), QString("70 tokens fill %1 of the %2 allocated")
                                           .arg(used, bytesText(use.report.plan.cacheBytes())));
        QVERIFY(bar.accessibleDescription().contains("KV cache " + used));

        QCoreApplication::processEvents();
        const auto* scroller = page_->findChild<QScrollArea*>();
        QCOMPARE(scroller->verticalScrollBar()->maximum(), 0);
        QCOMPARE(scroller->horizontalScrollBar()->maximum(), 0);
    }
};

LAMELLA_SUITE(MemoryPageTest);
#include "memory_page_test.moc"
