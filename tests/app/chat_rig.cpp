#include "chat_rig.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QTest>

#include <algorithm>

namespace lamella::test {

void ChatRig::use(TurnAction action, int turn) {
    const int turns = static_cast<int>(view().laidOut().turns().size());
    const std::vector<TurnControl> controls = view().controls(turn < 0 ? turns + turn : turn);
    const auto control = std::ranges::find(controls, action, &TurnControl::action);
    QVERIFY(control != controls.end() && control->isEnabled);
    QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, control->rect.center().toPoint());
    settle();
}

void ChatRig::startReply(const QString& text) {
    type(text);
    press(Qt::Key_Return);
    QVERIFY(chat().isReplying());
    while (chat().isReplying() && !transcript().written.back()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

QStringList ChatRig::listChats(const QString& search) {
    const auto* rows = window.findChild<QListWidget*>("chats");
    bool isListed = false;
    const QObject receiver;
    QObject::connect(&bench.chats, &ChatStore::listed, &receiver, [&isListed] { isListed = true; });
    rows->isVisible() ? bench.chats.list() : click("chatList");
    if (!QTest::qWaitFor([&] { return isListed; }, 60'000)) {
        return {"never listed"};
    }
    QCoreApplication::processEvents();
    auto* field = window.findChild<QLineEdit*>("searchChats");
    field->setText(search);
    field->setFocus();
    QStringList titles;
    for (int row = 0; row < rows->count(); ++row) {
        titles << rows->item(row)->text();
    }
    return titles;
}

void ChatRig::chooseFile(const QString& path) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    auto* dialog = window.findChild<QFileDialog*>();
    QVERIFY(dialog != nullptr);
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog*>(dialog)->accept();
    window.activateWindow();
    settle();
}

QString ChatRig::card(const char* name) const {
    const auto* found = window.findChild<NoticeCard*>(name);
    return found->isVisible() ? found->accessibleName() + ". " + found->accessibleDescription() : QString();
}

QString ChatRig::savedPath() {
    bench.chats.flush();
    return QDir(bench.chats.folder()).filePath(chat().fileName());
}

void ChatRig::openSaved(const QByteArray& bytes) {
    const QString name = QString("%1.json").arg(qHash(bytes));
    QVERIFY(QDir().mkpath(bench.chats.folder()));
    writeBytesTo(QDir(bench.chats.folder()).filePath(name), bytes);
    chat().open(name);
}

QByteArray bytesOfFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void writeBytesTo(const QString& path, const QByteArray& bytes) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly));
    file.write(bytes);
}

} // namespace lamella::test
