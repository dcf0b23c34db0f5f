#include "widgets/sketch_parts.h"

#include "widgets/vector_strip.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>

#include <algorithm>
#include <cmath>

namespace lamella {

QString inked(const QString& symbol, const QColor& color) {
    return QString("<span style='color:%1'>%2</span>").arg(color.name(), symbol);
}

void drawRemark(Sketch& sketch, const QRectF& row, const QString& remark) {
    if (!remark.isEmpty() && textWidth(remark, textFont(11)) <= row.width()) {
        sketch.text(row, remark, theme().quiet, textFont(11), Qt::AlignRight);
    }
}

void takeHeading(Sketch& sketch, QRectF& area, const QString& title, const QString& remark,
                 const QColor& color) {
    QRectF row = takeTop(area, 20, 2);
    takeLeft(row, sketch.text(row, title, color, textFont(12, QFont::DemiBold)), gridUnit);
    drawRemark(sketch, row, remark);
}

void takeTabs(Sketch& sketch, QRectF& row, const QStringList& titles, qsizetype shown,
              const std::function<void(qsizetype)>& show) {
    const QFont font = textFont(12, QFont::DemiBold);
    for (qsizetype index = 0; index < titles.size(); ++index) {
        const QRectF tab = takeLeft(row, textWidth(titles[index], font), 16);
        sketch.text(tab, titles[index], index == shown ? theme().text : theme().quiet, font);
        if (titles.size() > 1) {
            sketch.fill({tab.left(), tab.bottom() - 1, tab.width(), 2},
                        index == shown ? theme().accent : theme().line, 1);
            sketch.spot({.box = tab.adjusted(-5, -1, 5, 3), .click = [show, index] { show(index); }});
        }
    }
}

void drawMessage(Sketch& sketch, const QRectF& area, const QString& message) {
    sketch.painter.setFont(textFont(12));
    sketch.painter.setPen(theme().quiet);
    sketch.painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, message);
    sketch.caption(area, message);
}

void drawShareBar(Sketch& sketch, const QRectF& box, double share, const QColor& color) {
    sketch.fill(
        {box.left(), std::round(box.center().y()) - 4, std::max(1.5, box.width() * reachOf(share, 1)), 8},
        color, 2.5);
}

void takeFigures(Sketch& sketch, QRectF& area, const std::vector<std::pair<QString, QString>>& figures) {
    const QRectF row = takeTop(area, 46, gridUnit).adjusted(0, 0, gridUnit, 0);
    const auto count = static_cast<std::uint32_t>(figures.size());
    for (std::uint32_t index = 0; index < count; ++index) {
        QRectF tile = cellAcross(row, count, index).adjusted(0, 0, -gridUnit, 0);
        sketch.fill(tile, theme().card, 8);
        tile.adjust(10, 4, -4, -5);
        sketch.text(takeTop(tile, 22), figures[index].first, theme().text, figureFont(15, QFont::DemiBold));
        sketch.text(tile, figures[index].second, theme().quiet, textFont(11));
    }
}

TableRows tableRowsIn(const QRectF& area, std::size_t most) {
    const std::size_t count =
        std::clamp<std::size_t>(std::max(area.height() / 19, 1.0), 1, std::max<std::size_t>(most, 1));
    return {count, std::min(std::floor(area.height() / static_cast<double>(count)), 26.0)};
}

void markTableRow(Sketch& sketch, const QRectF& row, bool isMarked, std::function<void()> click,
                  const QString& hint) {
    const QRectF box = row.adjusted(-5, 0, 5, 0);
    if (isMarked) {
        sketch.fill(box, blend(theme().card, theme().accent, 0.14), 4);
    }
    sketch.spot({box, hint, std::move(click)});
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

void takeSentences(Sketch& sketch, QRectF& area, const QString& sentences) {
    const QFont font = textFont(area.width() < 600 ? 12 : 13);
    const double height = QFontMetricsF(font).boundingRect(area, Qt::TextWordWrap, sentences).height();
    const QRectF box = takeTop(area, height + 1, gridUnit);
    sketch.painter.setFont(font);
    sketch.painter.setPen(theme().quiet);
    sketch.painter.drawText(box, Qt::TextWordWrap, sentences);
    sketch.caption(box, sentences);
}

QRectF takeTitle(Sketch& sketch, QRectF& area, const QString& title, const QString& place,
                 const QString& sentences, double shortestWithSentences) {
    const bool hasRoom = area.height() >= shortestWithSentences;
    QRectF row = takeTop(area, 30, 3);
    takeRight(row, sketch.text(row, place, theme().quiet, textFont(12), Qt::AlignRight), gridUnit);
    const double width = sketch.text(row, title, theme().text, textFont(17, QFont::DemiBold));
    if (hasRoom) {
        takeSentences(sketch, area, sentences);
    } else {
        sketch.spot({row, sentences});
    }
    return row.adjusted(width + 10, 0, 0, 0);
}

void takeButton(Sketch& sketch, QRectF& row, const QString& caption, const QString& hint,
                std::function<void()> click) {
    const QFont font = textFont(12, QFont::Medium);
    const QRectF box = takeLeft(row, textWidth(caption, font) + 20, 6);
    sketch.fill(box, theme().card, 6);
    sketch.outline(box, theme().line, 6);
    sketch.text(box, caption, theme().text, font, Qt::AlignHCenter);
    sketch.spot({box, hint, std::move(click)});
}

void drawSignedBar(Sketch& sketch, const QRectF& box, double value, double lowest, double highest) {
    const double below = -std::min(lowest, 0.0);
    const double extent = below + std::max(highest, 0.0);
    const double zero = std::round(box.left() + box.width() * reachOf(below, extent));
    const double length = box.width() * reachOf(value, extent);
    const double thickness = std::clamp(box.height() - 2, 1.0, 8.0);
    sketch.fill(QRectF(zero, std::round(box.center().y() - thickness / 2),
                       std::copysign(std::max(std::abs(length), 1.0), length), thickness)
                    .normalized()
                    .intersected(box),
                signColor(value), thickness >= 6 ? 2 : 0);
}

} // namespace lamella
