#include "chat/turn_painter.h"

#include "chat/token_places.h"
#include "shell/icons.h"
#include "shell/theme.h"
#include "widgets/card.h"
#include "widgets/elided_text.h"
#include "widgets/token_text.h"

#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPainter>
#include <QPixmapCache>

#include <algorithm>

namespace lamella {
namespace {

/// Drawing an SVG takes longer than the rest of a card.
void paintCardIcon(QPainter& painter, const QString& name, QPointF centre, const QColor& color) {
    constexpr int size = 14;
    const double ratio = painter.device()->devicePixelRatio();
    const QString key = QString("chat %1 %2 %3").arg(name, color.name()).arg(ratio);
    QPixmap icon;
    if (!QPixmapCache::find(key, &icon)) {
        icon = QPixmap(QSize(size, size) * ratio);
        icon.setDevicePixelRatio(ratio);
        icon.fill(Qt::transparent);
        QPainter inner(&icon);
        paintIcon(inner, name, {0, 0, size, size}, color);
        inner.end();
        QPixmapCache::insert(key, icon);
    }
    painter.drawPixmap(centre.toPoint() - QPoint(size / 2, size / 2), icon);
}

class TurnPainter {
public:
    TurnPainter(QPainter& painter, const TranscriptLayout& layout, const TurnMarks& marks,
                const QRectF& visible)
        : painter_(painter), layout_(layout), marks_(marks), visible_(visible) {}

    void paint(const TurnLayout& turn) {
        paintCard(painter_, turn.card & visible_.adjusted(-1e4, -2 * cornerRadius, 1e4, 2 * cornerRadius),
                  Card::Surface::Inset);
        for (const Paragraph& paragraph : turn.paragraphs) {
            if (paragraph.box.bottom() + gridUnit >= visible_.top() &&
                paragraph.box.top() - gridUnit <= visible_.bottom()) {
                paintFrame(turn, paragraph);
                paintLines(turn, paragraph);
            }
        }
        const std::vector<TurnControl> controls = controlsOf(layout_, turn, !marks_.isWriting);
        for (const TurnControl& control : controls) {
            if (!control.icon().isEmpty() && control.rect.intersects(visible_)) {
                const QColor ink =
                    control == marks_.hoveredControl ? theme().text : blend(theme().card, theme().quiet, 0.7);
                paintCardIcon(painter_, control.icon(), control.rect.center(),
                              control.isEnabled ? ink : theme().line);
            }
        }
        if (turn.headingRect().bottom() >= visible_.top()) {
            paintHeading(turn, controls);
        }
    }

private:
    void write(const QRectF& box, const QString& text, const QFont& font, const QColor& ink,
               Qt::Alignment alignment = Qt::AlignLeft) {
        drawElidedText(painter_, box, text, font, ink, Qt::ElideRight, alignment);
    }

    void fill(const QRectF& box, const QColor& color, double radius) {
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(color);
        painter_.drawRoundedRect(box, radius, radius);
    }

    void fillToken(const QRectF& box, double tint, bool isChip, bool isHovered) {
        const double shade = (isChip ? 0.055 : 0) + (isHovered ? 0.12 : 0);
        fill(box, blend(blend(theme().card, theme().text, shade), tintColor(marks_.tint.kind), tint), 4);
    }

    QColor inkOver(double tint, const QColor& plain) const {
        if (marks_.tint.kind == TintKind::Attention && tint > (theme().dark ? 0.55 : 0.8)) {
            return theme().panel;
        }
        return tint < 0.2 ? plain : theme().text;
    }

    void paintHeading(const TurnLayout& turn, const std::vector<TurnControl>& controls) {
        double tint = 0;
        if (const auto box = headingBox(turn, layout_.view())) {
            for (auto token = static_cast<std::uint32_t>(turn.turn.begin); token <= box->token; ++token) {
                tint = std::max(tint, marks_.tint.of(token));
            }
            fillToken(box->rect, tint, false, marks_.hovered == box->token);
        }
        QRectF room = turn.headingRect();
        const QString speaker = speakerOf(turn.turn);
        write(room, speaker, turnHeadingFont(), inkOver(tint, theme().quiet));
        if (!turn.turn.message) {
            return;
        }
        room.setLeft(room.left() + QFontMetricsF(turnHeadingFont()).horizontalAdvance(speaker) + 9);
        const MessageNote& note = layout_.transcript().notes[*turn.turn.message];
        for (const TurnControl& control : controls) {
            if (control.action == TurnAction::PreviousBranch) {
                write(room.adjusted(control.rect.right() - room.left() - 4, 0, 4, 0),
                      QString("%1/%2").arg(note.branch + 1).arg(note.branches), textFont(11), theme().text,
                      Qt::AlignHCenter);
            }
            if (control.rect.top() < room.top()) {
                room.setRight(control.rect.left());
            }
        }
        write(room, remarkOn(note, marks_.isWriting && &turn == &layout_.turns().back()), textFont(11),
              blend(theme().card, theme().quiet, 0.8));
    }

