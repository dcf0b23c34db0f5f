#pragma once

#include "library/library.h"

#include <QWidget>

class QLineEdit;

namespace lamella {

class CardView;
class EntryList;
class Label;
class TextButton;

/// The models to open or download, beside the chosen one's card.
class LibraryPage : public QWidget {
    Q_OBJECT

public:
    LibraryPage(Library& library, ModelOpener& opener, QWidget* parent = nullptr);

    void showShelf(Shelf shelf);
    void showOpenModel();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* buildShelfTabs();
    QLayout* buildOpenButtons(ModelOpener& opener);
    void showEntries();
    void showChosen();

    Library& library_;
    Shelf shelf_ = Shelf::Recommended;
    bool wantsOpenModel_ = false;
    QLineEdit* search_;
    TextButton* recommendedTab_;
    TextButton* localTab_;
    Label* status_;
    EntryList* list_;
    CardView* card_;
};

} // namespace lamella
