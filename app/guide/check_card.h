#pragma once

#include <QAbstractButton>

namespace lamella {

class Label;

/// One of a question's prepared views, as a numbered button. While it is checked, it says what is on show.
class CheckCard : public QAbstractButton {
public:
    CheckCard(std::size_t number, const QString& title);

    /// Empty for none.
    void setSentence(const QString& sentence);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::size_t number_;
    Label* sentence_;
};

} // namespace lamella
