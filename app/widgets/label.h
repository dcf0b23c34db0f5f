#pragma once

#include <QLabel>

#include <cstdint>

namespace lamella {

/// Text that is never read as markup, in the theme's colours.
class Label : public QLabel {
public:
    enum class Role : std::uint8_t { Text, Quiet, Heading };

    explicit Label(const QString& text = {}, Role role = Role::Text, QWidget* parent = nullptr);

    /// Lets the label shrink below its text, which then ends in an ellipsis and shows whole on hover.
    void setElided(bool elided);
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool isCut() const;

    bool elided_ = false;
};

/// A tooltip that shows `text` as it is, whatever it holds.
QString plainTooltip(const QString& text);

/// The same for a button or a menu, where `&` would mark a key.
QString plainCaption(QString text);

} // namespace lamella
