#include "chat/token_places.h"

#include "shell/theme.h"
#include "widgets/token_text.h"

#include <QCoreApplication>
#include <QFontMetricsF>

#include <algorithm>
#include <tuple>

namespace lamella {
namespace {

QRectF sliverAt(double x, const QRectF& line) {
    return {x - 2, line.top() + 2, 4, line.height() - 4};
}

} // namespace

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
                         : visibleText(QString::fromStdString(turn.role).left(16));
}

std::optional<TokenBox> headingBox(const TurnLayout& turn, ChatView view) {
    if (view != ChatView::Text || turn.turn.contentBegin <= turn.turn.begin) {
        return std::nullopt;
    }
    QRectF rect = turn.headingRect();
    rect.setWidth(QFontMetricsF(turnHeadingFont()).horizontalAdvance(speakerOf(turn.turn)));
    return TokenBox{static_cast<std::uint32_t>(turn.turn.contentBegin - 1), rect.adjusted(-4, 0, 4, 0)};
}

QRectF rectOfToken(const TranscriptLayout& layout, std::uint32_t token) {
    if (token >= layout.transcript().tokens.size()) {
        return {};
    }
    const TurnLayout& turn = layout.turnOf(token);
    if (const auto heading = headingBox(turn, layout.view()); heading && token <= heading->token) {
        return heading->rect;
    }
    for (const Paragraph& paragraph : turn.paragraphs) {
        if (paragraph.role == Paragraph::Role::Fold && !turn.isUnfolded && token < paragraph.answerToken) {
            return paragraph.box.adjusted(-4, 1, 4, -1);
        }
        const auto cell = std::ranges::partition_point(paragraph.cells, [token](const Cell& candidate) {
            return candidate.token + candidate.tokenCount <= token;
        });
        if (cell != paragraph.cells.end()) {
            const auto index = static_cast<std::size_t>(cell - paragraph.cells.begin());
            const std::size_t lineIndex = paragraph.lineOfCell(index);
            const ShapedLine line(paragraph, lineIndex, layout.view());
            const auto box = std::ranges::find(line.boxes(), token, &TokenBox::token);
            const QRectF next = line.rectOf(index - paragraph.lineStarts[lineIndex]);
            return box != line.boxes().end() ? box->rect : sliverAt(next.left(), next);
        }
    }
    const Paragraph& last = turn.paragraphs.back();
    if (last.cells.empty()) {
        return sliverAt(last.firstLine.left(), last.firstLine);
    }
    const ShapedLine line(last, last.lineStarts.size() - 1, layout.view());
    const QRectF end = line.rectOf(line.cells().size() - 1);
    return sliverAt(end.right(), end);
}

std::optional<std::uint32_t> tokenAtPoint(const TranscriptLayout& layout, QPointF point) {
    for (const TurnLayout& turn : layout.turnsBetween(point.y(), point.y())) {
        if (const auto heading = headingBox(turn, layout.view()); heading && heading->rect.contains(point)) {
            return heading->token;
        }
        const Paragraph* paragraph = nearestParagraph(turn, point);
        if (paragraph == nullptr) {
            continue;
        }
        const ShapedLine line(*paragraph, paragraph->lineAt(point.y()), layout.view());
        // Boxes overlap a little, and leave small gaps. The one that holds the point most deeply wins.
        const auto depth = [point](const TokenBox& box) {
            return std::min(point.x() - box.rect.left(), box.rect.right() - point.x());
        };
        const auto box = std::ranges::max_element(line.boxes(), {}, depth);
        if (box != line.boxes().end() && box->rect.adjusted(-2, -2, 2, 2).contains(point)) {
            return box->token;
        }
    }
    return std::nullopt;
}

const Paragraph* nearestParagraph(const TurnLayout& turn, QPointF point) {
    const auto distance = [point](const Paragraph& paragraph) {
        const QRectF& box = paragraph.box;
        return std::tuple(paragraph.cells.empty(),
                          std::max({box.top() - point.y(), point.y() - box.bottom(), 0.0}),
                          std::max({box.left() - point.x(), point.x() - box.right(), 0.0}));
    };
    const auto nearest = std::ranges::min_element(turn.paragraphs, {}, distance);
    return nearest == turn.paragraphs.end() || nearest->cells.empty() ? nullptr : &*nearest;
}

} // namespace lamella