    void paintFrame(const TurnLayout& turn, const Paragraph& paragraph) {
        const QRectF& box = paragraph.box;
        const QRectF shown = box & visible_.adjusted(-1e4, -2 * gridUnit, 1e4, 2 * gridUnit);
        for (double offset = 0; offset < std::min(paragraph.block.quotes * quoteIndent, paragraph.indent());
             offset += quoteIndent) {
            painter_.fillRect(
                QRectF(turn.headingRect().left() + offset + 2, shown.top() - 4, 2, shown.height() + 8),
                theme().line);
        }
        if (!paragraph.block.marker.empty()) {
            write({box.left() - 46, box.top(), 40, paragraph.firstLine.height()},
                  QString::fromStdString(paragraph.block.marker), textFont(13), theme().quiet,
                  Qt::AlignRight);
        }
        if (paragraph.role == Paragraph::Role::Fold) {
            const bool isHovered = marks_.hoveredControl && marks_.hoveredControl->rect == box;
            const QColor ink = isHovered ? theme().text : theme().quiet;
            paintCardIcon(painter_, turn.isUnfolded ? "unfolded" : "next-branch",
                          {box.left() + 4, box.center().y()}, ink);
            write(box.adjusted(15, 0, 0, 0),
                  paragraph.isUnfinished ? QCoreApplication::translate("Chat", "Thinking…")
                                         : QCoreApplication::translate("Chat", "Thinking"),
                  textFont(12), ink);
        } else if (paragraph.is(TextBlock::Kind::Code)) {
            fill(shown, theme().dark ? theme().window : theme().panel, 6);
            write({box.left() + 8, box.top(), box.width() - 36, codeHeading},
                  visibleText(QString::fromStdString(paragraph.block.language)), textFont(11), theme().quiet);
        } else if (paragraph.is(TextBlock::Kind::Rule) || paragraph.is(TextBlock::Kind::TableCell)) {
            const double y = paragraph.is(TextBlock::Kind::Rule) ? box.top() + 4 : box.bottom() - 1;
            painter_.fillRect(QRectF(box.left(), y, box.width(), 1),
                              blend(theme().line, theme().quiet, 0.15));
        }
    }

    void paintLines(const TurnLayout& turn, const Paragraph& paragraph) {
        if (paragraph.cells.empty()) {
            return;
        }
        const bool isChip = layout_.view() != ChatView::Text;
        const auto inkOf = [&](const Cell& cell) {
            const bool isQuiet = cell.face.style.isQuiet || paragraph.role == Paragraph::Role::Thought;
            const QColor plain = isQuiet ? theme().quiet : theme().text;
            return inkOver(cell.tokenCount > 0 ? marks_.tint.of(cell.token) : 0,
                           cell.face.style.isLink ? theme().query : plain);
        };
        painter_.save();
        if (paragraph.is(TextBlock::Kind::TableCell)) {
            painter_.setClipRect(paragraph.box, Qt::IntersectClip);
        }
        for (std::size_t index = paragraph.lineAt(visible_.top());
             index <= paragraph.lineAt(visible_.bottom()); ++index) {
            const ShapedLine line(paragraph, index, layout_.view());
            for (std::size_t cell = 0; cell < line.cells().size() && !paragraph.is(TextBlock::Kind::Code);
                 ++cell) {
                if (line.cells()[cell].face.style.isCode) {
                    painter_.fillRect(line.rectOf(cell).adjusted(-1, 3, 1, -2).toRect(),
                                      blend(theme().card, theme().text, 0.09));
                }
            }
            for (const TokenBox& box : line.boxes()) {
                const double tint = marks_.tint.of(box.token);
                const bool isHovered = marks_.hovered == box.token;
                if (isChip || isHovered || tint > 0.04) {
                    fillToken(box.rect, tint, isChip, isHovered);
                }
            }
            paintSelection(turn, paragraph, paragraph.lineStarts[index], line);
            line.draw(painter_, inkOf);
        }
        painter_.restore();
    }

    void paintSelection(const TurnLayout& turn, const Paragraph& paragraph, std::size_t firstCell,
                        const ShapedLine& line) {
        for (std::size_t cell = 0; cell < line.cells().size() && !marks_.selected.isEmpty(); ++cell) {
            const auto [begin, end] = marks_.selected.partOf(
                &turn - layout_.turns().data(), &paragraph - turn.paragraphs.data(), firstCell + cell);
            if (begin < end) {
                painter_.fillRect(line.rectOf(cell, begin, end).toAlignedRect(),
                                  blend(theme().card, theme().query, 0.38));
            }
        }
    }

    QPainter& painter_;
    const TranscriptLayout& layout_;
    const TurnMarks& marks_;
    QRectF visible_;
};

} // namespace

void paintTurns(QPainter& painter, const TranscriptLayout& layout, const TurnMarks& marks,
                const QRectF& visible) {
    for (const TurnLayout& turn : layout.turnsBetween(visible.top(), visible.bottom())) {
        TurnPainter(painter, layout, marks, visible).paint(turn);
    }
    if (marks.read) {
        const QRectF read = rectOfToken(layout, *marks.read);
        markAsRead(painter, read);
        if (const QRectF predicted = rectOfToken(layout, *marks.read + 1); predicted != read) {
            markAsPredicted(painter, predicted);
        }
    }
}

void markAsRead(QPainter& painter, const QRectF& box) {
    if (!box.isNull()) {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(theme().text, 1.5));
        painter.drawRoundedRect(box, 4, 4);
    }
}

void markAsPredicted(QPainter& painter, const QRectF& box) {
    if (!box.isNull()) {
        QPen dashes(theme().text, 1.5, Qt::SolidLine, Qt::FlatCap);
        dashes.setDashPattern({2, 1.4});
        painter.setPen(dashes);
        painter.drawLine(box.bottomLeft() + QPointF(2, 0.5), box.bottomRight() + QPointF(-1, 0.5));
    }
}

} // namespace lamella
