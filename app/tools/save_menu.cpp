#include "tools/save_menu.h"

#include "base/error.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QPointer>
#include <QThreadPool>

#include <utility>

namespace lamella {
namespace {

Notice exportProblem(const std::exception& failure) {
    return {.title = QObject::tr("The file was not saved"),
            .text = QString::fromUtf8(failure.what()),
            .isProblem = true};
}

} // namespace

SaveMenu::SaveMenu(Report report, QWidget* parent) : QMenu(parent), report_(std::move(report)) {}

void SaveMenu::addExport(QMenu& menu, const QString& caption, const QString& fileName,
                         const Prepare& prepare) {
    menu.addAction(caption + "…", this, [this, fileName, prepare] {
        const QString suffix = QFileInfo(fileName).suffix();
        auto* dialog = new QFileDialog(parentWidget(), tr("Export"), folder_, "*." + suffix);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(suffix);
        dialog->selectFile(fileName);
        connect(dialog, &QFileDialog::fileSelected, this,
                [this, prepare](const QString& path) { save(path, prepare); });
        dialog->open();
    });
}

void SaveMenu::save(const QString& path, const Prepare& prepare) {
    folder_ = QFileInfo(path).absolutePath();
    try {
        QThreadPool::globalInstance()->start([write = prepare(path), path, menu = QPointer(this)] {
            Notice notice{.title = tr("Saved"), .text = path};
            try {
                write();
            } catch (const std::exception& failure) {
                notice = exportProblem(failure);
            }
            QMetaObject::invokeMethod(
                QCoreApplication::instance(),
                [menu, notice] {
                    if (menu) {
                        menu->report_(notice);
                    }
                },
                Qt::QueuedConnection);
        });
    } catch (const Error& failure) {
        report_(exportProblem(failure));
    }
}

} // namespace lamella
