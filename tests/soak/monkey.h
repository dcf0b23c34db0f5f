#pragma once

#include <QHash>
#include <QPointer>
#include <QTemporaryDir>
#include <QTimer>
#include <QWidget>

#include <random>

class QFileDialog;
class QMenu;

namespace lamella::test {

/// A user who does anything at all. It finds its controls in the widget tree, and favours those that it has
/// used least. `QT_LOGGING_RULES=lamella.monkey.debug=true` prints each action.
class Monkey {
public:
    Monkey(QWidget& window, std::uint32_t seed);

    /// One action in the menu or dialog that is open, or else in the window.
    void act();
    bool isInMenuOrDialog() const { return frontmost() != &window_; }
    void closeMenusAndDialogs();

    int below(qsizetype count) { return static_cast<int>(random_() % count); }
    template <class Items>
    auto oneOf(const Items& items) {
        return items[below(std::ssize(items))];
    }
    qsizetype controlsUsed() const { return uses_.size(); }

private:
    QWidget* frontmost() const;
    template <class Control>
    Control* leastUsed(const QList<Control*>& controls);

    void chooseFrom(QMenu& menu);
    void answer(QFileDialog& dialog);
    void useControlIn(QWidget& top);
    void point(QWidget& control);
    void type(QWidget& field);
    void pressKey(QWidget& top);
    void pressShortcut();

    QWidget& window_;
    std::mt19937 random_;
    QHash<QString, int> uses_;
    QTemporaryDir exports_;
    int exportCount_ = 0;
    QTimer nestedTurn_;
};

} // namespace lamella::test
