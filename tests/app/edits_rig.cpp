#include "edits_rig.h"

#include "block_rig.h"
#include "tools/job_strip.h"
#include "why/edits/prediction_card.h"

#include <QApplication>
#include <QClipboard>
#include <QTest>
#include <QTextEdit>

#include <algorithm>

namespace lamella::test {

void EditsRig::rest() {
    const auto isOver = [this] {
        settle();
        return std::ranges::none_of(window.findChildren<JobStrip*>(), &JobStrip::isRunning) &&
               !static_cast<PredictionCard&>(canvas("editedPrediction")).isWorking() &&
               !state().workings().isBusy();
    };
    QVERIFY(QTest::qWaitFor(isOver, 280'000));
}

Canvas& EditsRig::canvas(const QString& name) const {
    return dynamic_cast<Canvas&>(*window.findChild<QWidget*>(name));
}

QString EditsRig::textOf(const QString& widget) const {
    auto* found = window.findChild<QWidget*>(widget);
    if (auto* drawing = dynamic_cast<Canvas*>(found)) {
        drawing->captions();
    }
    return found->accessibleDescription() + found->property("text").toString();
}

void EditsRig::clickHint(const QString& name, const QString& start) {
    Canvas& drawing = canvas(name);
    for (int y = 0; y < drawing.height(); y += 4) {
        for (int x = 0; x < drawing.width(); x += 4) {
            if (drawing.isVisible() && drawing.hintAt(QPoint(x, y)).text.startsWith(start)) {
                QTest::mouseClick(&drawing, Qt::LeftButton, {}, QPoint(x, y));
                return rest();
            }
        }
    }
    QFAIL(qPrintable("no hint starts with " + start));
}

void EditsRig::clickCaption(const QString& name, const QString& start) {
    for (const Sketch::Caption& caption : canvas(name).captions()) {
        if (canvas(name).isVisible() && caption.text.startsWith(start)) {
            QTest::mouseClick(&canvas(name), Qt::LeftButton, {}, caption.ink.center().toPoint());
            return rest();
        }
    }
    QFAIL(qPrintable("no caption starts with " + start));
}

void EditsRig::fill(const QString& field, const QString& text) {
    auto* widget = window.findChild<QWidget*>(field);
    QVERIFY(widget->isVisible() && widget->isEnabled());
    widget->setFocus();
    QApplication::clipboard()->setText(text);
    press(Qt::Key_A, Qt::ControlModifier);
    press(Qt::Key_V, Qt::ControlModifier);
    if (qobject_cast<QTextEdit*>(widget) == nullptr) {
        press(Qt::Key_Return);
    }
    window.setFocus();
    rest();
}

QStringList EditsRig::clipped() const {
    QStringList faults;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (auto* drawing = dynamic_cast<Canvas*>(widget); drawing != nullptr && drawing->isVisible()) {
            faults << clippedIn(*drawing);
        }
    }
    return faults;
}

} // namespace lamella::test
