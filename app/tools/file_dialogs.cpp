#include "tools/file_dialogs.h"

#include <QFileDialog>

namespace lamella {
namespace {

QFileDialog* newFileDialog(QWidget* parent, const QString& title, const QString& filter,
                           const TakePath& take) {
    auto* dialog = new QFileDialog(parent, title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, take);
    return dialog;
}

} // namespace

void askWhatToRead(QWidget* parent, const QString& title, const QString& filter, const TakePath& take) {
    QFileDialog* dialog = newFileDialog(parent, title, filter, take);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askWhereToWrite(QWidget* parent, const QString& title, const QString& filter,
                     const QString& suggestedPath, const TakePath& take) {
    QFileDialog* dialog = newFileDialog(parent, title, filter, take);
    const QFileInfo suggested(suggestedPath);
    if (suggested.isAbsolute()) {
        dialog->setDirectory(suggested.path());
    }
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suggested.suffix());
    dialog->selectFile(suggested.fileName());
    dialog->open();
}

} // namespace lamella
