#pragma once

#include "tools/save_menu.h"

namespace lamella {

class BlockState;

/// Saves what the Block page shows.
class ExportMenu : public SaveMenu {
    Q_OBJECT

public:
    struct View {
        QString caption;
        /// For file names.
        QString name;
        QWidget* widget;
    };

    ExportMenu(BlockState& state, std::vector<View> views, Report report, QWidget* page);

private:
    void rebuild();

    BlockState& state_;
    std::vector<View> views_;
};

} // namespace lamella
