#pragma once

#include "chat/notice.h"

#include <QMenu>

#include <functional>

namespace lamella {

class BlockState;

/// Saves what the Block page shows. Files are encoded and written on another thread.
class ExportMenu : public QMenu {
public:
    using Report = std::function<void(const Notice&)>;
    struct View {
        QString caption;
        /// For file names.
        QString name;
        QWidget* widget;
    };

    ExportMenu(BlockState& state, std::vector<View> views, Report report, QWidget* page);

private:
    /// Is given the chosen path, and returns the work that is left for another thread.
    using Prepare = std::function<std::function<void()>(const QString& path)>;

    void rebuild();
    void addExport(QMenu& menu, const QString& caption, const QString& fileName, const Prepare& prepare);
    void save(const QString& path, const Prepare& prepare);

    BlockState& state_;
    std::vector<View> views_;
    Report report_;
    QString folder_;
};

} // namespace lamella
