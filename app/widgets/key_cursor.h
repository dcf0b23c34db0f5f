#pragma once

#include "widgets/sketch.h"

#include <QWidget>

#include <optional>
#include <span>

class QKeyEvent;

namespace lamella {

/// What the last of `spots` that holds `point` says there. One with no click takes that of a spot below it.
Hint hintAmong(std::span<const Sketch::Spot> spots, QPointF point);

/// Does for a painted widget with the keys what the pointer does: it rests on a cell, shows its hint, and
/// clicks it. It makes its host a stop for Tab, and shows while the host has the focus.
class KeyCursor : public QWidget {
public:
    /// The host's parts as they are now. A part's cells are the boxes of its hints.
    using Parts = std::function<std::vector<Sketch::Spot>()>;
    KeyCursor(QWidget& host, Parts parts);

    QPointF point() const { return point_; }
    /// For the host to call once its parts have changed.
    void refresh();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// Reads the parts, and finds the cursor's among them. False if there is none.
    bool locate();
    bool isStop(std::size_t part) const;
    Hint hintIn(std::size_t part, QPointF point) const;
    void enter(std::size_t part, QPointF near);
    bool moveWithinPart(QPointF direction);
    void moveToNearestPart(QPointF direction);
    void moveInOrder(std::ptrdiff_t from, int step);
    void press(const QKeyEvent& key);
    void showHint();

    Parts source_;
    std::vector<Sketch::Spot> parts_;
    std::size_t part_ = 0;
    /// A drawing has no lasting parts, so the cursor's is known again by its box.
    QRectF partBox_;
    QPointF point_;
};

} // namespace lamella
