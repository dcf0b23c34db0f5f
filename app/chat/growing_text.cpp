#include "chat/growing_text.h"

#include "widgets/card.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QTextBlock>
#include <QtMath>

#include <algorithm>

namespace lamella {

GrowingText::GrowingText(int maxLines, bool readOnly, QWidget* parent)
    : QTextEdit(parent), mostLines_(maxLines) {
    setFrameShape(NoFrame);
    setAcceptRichText(false);
    setReadOnly(readOnly);
    setTabChangesFocus(true);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(1);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &GrowingText::fit);
    fit({});
}

void GrowingText::setFewestLines(int lines) {
    fewestLines_ = lines;
    fit({});
}

void GrowingText::setMostLines(int lines) {
    mostLines_ = lines;
    fit(document()->size());
}

QString GrowingText::text() const {
    // toPlainText() would turn no-break spaces into plain ones, which are other tokens.
    return document()
        ->toRawText()
        .replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n');
}

bool GrowingText::isComposing() const {
    return !textCursor().block().layout()->preeditAreaText().isEmpty();
}

QWidget* GrowingText::inField() {
    auto* field = new Card(nullptr, Card::Surface::Field);
    auto* layout = new QVBoxLayout(field);
    layout->setContentsMargins(10, 8, 4, 8);
    layout->addWidget(this);
    return field;
}

void GrowingText::fit(const QSizeF& size) {
    const int line = fontMetrics().lineSpacing();
    setFixedHeight(std::clamp(qCeil(size.height()), fewestLines_ * line + 2, mostLines_ * line + 2));
}

} // namespace lamella
