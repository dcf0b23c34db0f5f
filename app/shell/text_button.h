#pragma once

#include <QAbstractButton>

namespace lamella {

/// A button that is only its text: quiet, and bright when checked or under the pointer.
class TextButton : public QAbstractButton {
public:
    TextButton(const QString& text, int pixels, QWidget* parent = nullptr);

    /// A tab is underlined when it is checked.
    void setIsTab(bool isTab) { isTab_ = isTab; }
    void setOpensMenu(bool opensMenu) { opensMenu_ = opensMenu; }
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool isTab_ = false;
    bool opensMenu_ = false;
};

} // namespace lamella
