#include "lab_rig.h"

#include "block_rig.h"
#include "lab/lab_page.h"
#include "tools/job_strip.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QTest>

#include <algorithm>

namespace lamella::test {

LabRig::LabRig(const QString& tool, const QString& model) : WindowRig(model) {
    window.resize(1280, 800);
    window.lab().showTool(tool);
    press(Qt::Key_4, Qt::ControlModifier);
    finish();
}

void LabRig::finish() const {
    settle();
    const QList<JobStrip*> strips = window.lab().findChildren<JobStrip*>();
    QVERIFY(QTest::qWaitFor([&] { return std::ranges::none_of(strips, &JobStrip::isRunning); }, 280'000));
}

Canvas& LabRig::view(const QString& name) const {
    return dynamic_cast<Canvas&>(*window.findChild<QWidget*>(name));
}

QString LabRig::shown(const QString& name) const {
    view(name).captions();
    return view(name).accessibleDescription();
}

void LabRig::clickText(const QString& name, const QString& start) const {
    const std::vector<Sketch::Caption>& captions = view(name).captions();
    const auto found = std::ranges::find_if(
        captions, [&](const Sketch::Caption& caption) { return caption.text.startsWith(start); });
    QVERIFY2(found != captions.end(), qPrintable(start + " in " + shown(name)));
    QTest::mouseClick(&view(name), Qt::LeftButton, {}, found->ink.center().toPoint());
    finish();
}

QString LabRig::status(const QString& topic) const {
    return window.findChild<QLabel*>(topic + "Status")->text();
}

void LabRig::pick(const QString& comboBox, const QString& item) {
    auto* box = window.findChild<QComboBox*>(comboBox);
    const int index = box->findText(item, Qt::MatchStartsWith);
    QVERIFY2(index >= 0, qPrintable(item));
    box->setCurrentIndex(index);
    emit box->activated(index);
    finish();
}

void LabRig::typeInto(const QString& field, const QString& text) {
    auto* widget = window.findChild<QWidget*>(field);
    widget->setFocus();
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(widget, Qt::Key_Delete);
    QTest::keyClicks(widget, text);
    QTest::keyClick(widget, Qt::Key_Tab);
}

QByteArray LabRig::exported(const QString& button, const QString& item, const QString& fileName) {
    choose(button, {item});
    const QString path = folder.filePath(fileName);
    auto* dialog = window.findChild<QFileDialog*>();
    emit dialog->fileSelected(path);
    delete dialog;
    QFile file(path);
    const bool saved = QTest::qWaitFor([&] { return notice().contains(path); }, 60'000);
    return saved && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QStringList LabRig::clipped() const {
    QStringList faults;
    for (QWidget* widget : window.lab().findChildren<QWidget*>()) {
        if (auto* canvas = dynamic_cast<Canvas*>(widget); canvas != nullptr && canvas->isVisible()) {
            faults << clippedIn(*canvas);
        }
    }
    return faults;
}

} // namespace lamella::test
