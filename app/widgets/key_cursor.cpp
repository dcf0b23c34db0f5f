#include "widgets/key_cursor.h"

#include "widgets/label.h"
#include "widgets/screen_reader.h"

#include <QKeyEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lamella {
namespace {

/// On a plot that has no cells.
constexpr int cursorStride = 8;

QPointF directionOfKey(int key) {
    return {key == Qt::Key_Left    ? -1.0
            : key == Qt::Key_Right ? 1.0
                                   : 0.0,
            key == Qt::Key_Up     ? -1.0
            : key == Qt::Key_Down ? 1.0
                                  : 0.0};
}

QPointF nearestInside(const QRectF& box, QPointF point) {
    const double across = std::min(1.0, box.width() / 2);
    const double down = std::min(1.0, box.height() / 2);
    return {std::max(box.left() + across, std::min(point.x(), box.right() - across)),
            std::max(box.top() + down, std::min(point.y(), box.bottom() - down))};
}

bool isCursorKey(const QKeyEvent& key) {
    const QList<int> others{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Space, Qt::Key_Home, Qt::Key_End};
    return !key.modifiers().testFlag(Qt::AltModifier) &&
           (!directionOfKey(key.key()).isNull() || others.contains(key.key()));
}

} // namespace

Hint hintAmong(std::span<const Sketch::Spot> spots, QPointF point) {
    Hint found;
    for (const Sketch::Spot& spot : spots) {
        if (spot.box.contains(point)) {
            const Hint below = std::exchange(found, spot.hint(point));
            found.click = found.click ? found.click : below.click;
            found.open = found.open ? found.open : below.open;
        }
    }
    return found;
}

KeyCursor::KeyCursor(QWidget& host, Parts parts) : QWidget(&host), source_(std::move(parts)) {
    setObjectName("keyCursor");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    // A click must leave the arrow keys with the selection.
    host.setFocusPolicy(Qt::TabFocus);
    host.installEventFilter(this);
}

void KeyCursor::refresh() {
    // Queued, because hosts change their parts while they paint.
    if (parentWidget()->hasFocus()) {
        QMetaObject::invokeMethod(
            this, [this] { showHint(); }, Qt::QueuedConnection);
    }
}

bool KeyCursor::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusIn || type == QEvent::Resize) {
        refresh();
    } else if (type == QEvent::FocusOut) {
        hide();
        QToolTip::hideText();
    } else if ((type == QEvent::ShortcutOverride || type == QEvent::KeyPress) &&
               isCursorKey(*static_cast<QKeyEvent*>(event))) {
        const auto& key = *static_cast<QKeyEvent*>(event);
        event->accept();
        if (type == QEvent::KeyPress && locate()) {
            refresh();
            // Shift and an arrow are the host's, to pan with.
            if (key.modifiers().testFlag(Qt::ShiftModifier) && !directionOfKey(key.key()).isNull() &&
                !hintIn(part_, point_).nudge) {
                return false;
            }
            press(key);
        }
        return true;
    }
    return false;
}

void KeyCursor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    // The backing sets it off from cells of any colour.
    for (const QPen& pen : {QPen(theme().window, 4), QPen(theme().text, 2)}) {
        painter.setPen(pen);
        painter.drawRoundedRect(QRectF(rect()).adjusted(2, 2, -2, -2), 4, 4);
    }
}

bool KeyCursor::locate() {
    parts_ = source_();
    std::optional<std::size_t> nearest;
    double least = std::numeric_limits<double>::max();
    for (std::size_t part = parts_.size(); part-- > 0;) {
        const QRectF& box = parts_[part].box;
        const double distance =
            box == partBox_ ? -1 : (nearestInside(box, point_) - point_).manhattanLength();
        if (distance < least && isStop(part)) {
            nearest = part;
            least = distance;
        }
    }
    if (nearest && least < 0) {
        part_ = *nearest;
    } else if (nearest) {
        enter(*nearest, point_);
    }
    return nearest.has_value();
}

