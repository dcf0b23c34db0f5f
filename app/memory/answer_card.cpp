#include "memory/answer_card.h"

#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/card.h"

#include <QPainter>

namespace lamella {

AnswerCard::AnswerCard(const QString& name) {
    setObjectName(name);
    setFixedHeight(64);
}

void AnswerCard::setAnswer(const QString& figure, const QString& caption, Tone tone) {
    figure_ = figure;
    caption_ = caption;
    tone_ = tone;
    setAccessibleName(caption);
    setAccessibleDescription(figure + ": " + caption);
    update();
}

void AnswerCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect());
    const QColor ink = tone_ == Tone::Good ? theme().value : tone_ == Tone::Bad ? theme().key : theme().text;
    drawCaption(painter, QRectF(16, 8, width() - 26, 28), figure_, textFont(22, QFont::Bold), ink);
    drawCaption(painter, QRectF(16, 37, width() - 24, 18), caption_, textFont(12), theme().quiet);
}

} // namespace lamella
