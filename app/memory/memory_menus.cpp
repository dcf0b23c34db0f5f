#include "memory/memory_menus.h"

#include "memory/captions.h"
#include "memory/memory_page.h"
#include "tools/file_dialogs.h"

#include <QInputDialog>
#include <QMenu>

namespace lamella {
namespace {

using PageAction = void (MemoryPage::*)(const QString&);

/// With a `suffix`, the file is one to write.
void addFileItem(QMenu& menu, MemoryPage& page, const QString& caption, const QString& filter,
                 PageAction action, const QString& suffix = {}) {
    menu.addAction(caption + "…", &page, [=, &page] {
        const auto take = std::bind_front(action, &page);
        suffix.isEmpty() ? askWhatToRead(&page, caption, filter, take)
                         : askWhereToWrite(&page, caption, filter, "memory." + suffix, take);
    });
}

} // namespace

QMenu* memoryOpenMenu(MemoryPage& page) {
    auto* menu = new QMenu(&page);
    addFileItem(*menu, page, MemoryText::tr("A config.json or a GGUF file"),
                MemoryText::tr("Models (*.json *.gguf *.safetensors);;All files (*)"),
                &MemoryPage::startFrom);
    menu->addAction(MemoryText::tr("A Hub id…"), &page, [&page] {
        auto* dialog = new QInputDialog(&page);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(MemoryText::tr("Plan a model on the Hub"));
        dialog->setLabelText(
            MemoryText::tr("owner/name, or owner/name:Q4_K_M. Only its headers are downloaded."));
        QObject::connect(dialog, &QInputDialog::textValueSelected, &page, &MemoryPage::startFrom);
        dialog->open();
    });
    menu->addSeparator();
    addFileItem(*menu, page, MemoryText::tr("Saved scenarios"), MemoryText::tr("Scenarios (*.json)"),
                &MemoryPage::openSaved);
    return menu;
}

QMenu* memoryExportMenu(MemoryPage& page) {
    auto* menu = new QMenu(&page);
    addFileItem(*menu, page, MemoryText::tr("Save the scenarios"), MemoryText::tr("Scenarios (*.json)"),
                &MemoryPage::saveTo, "json");
    menu->addSeparator();
    addFileItem(*menu, page, MemoryText::tr("The page as PNG"), "PNG (*.png)", &MemoryPage::exportTo, "png");
    addFileItem(*menu, page, MemoryText::tr("The page as SVG"), "SVG (*.svg)", &MemoryPage::exportTo, "svg");
    addFileItem(*menu, page, MemoryText::tr("Every chart's figures as CSV"), "CSV (*.csv)",
                &MemoryPage::exportTo, "csv");
    return menu;
}

} // namespace lamella
