#include "widgets/label.h"

#include "shell/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

namespace lamella {

Label::Label(const QString& text, Role role, QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setText(text);
    if (role == Role::Quiet) {
        setForegroundRole(QPalette::PlaceholderText);
        setFont(textFont(12));
    } else if (role == Role::Heading) {
        setFont(textFont(13, QFont::DemiBold));
    }
}

void Label::setElided(bool elided) {
    elided_ = elided;
    updateGeometry();
}

QSize Label::minimumSizeHint() const {
    const QSize whole = QLabel::minimumSizeHint();
    return elided_ ? QSize(0, whole.height()) : whole;
}

bool Label::isCut() const {
    return elided_ && fontMetrics().horizontalAdvance(text()) > contentsRect().width();
}

bool Label::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && isCut() && toolTip().isEmpty()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void Label::paintEvent(QPaintEvent* event) {
    if (!isCut()) {
        QLabel::paintEvent(event);
        return;
    }
    QPainter painter(this);
    style()->drawItemText(&painter, contentsRect(), static_cast<int>(alignment()), palette(), isEnabled(),
                          fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()),
                          foregroundRole());
}

QString plainTooltip(const QString& text) {
    constexpr qsizetype longestUnwrapped = 90;
    if (text.isEmpty()) {
        return {};
    }
    const bool wraps = text.size() > longestUnwrapped * (text.count('\n') + 1);
    return QString("<p style='white-space:%1'>%2</p>").arg(wraps ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

QString plainCaption(QString text) {
    return text.replace('&', "&&").replace('\t', ' ');
}

} // namespace lamella
