#pragma once

#include "analysis/csv_table.h"
#include "tools/save_menu.h"

#include <QPushButton>

namespace lamella {

/// Saves a tool's view as a picture, and its figures as tables. Disable it while the tool shows nothing.
class ExportButton : public QPushButton {
    Q_OBJECT

public:
    ExportButton(const QString& fileStem, QWidget& view, SaveMenu::Report report);

    /// `table` is called on this thread, once a file is chosen. The item is returned to be disabled at need.
    QAction* addTable(const QString& caption, const QString& fileStem,
                      const std::function<CsvTable()>& table);
    QAction* addFile(const QString& caption, const QString& fileName, const SaveMenu::Prepare& prepare);

private:
    SaveMenu* menu_;
};

} // namespace lamella
