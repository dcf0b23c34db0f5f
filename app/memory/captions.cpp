#include "memory/captions.h"

#include "base/units.h"
#include "shell/theme.h"

#include <QFontMetricsF>
#include <QLineEdit>
#include <QPainter>
#include <QScrollArea>

namespace lamella {

QString shortCountCaption(std::uint64_t count) {
    return QString::fromStdString(formatShortCount(count));
}

QString tokensCaption(std::uint64_t count) {
    return count == 1 ? MemoryText::tr("1 token") : MemoryText::tr("%1 tokens").arg(countText(count));
}

QString chatsCaption(std::uint64_t count) {
    return count == 1 ? MemoryText::tr("1 chat") : MemoryText::tr("%1 chats").arg(countText(count));
}

QString rateCaption(double perSecond) {
    return QString::fromStdString(formatRate(perSecond));
}

std::optional<std::uint64_t> typedBytes(const QString& typed) {
    const auto gibibytes = parseBytes(typed.toStdString() + "GiB");
    return gibibytes ? gibibytes : parseBytes(typed.toStdString());
}

QLineEdit* figureField(const QString& name) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    field->setFont(figureFont());
    field->setTextMargins(0, 0, 4, 0);
    field->setFixedSize(88, 24);
    return field;
}

void showInField(QLineEdit& field, const QString& text) {
    if (field.isModified() || field.text() != text) {
        field.setText(text);
    }
}

void makeBare(QScrollArea& area) {
    area.setFrameShape(QFrame::NoFrame);
    area.setWidgetResizable(true);
    area.setFocusPolicy(Qt::NoFocus);
    area.viewport()->setAutoFillBackground(false);
    area.widget()->setAutoFillBackground(false);
}

double captionWidth(const QString& text, const QFont& font) {
    return QFontMetricsF(font).horizontalAdvance(text);
}

void drawCaption(QPainter& painter, const QRectF& box, const QString& text, QFont font, const QColor& color,
                 Qt::Alignment alignment) {
    constexpr int smallestPixels = 8;
    while (font.pixelSize() > smallestPixels && captionWidth(text, font) > box.width() + 0.5) {
        font.setPixelSize(font.pixelSize() - 1);
    }
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip, text);
}

void fillRounded(QPainter& painter, const QRectF& box, const QColor& color, double radius) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(box, radius, radius);
}

} // namespace lamella
