#pragma once

#include <QWidget>

#include <functional>

class QAbstractButton;
class QButtonGroup;
class QHBoxLayout;
class QMenu;
class QPushButton;
class QSettings;

namespace lamella {

class Conversation;
class ModelOpener;

/// The logo, the page tabs and the menus.
class TopBar : public QWidget {
    Q_OBJECT

public:
    TopBar(ModelOpener& opener, const Conversation& conversation, QSettings& settings,
           QWidget* parent = nullptr);

    /// The first page starts out chosen.
    QAbstractButton* addPage(const QString& name);

signals:
    void pageChosen(int index);
    void foldClicked();
    void libraryWanted();
    void cardWanted();
    void tourWanted();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void showModel();

    ModelOpener& opener_;
    QPushButton* model_;
    QPushButton* device_;
    QHBoxLayout* tabs_;
    QButtonGroup* pages_;
};

} // namespace lamella