bool KeyCursor::isStop(std::size_t part) const {
    const QRectF& box = parts_[part].box;
    const auto above = std::span(parts_).subspan(part + 1);
    return !box.isEmpty() &&
           std::ranges::none_of(above, [&box](const Sketch::Spot& spot) { return spot.box.contains(box); });
}

Hint KeyCursor::hintIn(std::size_t part, QPointF point) const {
    return hintAmong(std::span(parts_).first(part + 1), point);
}

void KeyCursor::enter(std::size_t part, QPointF near) {
    part_ = part;
    partBox_ = parts_[part].box;
    point_ = nearestInside(partBox_, near);
    const QRectF cell = hintIn(part, point_).box;
    if (partBox_.contains(cell.center()) && hintIn(part, cell.center()).box == cell) {
        point_ = cell.center();
    }
}

bool KeyCursor::moveWithinPart(QPointF direction) {
    const Hint here = hintIn(part_, point_);
    for (int pixels = 1; partBox_.contains(point_ + direction * pixels); ++pixels) {
        const QPointF probe = point_ + direction * pixels;
        const Hint there = hintIn(part_, probe);
        if (there.box.isEmpty() ? pixels >= cursorStride && there.text != here.text : there.box != here.box) {
            point_ = probe;
            return true;
        }
    }
    return false;
}

void KeyCursor::moveToNearestPart(QPointF direction) {
    std::optional<std::size_t> nearest;
    double least = std::numeric_limits<double>::max();
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        const QPointF way = nearestInside(parts_[part].box, point_) - point_;
        const double ahead = QPointF::dotProduct(way, direction);
        // A part in line is better than a nearer one to the side.
        const double cost = ahead + 3 * (way.manhattanLength() - ahead);
        if (part != part_ && ahead > 1 && cost < least && isStop(part)) {
            nearest = part;
            least = cost;
        }
    }
    if (nearest) {
        enter(*nearest, point_);
    }
}

void KeyCursor::moveInOrder(std::ptrdiff_t from, int step) {
    for (std::ptrdiff_t part = from; part >= 0 && part < std::ssize(parts_); part += step) {
        if (isStop(part)) {
            enter(part, parts_[part].box.topLeft());
            return;
        }
    }
}

void KeyCursor::press(const QKeyEvent& key) {
    const Hint hint = hintIn(part_, point_);
    const QPointF direction = directionOfKey(key.key());
    const bool isShifted = key.modifiers().testFlag(Qt::ShiftModifier);
    const int step = qRound(direction.x() + direction.y());
    if (key.key() == Qt::Key_Home) {
        moveInOrder(0, 1);
    } else if (key.key() == Qt::Key_End) {
        moveInOrder(std::ssize(parts_) - 1, -1);
    } else if (step == 0) {
        if (const auto& act = isShifted && hint.open ? hint.open : hint.click; act && !key.isAutoRepeat()) {
            act();
        }
    } else if (key.modifiers().testFlag(Qt::ControlModifier)) {
        moveInOrder(static_cast<std::ptrdiff_t>(part_) + step, step);
    } else if (hint.nudge && direction.x() != 0) {
        hint.nudge(isShifted ? 10 * step : step);
    } else if (!moveWithinPart(direction)) {
        moveToNearestPart(direction);
    }
}

void KeyCursor::showHint() {
    if (!parentWidget()->hasFocus() || !locate()) {
        hide();
        return;
    }
    const Hint hint = hintIn(part_, point_);
    const QRectF cell = hint.box.isEmpty() ? QRectF(point_, QSizeF(1, 1)) : hint.box;
    setGeometry(cell.toAlignedRect().adjusted(-3, -3, 3, 3) & parentWidget()->rect());
    const bool isArriving = isHidden();
    show();
    QToolTip::showText(mapToGlobal(QPoint(std::min(width(), 16), height() - 12)), plainTooltip(hint.text),
                       parentWidget());
    if (isArriving || accessibleName() != hint.text) {
        setAccessibleName(hint.text);
        speakPart(*parentWidget(),
                  isArriving ? parentWidget()->accessibleName() + '\n' + hint.text : hint.text);
    }
}

} // namespace lamella
