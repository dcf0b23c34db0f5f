#include "widgets/card.h"

#include "shell/theme.h"

#include <QPainter>

namespace lamella {

Card::Card(QWidget* parent, Surface surface) : QWidget(parent), surface_(surface) {}

void Card::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect(), surface_);
}

void paintCard(QPainter& painter, const QRectF& box, Card::Surface surface) {
    const bool isPanel = surface == Card::Surface::Panel;
    const QColor fill = isPanel ? theme().panel : theme().card;
    const bool hasEdge = surface == Card::Surface::Field || (isPanel && !theme().dark);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasEdge ? theme().line : fill);
    painter.setBrush(fill);
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
    painter.restore();
}

} // namespace lamella
