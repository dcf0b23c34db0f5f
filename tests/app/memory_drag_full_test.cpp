#include "memory/memory_page.h"
#include "support/suite.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QSlider>

#include <algorithm>

using namespace lamella;

/// Prints how long each step of a drag takes to plan and to paint.
class MemoryDragTest : public QObject {
    Q_OBJECT

private slots:
    void eachStepOfADragIsDrawn() {
        MemoryPage page;
        page.resize(1090, 812);
        page.show();
        QVERIFY(QTest::qWaitForWindowExposed(&page));
        page.findChild<QComboBox*>("source")->setCurrentText("Llama 3.1 405B");
        // A budget that it fits, so that the longest context has to be searched for.
        QLineEdit* budget = page.findChild<QComboBox*>("budget")->lineEdit();
        budget->selectAll();
        QTest::keyClicks(budget, "1 TiB\r");
        for (const char* name :
             {"layers", "heads", "kvHeads", "headDim", "context", "chats", "ffn", "gpus"}) {
            page.findChild<QAbstractButton*>("reset")->click();

            page.findChild<QAbstractButton*>("contextTab")->click();
            auto* slider = page.findChild<QSlider*>(name);
            const int start = slider->value();
            const int stride = slider->singleStep() * (start > 1 ? -1 : 1);
            std::vector<double> times;
            for (int step = 1; step <= 40; ++step) {
                const QString before = slider->accessibleDescription();
                QElapsedTimer timer;
                timer.start();
                slider->setValue(start + stride * (step % 3));
                QCoreApplication::processEvents();
                times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
                QVERIFY(slider->accessibleDescription() != before);
            }
            std::ranges::sort(times);
            qInfo("%s: median %.1f ms, slowest %.1f ms", name, times[times.size() / 2], times.back());
        }
    }
};

LAMELLA_SUITE(MemoryDragTest);
#include "memory_drag_full_test.moc"
