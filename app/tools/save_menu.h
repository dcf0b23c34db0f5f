#pragma once

#include "chat/notice.h"

#include <QMenu>

#include <functional>

namespace lamella {

/// Items that ask for a file's name. Files are encoded and written on another thread.
class SaveMenu : public QMenu {
    Q_OBJECT

public:
    using Report = std::function<void(const Notice&)>;
    /// Is given the chosen path, and returns the work that is left for another thread.
    using Prepare = std::function<std::function<void()>(const QString& path)>;

    SaveMenu(Report report, QWidget* parent);

    /// `menu` is this one, or one within it.
    void addExport(QMenu& menu, const QString& caption, const QString& fileName, const Prepare& prepare);

private:
    void save(const QString& path, const Prepare& prepare);

    Report report_;
    QString folder_;
};

} // namespace lamella
