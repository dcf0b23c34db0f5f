#include "chat/growing_text.h"

#include <QAbstractTextDocumentLayout>
#include <QtMath>

#include <algorithm>

namespace lamella {

GrowingText::GrowingText(int maxLines, bool readOnly, QWidget* parent) : QTextEdit(parent) {
    setFrameShape(NoFrame);
    setAcceptRichText(false);
    setReadOnly(readOnly);
    setTabChangesFocus(true);
    setFocusPolicy(readOnly ? Qt::ClickFocus : Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(1);
    const auto fit = [this, maxLines](const QSizeF& size) {
        const int line = fontMetrics().lineSpacing();
        setFixedHeight(std::clamp(qCeil(size.height()), line + 2, maxLines * line + 2));
    };
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, fit);
    fit({});
}

} // namespace lamella
