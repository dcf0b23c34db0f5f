#pragma once

#include <QAbstractButton>

#include <optional>

namespace lamella {

/// A button that is only its text: quiet, and bright when checked or under the pointer.
class TextButton : public QAbstractButton {
public:
    TextButton(const QString& text, int pixels, QWidget* parent = nullptr);

    /// A tab is underlined when it is checked.
    void setIsTab(bool isTab) { isTab_ = isTab; }
    void setOpensMenu(bool opensMenu) { opensMenu_ = opensMenu; }
    /// A bar under the text, which takes no room from the neighbours.
    void setProgress(std::optional<double> fraction);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool isTab_ = false;
    bool opensMenu_ = false;
    std::optional<double> progress_;
};

} // namespace lamella
