#include "tools/export_button.h"

#include "widgets/picture_file.h"

#include <utility>

namespace lamella {

ExportButton::ExportButton(const QString& fileStem, QWidget& view, SaveMenu::Report report)
    : QPushButton(tr("Export")), menu_(new SaveMenu(std::move(report), this)) {
    setObjectName(fileStem + "Export");
    setProperty("opensMenu", true);
    for (const QString& format : {QString("png"), QString("svg")}) {
        addFile(tr("Picture as %1").arg(format.toUpper()), fileStem + '.' + format,
                [&view](const QString& path) { return takePicture(view, path); });
    }
    menu_->addSeparator();
    connect(this, &QAbstractButton::clicked, this,
            [this] { menu_->popup(mapToGlobal(QPoint(width() - menu_->sizeHint().width(), height() + 4))); });
}

QAction* ExportButton::addTable(const QString& caption, const QString& fileStem,
                                const std::function<CsvTable()>& table) {
    return addFile(tr("%1 as CSV").arg(caption), fileStem + ".csv", [table](const QString& path) {
        return [path, made = table()] { made.save(path.toStdString()); };
    });
}

QAction* ExportButton::addFile(const QString& caption, const QString& fileName,
                               const SaveMenu::Prepare& prepare) {
    menu_->addExport(*menu_, caption, fileName, prepare);
    return menu_->actions().back();
}

} // namespace lamella
