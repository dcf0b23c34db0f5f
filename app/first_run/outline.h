#pragma once

#include <QList>
#include <QPointer>
#include <QWidget>

namespace lamella {

/// A ring around one of a window's widgets. It follows the widget, and lets every click through.
class Outline : public QWidget {
public:
    explicit Outline(QWidget& window);

    /// Null for none.
    void surround(QWidget* subject);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    /// The subject, and then the widgets that it lies in.
    QList<QPointer<QWidget>> watched_;
};

} // namespace lamella
