#include "first_run/outline.h"

#include "shell/theme.h"

#include <QEvent>
#include <QPainter>

namespace lamella {

Outline::Outline(QWidget& window) : QWidget(&window) {
    setObjectName("outline");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void Outline::surround(QWidget* subject) {
    for (const QPointer<QWidget>& widget : std::as_const(watched_)) {
        if (widget) {
            widget->removeEventFilter(this);
        }
    }
    watched_.clear();
    for (QWidget* widget = subject; widget != nullptr; widget = widget->parentWidget()) {
        widget->installEventFilter(this);
        watched_.append(widget);
    }
    follow();
}

bool Outline::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Move || type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide) {
        QMetaObject::invokeMethod(
            this, [this] { follow(); }, Qt::QueuedConnection);
    }
    return false;
}

void Outline::follow() {
    constexpr int gap = 3;
    const QWidget* subject = watched_.value(0);
    QRect box = subject != nullptr && subject->isVisible() ? subject->rect() : QRect();
    // A scroll area shows only a part of it.
    for (const QWidget* widget = subject; widget != parentWidget() && !box.isEmpty();
         widget = widget->parentWidget()) {
        box = box.translated(widget->pos()) & widget->parentWidget()->rect();
    }
    setGeometry(box.adjusted(-gap, -gap, gap, gap));
    setVisible(!box.isEmpty());
    raise();
}

void Outline::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().accent, 2));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), cornerRadius + 2, cornerRadius + 2);
}

} // namespace lamella
