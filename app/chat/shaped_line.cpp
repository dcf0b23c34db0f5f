#include "chat/shaped_line.h"

#include <QGlyphRun>
#include <QPainter>

namespace lamella {

ShapedLine::ShapedLine(const TurnLayout& turn, std::size_t index, ChatView view)
    : cells_(turn.line(index)), rect_(turn.lineRect(index)), view_(view) {
    if (view == ChatView::Tokens) {
        placeChips();
        return;
    }
    const bool isWrapped = index > 0 && !turn.line(index - 1).back().endsLine;
    QString text;
    for (const Cell& cell : cells_) {
        offsets_.push_back(static_cast<int>(text.size()));
        const bool dropsSpace =
            isWrapped && text.isEmpty() && cell.text.size() > 1 && cell.text.front() == ' ';
        text += cell.text.mid(dropsSpace ? 1 : 0);
    }
    offsets_.push_back(static_cast<int>(text.size()));
    text_.setText(text);
    shapeText();
}

void ShapedLine::shapeText() {
    QTextOption option;
    option.setWrapMode(QTextOption::NoWrap);
    option.setFlags(QTextOption::IncludeTrailingSpaces);
    text_.setTextOption(option);
    QFont font = cellFont(false);
    if (!isPlainAscii(text_.text())) {
        // Accents and joined emoji need the shaping that the theme's font goes without.
        font.setStyleStrategy(QFont::NoSubpixelAntialias);
        // The line was broken by its cells' own widths, which know nothing of their neighbours.
        font.setKerning(false);
    }
    text_.setFont(font);
    text_.setCacheEnabled(true);
    text_.beginLayout();
    QTextLine line = text_.createLine();
    line.setLineWidth(rect_.width());
    // By the main font's baseline, which a taller fallback font must not move.
    line.setPosition({rect_.left(), qRound(rect_.center().y()) + 5 - line.ascent()});
    text_.endLayout();

    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const bool hasSpace = text_.text()[offsets_[index]] == ' ' && !cells_[index].text.trimmed().isEmpty();
        const int begin = offsets_[index] + (hasSpace ? 1 : 0);
        // By glyphs, because a cursor position is ambiguous where the direction changes.
        QRectF glyphs;
        for (const QGlyphRun& run : line.glyphRuns(begin, offsets_[index + 1] - begin)) {
            glyphs |= run.boundingRect();
        }
        if (glyphs.isNull()) {
            glyphs.moveLeft(line.cursorToX(begin));
        }
        addBox(cells_[index], glyphs.left(), glyphs.right());
    }
}

void ShapedLine::placeChips() {
    constexpr double chipGap = 1.5;
    double left = rect_.left() - 1;
    for (const Cell& cell : cells_) {
        addBox(cell, left, left + cell.width - chipGap);
        left += cell.width;
    }
}

void ShapedLine::addBox(const Cell& cell, double left, double right) {
    const double share = (right - left) / cell.tokenCount;
    const double padding = view_ == ChatView::Text ? 2 : 0;
    const QRectF first(left - padding, rect_.top() + 2, share + 2 * padding, rect_.height() - 4);
    if (cell.tokenCount == 1 && !boxes_.empty() && boxes_.back().token == cell.token) {
        boxes_.back().rect |= first;
        return;
    }
    for (std::uint32_t index = 0; index < cell.tokenCount; ++index) {
        boxes_.push_back({cell.token + index, first.translated(index * share, 0)});
    }
}

void ShapedLine::draw(QPainter& painter, const std::function<QColor(const Cell&)>& inkOf) const {
    if (view_ == ChatView::Tokens) {
        const QFont wordFont = cellFont(false);
        const QFont markupFont = cellFont(true);
        double left = rect_.left();
        for (const Cell& cell : cells_) {
            painter.setFont(cell.isMarkup ? markupFont : wordFont);
            painter.setPen(inkOf(cell));
            painter.drawText(QPointF(left, qRound(rect_.center().y()) + (cell.isMarkup ? 4 : 5)), cell.text);
            left += cell.width;
        }
        return;
    }
    // By glyphs, because QTextLayout leaves every other one of several touching ranges in the first colour.
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        painter.setPen(inkOf(cells_[index]));
        for (const QGlyphRun& run : text_.glyphRuns(offsets_[index], offsets_[index + 1] - offsets_[index])) {
            painter.drawGlyphRun({}, run);
        }
    }
}

} // namespace lamella
