#include "tools/save_menu.h"

#include "tools/file_dialogs.h"

#include <QCoreApplication>
#include <QDir>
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
        askWhereToWrite(parentWidget(), tr("Export"), "*." + QFileInfo(fileName).suffix(),
                        QDir(folder_).filePath(fileName),
                        [this, prepare](const QString& path) { save(path, prepare); });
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
    } catch (const std::exception& failure) {
        report_(exportProblem(failure));
    }
}

} // namespace lamella
