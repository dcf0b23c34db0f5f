#include "chat/turn_painter.h"

#include "shell/icons.h"
#include "shell/theme.h"
#include "widgets/card.h"
#include "widgets/token_text.h"

#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

QFont turnHeadingFont() {
    return textFont(11, QFont::DemiBold);
}

QString speakerOf(const Turn& turn) {
    if (turn.role == "system") {
        return QCoreApplication::translate("Chat", "System");
    }
    if (turn.role == "user") {
        return QCoreApplication::translate("Chat", "You");
    }
    return isReply(turn) ? QCoreApplication::translate("Chat", "Model")
                         : visibleText(QString::fromStdString(turn.role));
}

QColor inkOverTint(double tint, bool isQuiet) {
    if (tint > (theme().dark ? 0.55 : 0.8)) {
        return theme().panel;
    }
    return isQuiet && tint < 0.2 ? theme().quiet : theme().text;
}

void fillToken(QPainter& painter, const QRectF& box, double tint, bool isChip, bool isHovered) {
    const double shade = (isChip ? 0.055 : 0) + (isHovered ? 0.12 : 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(blend(theme().card, theme().text, shade), theme().accent, tint));
    painter.drawRoundedRect(box, 4, 4);
}

/// An outline if the token being read is in `[begin, end)`, and an underline if the one it predicts is.
void markToken(QPainter& painter, const QRectF& box, std::uint32_t begin, std::uint32_t end,
               const TokenMarks& marks) {
    if (!marks.read) {
        return;
    }
    painter.setBrush(Qt::NoBrush);
    if (begin <= *marks.read && *marks.read < end) {
        painter.setPen(QPen(theme().text, 1.5));
        painter.drawRoundedRect(box, 4, 4);
    } else if (begin == *marks.read + 1) {
        QPen dashes(theme().text, 1.5, Qt::SolidLine, Qt::FlatCap);
        dashes.setDashPattern({2, 1.4});
        painter.setPen(dashes);
        painter.drawLine(box.bottomLeft() + QPointF(2, 0.5), box.bottomRight() + QPointF(-1, 0.5));
    }
}

void paintTurnHeading(QPainter& painter, const TurnLayout& turn, ChatView view, const TokenMarks& marks) {
    double tint = 0;
    if (const auto box = headingBox(turn, view)) {
        const auto begin = static_cast<std::uint32_t>(turn.turn.begin);
        for (std::uint32_t token = begin; token <= box->token; ++token) {
            tint = std::max(tint, marks.tintOf(token));
        }
        fillToken(painter, box->rect, tint, false, marks.hovered == box->token);
        markToken(painter, box->rect, begin, box->token + 1, marks);
    }
    painter.setFont(turnHeadingFont());
    painter.setPen(inkOverTint(tint, true));
    painter.drawText(turn.headingRect(), Qt::AlignVCenter, speakerOf(turn.turn));
    if (turn.turn.contentEnd > turn.turn.contentBegin) {
        paintIcon(painter, "copy", turn.copyRect().adjusted(5, 5, -5, -5),
                  blend(theme().card, theme().quiet, 0.6));
    }
}

} // namespace

double TokenMarks::tintOf(std::uint32_t token) const {
    if (token >= attention.size() || (hidesSink && token == 0)) {
        return 0;
    }
    const double share = attention[token] / fullWeight;
    return std::isfinite(share) ? std::sqrt(std::clamp(share, 0.0, 1.0)) : 0;
}

void paintTurn(QPainter& painter, const TurnLayout& turn, ChatView view, const TokenMarks& marks,
               const QRectF& visible) {
    paintCard(painter, turn.card & visible.adjusted(0, -2 * cornerRadius, 0, 2 * cornerRadius),
              Card::Surface::Inset);
    paintTurnHeading(painter, turn, view, marks);
    if (turn.cells.empty()) {
        return;
    }
    for (std::size_t index = turn.lineAt(visible.top()); index <= turn.lineAt(visible.bottom()); ++index) {
        const ShapedLine line(turn, index, view);
        for (const TokenBox& box : line.boxes()) {
            const double tint = marks.tintOf(box.token);
            const bool isHovered = marks.hovered == box.token;
            if (view == ChatView::Tokens || isHovered || tint > 0.04) {
                fillToken(painter, box.rect, tint, view == ChatView::Tokens, isHovered);
            }
        }
        line.draw(painter,
                  [&](const Cell& cell) { return inkOverTint(marks.tintOf(cell.token), cell.isMarkup); });
        for (const TokenBox& box : line.boxes()) {
            markToken(painter, box.rect, box.token, box.token + 1, marks);
        }
    }
}

std::optional<TokenBox> headingBox(const TurnLayout& turn, ChatView view) {
    if (view == ChatView::Tokens || turn.turn.contentBegin <= turn.turn.begin) {
        return std::nullopt;
    }
    QRectF rect = turn.headingRect();
    rect.setWidth(QFontMetricsF(turnHeadingFont()).horizontalAdvance(speakerOf(turn.turn)));
    return TokenBox{static_cast<std::uint32_t>(turn.turn.contentBegin - 1), rect.adjusted(-4, 0, 4, 0)};
}

} // namespace lamella
