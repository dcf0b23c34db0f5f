#pragma once

#include <QWidget>

#include <functional>

class QAbstractButton;
class QButtonGroup;
class QHBoxLayout;
class QMenu;
class QPushButton;

namespace lamella {

class ModelOpener;
struct Commands;
struct Workbench;

/// The logo, the page tabs and the menus.
class TopBar : public QWidget {
    Q_OBJECT

public:
    /// `commands` may be filled in later.
    TopBar(Workbench& bench, const Commands& commands);

    /// The first page starts out chosen.
    QAbstractButton* addPage(const QString& name);

signals:
    void pageChosen(int index);
    void foldClicked();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showModel();

    ModelOpener& opener_;
    QPushButton* model_;
    QPushButton* device_;
    QHBoxLayout* tabs_;
    QButtonGroup* pages_;
};

} // namespace lamella
