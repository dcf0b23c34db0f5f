#include "window_rig.h"

#include "hub/hub.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QFile>
#include <QMenu>
#include <QTest>

#include <algorithm>

namespace lamella::test {

WindowRig::WindowRig(const QString& model) {
    window.resize(1440, 900);
    window.show();
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
    if (model != noModel) {
        bench.opener.open(model);
        settle();
    }
}

void WindowRig::settle() const {
    constexpr int patience = 280'000;
    const auto isIdle = [this] {
        QCoreApplication::processEvents();
        return !bench.opener.isOpening() && !bench.conversation.isReplying() &&
               !bench.inspector.isWaiting() && !bench.conversation.reader().isBusy();
    };
    QVERIFY(QTest::qWaitFor(isIdle, patience));
    QCoreApplication::processEvents();
}

void WindowRig::type(const QString& text) {
    press(Qt::Key_L, Qt::ControlModifier);
    if (isPlainAscii(text)) {
        QTest::keyClicks(window.focusWidget(), text);
    } else {
        QApplication::clipboard()->setText(text);
        press(Qt::Key_V, Qt::ControlModifier);
    }
}

void WindowRig::send(const QString& text) {
    type(text);
    press(Qt::Key_Return);
    settle();
}

void WindowRig::clickToken(std::uint32_t token) {
    const TranscriptView& view = window.chat().transcriptView();
    const QPoint point = view.tokenRect(token).center().toPoint();
    QVERIFY(view.viewport()->rect().contains(point));
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, view.viewport()->mapTo(&window, point));
}

void WindowRig::click(const QString& button) {
    QCoreApplication::processEvents();
    for (const QAbstractButton* found : window.findChildren<QAbstractButton*>()) {
        if (found->isVisible() && found->isEnabled() &&
            QStringList{found->text(), found->accessibleName(), found->objectName()}.contains(button)) {
            QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                              found->mapTo(&window, found->rect().center()));
            return;
        }
    }
    QFAIL(qPrintable("no button " + button));
}

void WindowRig::choose(const QString& button, const QStringList& items) {
    if (button.startsWith("Alt+")) {
        // Qt 6.8's menus ignore a click from a pointer that has never been anywhere.
        QTest::mouseMove(window.windowHandle(), {1, 1});
        QTest::keySequence(&window, QKeySequence(button));
    } else {
        click(button);
    }
    for (const QString& item : items) {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu != nullptr);
        const QList<QAction*> actions = menu->actions();
        const auto action =
            std::ranges::find_if(actions, [&](QAction* a) { return a->text().remove('&').startsWith(item); });
        QVERIFY2(action != actions.end() && (*action)->isEnabled(), qPrintable(item));
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
        if (&item != &items.back()) {
            QTRY_VERIFY(QApplication::activePopupWidget() != menu);
        }
    }
    window.activateWindow();
    settle();
}

void WindowRig::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(window.focusWidget(), key, modifiers);
}

QString WindowRig::notice() const {
    const NoticeCard& card = window.chat().notices();
    return card.isVisible() ? card.accessibleName() + ". " + card.accessibleDescription() : QString();
}

QString shownText(const QWidget& root) {
    QStringList texts;
    for (const QWidget* widget : root.findChildren<QWidget*>()) {
        if (widget->isVisible()) {
            texts << widget->accessibleName() << widget->accessibleDescription()
                  << widget->property("text").toString();
        }
    }
    texts.removeAll(QString());
    return texts.join('\n');
}

SampleCopy::SampleCopy() {
    std::filesystem::copy(locateModel("sample"), folder.path().toStdString());
}

void SampleCopy::write(const QString& file, const QByteArray& content) const {
    QFile out(folder.filePath(file));
    QVERIFY(out.open(QIODevice::WriteOnly));
    out.write(content);
}

void SampleCopy::remove(const QString& file) const {
    QVERIFY(QFile::remove(folder.filePath(file)));
}

void SampleCopy::forgetEndToken() const {
    QFile config(folder.filePath("config.json"));
    QVERIFY(config.open(QIODevice::ReadOnly));
    write("config.json", config.readAll().replace("eos_token_id", "sep_token_id"));
    write("tokenizer_config.json", R"({"bos_token": "<|begin|>"})");
    remove("generation_config.json");
}

} // namespace lamella::test
