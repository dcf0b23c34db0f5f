#pragma once

#include <QList>
#include <QObject>

class QWidget;

namespace lamella {

class Outline;

/// Moves a window's focus in the order of its layouts, and rings it from a key that moves it until a click.
class KeyboardFocus : public QObject {
public:
    /// From the window itself, Tab goes to the first stop in `page`.
    KeyboardFocus(QWidget& window, QWidget& page);

    void moveToNextStop(bool isForward);
    /// To the first stop of the pane after, or before, the one that has the focus.
    void moveToNextPane(const QList<QWidget*>& panes, bool isForward);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setKeysInUse(bool inUse);
    void ringFocus();

    QWidget& window_;
    QWidget& page_;
    Outline* ring_;
};

/// Whether the focus rings and the menus' underlines of the window around `widget` should show.
bool keysAreInUse(const QWidget* widget);

} // namespace lamella
