#include "library_rig.h"

#include <QDir>
#include <QLineEdit>
#include <QTest>

namespace lamella::test {

SampleHub::SampleHub() {
    server.files.clear();
    for (const QFileInfo& info : QDir(locateModel("sample")).entryInfoList(QDir::Files)) {
        QFile file(info.filePath());
        QVERIFY(file.open(QIODevice::ReadOnly));
        server.files[info.fileName().toUtf8()] = file.readAll();
    }
    weights = server.files["model.safetensors"];
}

void SampleHub::stall() {
    server.tamper = [](const HubRequest& request, HubReply& reply) {
        if (sendsWeights(request)) {
            reply.body.truncate(reply.body.size() / 2);
            reply.stalls = true;
        }
    };
}

std::filesystem::path SampleHub::addToLmStudio(const std::string& title) const {
    std::filesystem::path folder = home() / ".lmstudio/models" / title;
    std::filesystem::create_directories(folder);
    for (const auto& file : std::filesystem::directory_iterator(locateModel("sample"))) {
        std::filesystem::create_symlink(file.path(), folder / file.path().filename());
    }
    return folder;
}

LibraryRig::LibraryRig() {
    press(Qt::Key_5, Qt::ControlModifier);
    settleLibrary();
}

void LibraryRig::settleLibrary() const {
    constexpr int patience = 120'000;
    settle();
    const Library& library = *window.findChild<Library*>();
    QVERIFY(QTest::qWaitFor([&] { return !library.local().isSearching() && !card.isReading(); }, patience));
}

void LibraryRig::search(const QString& text) {
    auto* field = window.findChild<QLineEdit*>("librarySearch");
    field->setFocus();
    field->setText(text);
    settleLibrary();
}

QStringList LibraryRig::titles() const {
    QStringList titles;
    for (int index = 0; index < list.model()->rowCount(); ++index) {
        titles << list.model()->index(index, 0).data().toString();
    }
    return titles;
}

QString LibraryRig::row(const QString& title) const {
    const QModelIndex index = list.model()->index(static_cast<int>(titles().indexOf(title)), 0);
    return index.data(Qt::AccessibleDescriptionRole).toString();
}

void LibraryRig::clickButtonOf(const QString& title) {
    const auto index = static_cast<int>(titles().indexOf(title));
    QVERIFY2(index >= 0, qPrintable(titles().join(", ")));
    list.scrollTo(list.model()->index(index, 0));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.buttonRect(index).center());
}

} // namespace lamella::test
