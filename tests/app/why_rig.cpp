#include "why_rig.h"

#include "tools/job_strip.h"
#include "tools/tool_page.h"

#include <QTest>

namespace lamella::test {

WhyRig::WhyRig(const QString& model) : WindowRig(model) {
    window.resize(1280, 800);
    press(Qt::Key_2, Qt::ControlModifier);
}

void WhyRig::ask(const QString& text) {
    constexpr std::size_t longest = 12;
    const QObject watcher;
    QObject::connect(&bench.conversation, &Conversation::transcriptChanged, &watcher, [this] {
        const std::vector<Turn>& turns = transcript().turns;
        if (!turns.empty() && turns.back().end - turns.back().contentBegin >= longest) {
            bench.conversation.stop();
        }
    });
    window.chat().messageBox().setSampling({.temperature = 0});
    send(text);
    finish();
}

void WhyRig::show(const QString& tool) {
    click(tool + "Tab");
    finish();
}

void WhyRig::finish() {
    const auto isDone = [this] {
        settle();
        view().captions();
        const auto* strip = view().parent()->findChild<JobStrip*>();
        return !state().workings().isBusy() && !bench.headRoles.isBusy() &&
               (strip == nullptr || !strip->isRunning());
    };
    QVERIFY(QTest::qWaitFor(isDone, 120'000));
}

Canvas& WhyRig::view() const {
    const QWidget* tool = window.why().tools().currentTool();
    for (QObject* child : tool->findChildren<QWidget*>()) {
        if (auto* canvas = dynamic_cast<Canvas*>(child)) {
            return *canvas;
        }
    }
    throw Error("The tool has no drawing.");
}

QPoint WhyRig::placeOf(const QString& text, int index) const {
    for (const Sketch::Caption& caption : view().captions()) {
        if (caption.text == text && index-- == 0) {
            return caption.ink.center().toPoint();
        }
    }
    throw Error("No caption is " + text.toStdString());
}

QPoint WhyRig::placeOfHint(const QString& start) const {
    Canvas& canvas = view();
    for (int y = 0; y < canvas.height(); y += 4) {
        for (int x = 0; x < canvas.width(); x += 8) {
            if (canvas.hintAt(QPoint(x, y)).text.startsWith(start)) {
                return {x, y};
            }
        }
    }
    throw Error("No hint starts with " + start.toStdString());
}

void WhyRig::clickAt(QPoint point) {
    QTest::mouseClick(&view(), Qt::LeftButton, {}, point);
    finish();
}

void WhyRig::doubleClickAt(QPoint point) const {
    QTest::mouseClick(&view(), Qt::LeftButton, {}, point);
    QTest::mouseDClick(&view(), Qt::LeftButton, {}, point);
    settle();
}

} // namespace lamella::test
