#include "chat/shaped_line.h"

#include <QPainter>

#include <algorithm>

namespace lamella {

ShapedLine::ShapedLine(const Paragraph& paragraph, std::size_t index, ChatView view)
    : cells_(paragraph.line(index)), rect_(paragraph.lineRect(index)), view_(view) {
    if (view != ChatView::Text) {
        placeChips();
        return;
    }
    const bool isWrapped = index > 0 && !paragraph.line(index - 1).back().endsLine;
    dropped_ = isWrapped && cells_.front().text.size() > 1 && cells_.front().text.front() == ' ' ? 1 : 0;
    QString text;
    for (const Cell& cell : cells_) {
        offsets_.push_back(static_cast<int>(text.size()));
        text += cell.text.mid(offsets_.size() == 1 ? dropped_ : 0);
    }
    offsets_.push_back(static_cast<int>(text.size()));
    text_.setText(text);
    shapeText();
}

void ShapedLine::shapeText() {
    const auto fontOf = [isAscii = isPlainAscii(text_.text())](const CellFace& face) {
        QFont font = cellFont(face);
        // A coding face would join <= and -> into one sign.
        if (!isAscii && !face.style.isCode) {
            // Accents and joined emoji need the shaping that the theme's font goes without.
            font.setStyleStrategy(QFont::NoSubpixelAntialias);
            // The line was broken by its cells' own widths, which know nothing of their neighbours.
            font.setKerning(false);
        }
        return font;
    };
    QList<QTextLayout::FormatRange> formats;
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        if (index == 0 || cells_[index].face != cells_[index - 1].face) {
            formats.emplace_back().start = offsets_[index];
            formats.back().format.setFont(fontOf(cells_[index].face));
        }
        formats.back().length = offsets_[index + 1] - formats.back().start;
    }
    QTextOption option;
    option.setWrapMode(QTextOption::NoWrap);
    option.setFlags(QTextOption::IncludeTrailingSpaces);
    text_.setTextOption(option);
    text_.setFont(fontOf(cells_.front().face));
    if (formats.size() > 1) {
        text_.setFormats(formats);
    }
    text_.setCacheEnabled(true);
    text_.beginLayout();
    QTextLine line = text_.createLine();
    line.setLineWidth(rect_.width());
    // By the main font's baseline, which a taller fallback font must not move.
    const int baseline = qRound(rect_.center().y() + (rect_.height() > 20 ? 5 : 4));
    line.setPosition({rect_.left(), baseline - line.ascent()});
    text_.endLayout();

    for (std::size_t index = 0; index < cells_.size(); ++index) {
        // By glyphs, because a cursor position is ambiguous where the direction changes.
        glyphs_.push_back(line.glyphRuns(offsets_[index], offsets_[index + 1] - offsets_[index]));
        cellRects_.push_back(extentOf(glyphs_.back(), offsets_[index]));
        const bool hasSpace = text_.text()[offsets_[index]] == ' ' && !cells_[index].text.trimmed().isEmpty();
        const int begin = offsets_[index] + 1;
        const QRectF word = hasSpace ? extentOf(line.glyphRuns(begin, offsets_[index + 1] - begin), begin)
                                     : cellRects_.back();
        addBox(cells_[index], word.left(), word.right());
    }
}

QRectF ShapedLine::extentOf(const QList<QGlyphRun>& runs, int begin) const {
    QRectF extent;
    for (const QGlyphRun& run : runs) {
        extent |= run.boundingRect();
    }
    return {extent.isNull() ? text_.lineAt(0).cursorToX(begin) : extent.left(), rect_.top(), extent.width(),
            rect_.height()};
}

void ShapedLine::placeChips() {
    constexpr double chipGap = 1.5;
    double left = rect_.left() - 1;
    for (const Cell& cell : cells_) {
        cellRects_.emplace_back(left, rect_.top(), cell.width, rect_.height());
        addBox(cell, left, left + cell.width - chipGap);
        left += cell.width;
    }
}

void ShapedLine::addBox(const Cell& cell, double left, double right) {
    if (cell.tokenCount == 0) {
        return;
    }
    const double share = (right - left) / cell.tokenCount;
    const double padding = view_ == ChatView::Text ? 2 : 0;
    const double margin = rect_.height() > 20 ? 2 : 1;
    const QRectF first(left - padding, rect_.top() + margin, share + 2 * padding,
                       rect_.height() - 2 * margin);
    if (cell.tokenCount == 1 && !boxes_.empty() && boxes_.back().token == cell.token) {
        boxes_.back().rect |= first;
        return;
    }
    for (std::uint32_t index = 0; index < cell.tokenCount; ++index) {
        boxes_.push_back({cell.token + index, first.translated(index * share, 0)});
    }
}

QRectF ShapedLine::rectOf(std::size_t cell, int begin, int end) const {
    if (view_ != ChatView::Text || (begin == 0 && end >= cells_[cell].text.size())) {
        return cellRects_[cell];
    }
    const auto inLine = [&](int offset) {
        const int length = offsets_[cell + 1] - offsets_[cell];
        return offsets_[cell] + std::clamp(offset - (cell == 0 ? dropped_ : 0), 0, length);
    };
    const int length = inLine(end) - inLine(begin);
    return length > 0 ? extentOf(text_.lineAt(0).glyphRuns(inLine(begin), length), inLine(begin)) : QRectF();
}

CellPlace ShapedLine::placeAt(double x) const {
    if (view_ != ChatView::Text) {
        const auto after = std::ranges::partition_point(
            cellRects_, [x](const QRectF& rect) { return rect.center().x() < x; });
        return {static_cast<std::size_t>(after - cellRects_.begin())};
    }
    const int cursor = text_.lineAt(0).xToCursor(x);
    const auto cell =
        static_cast<std::size_t>(std::ranges::upper_bound(offsets_, cursor) - offsets_.begin()) - 1;
    return {cell, cursor - offsets_[cell] + (cell == 0 ? dropped_ : 0)};
}

void ShapedLine::draw(QPainter& painter, const std::function<QColor(const Cell&)>& inkOf) const {
    constexpr double chipBaseline = 18;
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const Cell& cell = cells_[index];
        const QRectF& rect = cellRects_[index];
        painter.setPen(inkOf(cell));
        if (view_ == ChatView::Text) {
            // By glyphs, because QTextLayout leaves every other one of several touching ranges in the first
            // colour.
            for (const QGlyphRun& run : glyphs_[index]) {
                painter.drawGlyphRun({}, run);
            }
            if (cell.face.style.isStruck) {
                painter.drawLine(QLineF(rect.left(), rect.center().y(), rect.right(), rect.center().y()));
            }
            continue;
        }
        painter.setFont(cellFont(cell.face));
        painter.drawText(
            QPointF(rect.left() + 1, rect.top() + chipBaseline - (cell.face.style.isQuiet ? 1 : 0)),
            cell.text);
        if (!cell.id.isEmpty()) {
            painter.setFont(cellFont(idFace));
            painter.setOpacity(0.7);
            painter.drawText(QPointF(rect.left() + 2, rect.bottom() - 6), cell.id);
            painter.setOpacity(1);
        }
    }
}

} // namespace lamella
