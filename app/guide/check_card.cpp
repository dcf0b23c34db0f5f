#include "guide/check_card.h"

#include "guide/question_parts.h"

#include <QBoxLayout>
#include <QPainter>

namespace lamella {

CheckCard::CheckCard(std::size_t number, const QString& title)
    : number_(number), sentence_(guideParagraph({}, textFont(13))) {
    setObjectName(QString("guideCheck%1").arg(number));
    setAccessibleName(title);
    setCheckable(true);
    setAutoExclusive(true);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    // A click must leave the arrow keys with the page on show.
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    auto* heading = new Label(title, Label::Role::Heading);
    heading->setIndent(28);
    heading->setFixedHeight(20);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 9, 12, 9);
    column->setSpacing(6);
    column->addWidget(heading);
    column->addWidget(sentence_);
    sentence_->setObjectName("guideSentence");
    sentence_->hide();
}

void CheckCard::setSentence(const QString& sentence) {
    sentence_->setText(sentence);
    sentence_->setVisible(!sentence.isEmpty());
}

void CheckCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor edge = isChecked()                  ? theme().accent
                        : underMouse() || hasFocus() ? theme().quiet
                                                     : theme().card;
    painter.setPen(QPen(edge, 1.5));
    painter.setBrush(theme().card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), cornerRadius, cornerRadius);
    const QRectF badge(12, 9, 20, 20);
    painter.setPen(Qt::NoPen);
    painter.setBrush(isChecked() ? theme().accent : theme().line);
    painter.drawEllipse(badge);
    painter.setPen(isChecked() ? theme().panel : theme().text);
    painter.setFont(textFont(11, QFont::Bold));
    painter.drawText(badge, Qt::AlignCenter, QString::number(number_));
}

} // namespace lamella
