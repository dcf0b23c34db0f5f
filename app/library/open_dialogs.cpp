#include "library/open_dialogs.h"

#include "shell/model_opener.h"

#include <QDir>
#include <QFileDialog>
#include <QInputDialog>

namespace lamella {
namespace {

QFileDialog* modelPathDialog(QWidget* window, ModelOpener& opener, QFileDialog::FileMode mode,
                             const TakeModel& take) {
    QStringList paths = opener.recent();
    paths.removeIf([](const QString& name) { return !QDir::isAbsolutePath(name); });
    auto* dialog = new QFileDialog(window, QFileDialog::tr("Open a model"),
                                   paths.isEmpty() ? QDir::homePath() : QFileInfo(paths.front()).path());
    dialog->setFileMode(mode);
    // A link in the Hugging Face cache leads to a nameless blob, away from the model's other files.
    dialog->setOption(QFileDialog::DontResolveSymlinks);
    dialog->setOption(QFileDialog::ReadOnly);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, &opener,
                     [&opener, take](const QString& path) { take ? take(path) : opener.open(path); });
    return dialog;
}

} // namespace

void askForModelFile(QWidget* window, ModelOpener& opener, const TakeModel& take) {
    QFileDialog* dialog = modelPathDialog(window, opener, QFileDialog::ExistingFile, take);
    dialog->setNameFilters(
        {QFileDialog::tr("Models (*.gguf *.safetensors config.json)"), QFileDialog::tr("All files (*)")});
    dialog->open();
}

void askForModelFolder(QWidget* window, ModelOpener& opener, const TakeModel& take) {
    modelPathDialog(window, opener, QFileDialog::Directory, take)->open();
}

void askForModelName(QWidget* window, ModelOpener& opener, const TakeModel& take) {
    auto* dialog = new QInputDialog(window);
    dialog->setWindowTitle(QInputDialog::tr("Open by name"));
    dialog->setLabelText(
        QInputDialog::tr("A Hugging Face id or link, such as HuggingFaceTB/SmolLM2-135M-Instruct\n"
                         "A GGUF repository with its format, as owner/name:Q4_K_M\n"
                         "An Ollama name, such as llama3.2:1b, or a path"));
    dialog->setOkButtonText(QInputDialog::tr("Open"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &opener, [&opener, take](const QString& text) {
        if (const QString name = modelNameOf(text); !name.isEmpty()) {
            take ? take(name) : opener.open(name);
        }
    });
    dialog->open();
}

} // namespace lamella
