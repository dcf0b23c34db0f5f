#include "block/steps.h"
#include "block/views.h"
#include "widgets/card.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>

#include <algorithm>

namespace lamella {
namespace {

StepPage selectedStepPage(BlockState& state) {
    switch (const Step step = state.selection().step()) {
    case Step::Input:
        return inputStep(state);
    case Step::AttentionNorm:
    case Step::FeedForwardNorm:
        return normStep(state, step == Step::FeedForwardNorm);
    case Step::Projections:
        return projectionsStep(state);
    case Step::Rope:
        return ropeStep(state);
    case Step::Attention:
        return attentionStep(state);
    case Step::AttentionOut:
        return outputStep(state);
    case Step::FeedForward:
        return feedForwardStep(state);
    case Step::AttentionSum:
    case Step::FeedForwardSum:
        break;
    }
    return sumStep(state, state.selection().step() == Step::FeedForwardSum);
}

void drawFormula(Sketch& sketch, const QRectF& box, const QString& formula) {
    QFont font("DejaVu Serif");
    font.setStyleHint(QFont::Serif);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    font.setPixelSize(17);
    QTextDocument document;
    document.setDocumentMargin(0);
    document.setDefaultFont(font);
    document.setHtml("<div style='white-space:pre'>" + formula + "</div>");
    const QSizeF size = document.size();
    const double scale = std::min(1.0, box.width() / size.width());
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, theme().text);
    sketch.painter.save();
    sketch.painter.translate((box.center() - QPointF(size.width(), size.height()) * scale / 2).toPoint());
    sketch.painter.scale(scale, scale);
    document.documentLayout()->draw(&sketch.painter, context);
    sketch.painter.restore();
    sketch.caption(box, document.toPlainText());
}

void drawSentences(Sketch& sketch, QRectF& area, const QString& sentences) {
    const QFont font = textFont(area.width() < 600 ? 12 : 13);
    const double height = QFontMetricsF(font).boundingRect(area, Qt::TextWordWrap, sentences).height();
    const QRectF box = takeTop(area, height + 1, gridUnit);
    sketch.painter.setFont(font);
    sketch.painter.setPen(theme().quiet);
    sketch.painter.drawText(box, Qt::TextWordWrap, sentences);
    sketch.caption(box, sentences);
}

} // namespace

void drawStepDetail(Sketch& sketch, QRectF area, BlockState& state) {
    paintCard(sketch.painter, area);
    area.adjust(18, 10, -18, -14);
    const StepPage page = selectedStepPage(state);

    QRectF title = takeTop(area, 30, 3);
    const QString place = QObject::tr("Layer %1 · step %2 of %3")
                              .arg(state.layer())
                              .arg(static_cast<int>(state.selection().step()) + 1)
                              .arg(stepCount);
    takeRight(title, sketch.text(title, place, theme().quiet, textFont(12), Qt::AlignRight), gridUnit);
    sketch.text(title, page.title, theme().text, textFont(17, QFont::DemiBold));
    drawSentences(sketch, area, page.sentences);

    QRectF formula = takeTop(area, 58, gridUnit);
    sketch.fill(formula, theme().card, 8);
    formula.adjust(gridUnit, 5, -gridUnit, -6);
    drawFormula(sketch, takeTop(formula, 29), page.formula);
    sketch.text(formula, page.worked, theme().quiet, figureFont(11), Qt::AlignHCenter);
    page.draw(sketch, area);
}

} // namespace lamella
