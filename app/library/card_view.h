#pragma once

#include "library/library.h"
#include "widgets/card.h"

#include <optional>

class QPushButton;

namespace lamella {

class CardBody;
class Label;

/// One entry in full: where it is, whether it fits, and its card.
class CardView : public Card {
    Q_OBJECT

public:
    explicit CardView(Library& library, QWidget* parent = nullptr);

    /// Null shows only `placeholder`.
    void setEntry(const LibraryEntry* entry, const QString& placeholder);
    bool isReading() const { return isReading_; }

protected:
    void changeEvent(QEvent* event) override;

private:
    QLayout* buildHeading();
    void read();
    void showState();
    void showStatus();

    Library& library_;
    std::optional<LibraryEntry> entry_;
    CardReading reading_;
    bool isReading_ = false;
    QWidget* content_;
    Label* placeholder_;
    Label* title_;
    Label* origin_;
    Label* kind_;
    Label* status_;
    QPushButton* action_;
    QPushButton* discard_;
    QPushButton* reveal_;
    CardBody* body_;
};

} // namespace lamella
