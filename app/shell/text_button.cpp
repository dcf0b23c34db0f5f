#include "shell/text_button.h"

#include "shell/theme.h"

#include <QPainter>
#include <QStyleOption>

#include <cmath>

namespace lamella {
namespace {

constexpr int menuMarkWidth = 14;

} // namespace

TextButton::TextButton(const QString& text, int pixels, QWidget* parent) : QAbstractButton(parent) {
    setText(text);
    setFont(textFont(pixels));
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
}

void TextButton::setProgress(std::optional<double> fraction) {
    progress_ = fraction;
    update();
}

QSize TextButton::sizeHint() const {
    return {fontMetrics().horizontalAdvance(text()) + (isTab_ ? 18 : 4) + (opensMenu_ ? menuMarkWidth : 0),
            24};
}

void TextButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor ink = isChecked() || underMouse() ? theme().text : theme().quiet;
    QFont face = font();
    face.setWeight(isChecked() ? QFont::DemiBold : QFont::Normal);
    painter.setFont(face);
    painter.setPen(hasFocus() ? theme().accent : ink);
    painter.drawText(rect().adjusted(0, 0, opensMenu_ ? -menuMarkWidth : 0, 0), Qt::AlignCenter, text());
    if (opensMenu_) {
        QStyleOption mark;
        mark.rect = rect().adjusted(width() - menuMarkWidth, 0, 0, 0);
        mark.palette.setColor(QPalette::ButtonText, ink);
        style()->drawPrimitive(QStyle::PE_IndicatorArrowDown, &mark, &painter, this);
    }
    painter.setPen(Qt::NoPen);
    if (progress_) {
        QRectF bar(8, (height() + fontMetrics().height()) / 2.0 + 3, width() - 16, 4);
        painter.setBrush(theme().line);
        painter.drawRoundedRect(bar, 2, 2);
        bar.setWidth(std::lerp(bar.height(), bar.width(), *progress_));
        painter.setBrush(theme().accent);
        painter.drawRoundedRect(bar, 2, 2);
    }
    if (isTab_ && isChecked()) {
        painter.setBrush(theme().accent);
        painter.drawRoundedRect(QRectF(0, height() - 3, width(), 3), 1.5, 1.5);
    }
}

} // namespace lamella
