#include "chat/token_hover.h"

#include "chat/conversation.h"
#include "chat/transcript_view.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <QScrollBar>

#include <algorithm>

namespace lamella {
namespace {

constexpr int millisecondsToShow = 450;
/// Long enough for the pointer to cross over to the card.
constexpr int millisecondsToHide = 250;

} // namespace

TokenHover::TokenHover(Conversation& conversation, TranscriptView& view, QWidget& pane)
    : AlternativesCard(&pane), conversation_(conversation), view_(view) {
    setObjectName("hover");
    // The card under the conversation gives the keys the same.
    setFocusPolicy(Qt::NoFocus);
    hide();
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &TokenHover::settle);
    connect(&view, &TranscriptView::tokenHovered, this, &TokenHover::follow);
    connect(&view, &TranscriptView::tokenClicked, this, &TokenHover::dismiss);
    connect(view.verticalScrollBar(), &QScrollBar::valueChanged, this, &TokenHover::dismiss);
    connect(&conversation, &Conversation::aboutToReplace, this, &TokenHover::dismiss);
    connect(&conversation.reader(), &ChatReader::scored, this, &TokenHover::fill);
}

void TokenHover::leaveEvent(QEvent* event) {
    AlternativesCard::leaveEvent(event);
    follow(std::nullopt);
}

void TokenHover::follow(std::optional<std::uint32_t> token) {
    pointedAt_ = token;
    rest_.start(shown_ ? millisecondsToHide : millisecondsToShow);
}

void TokenHover::settle() {
    if (shown_ && underMouse()) {
        return;
    }
    shown_ = pointedAt_ < conversation_.length() ? pointedAt_ : std::nullopt;
    if (shown_) {
        conversation_.reader().wantScore(*shown_);
        fill();
        raise();
    }
    setVisible(shown_.has_value());
}

void TokenHover::fill() {
    if (!shown_) {
        return;
    }
    const std::uint32_t token = *shown_;
    const Transcript& transcript = *conversation_.shown();
    const Tokenizer& tokenizer = transcript.model->tokenizer;
    const TokenId id = transcript.tokens[token];
    Content content{.heading = tr("%1 · token %2 · id %3")
                                   .arg(quotedToken(tokenizer, id), countText(token), QString::number(id)),
                    .position = token};
    if (const TokenScore* score = conversation_.reader().scoreAt(token)) {
        content.read = tokenLabel(tokenizer, transcript.tokens[token - 1]);
        content.likeliest = score->alternatives;
        content.actual = {id, score->probability};
        content.remarks << tr("Entropy %1 bits. Click one to branch.").arg(score->entropyBits, 0, 'f', 2);
    } else if (token == 0) {
        content.remarks << tr("Nothing predicts the first token.");
    } else {
        content.remarks << tr("The model has not read this far yet.");
    }
    if (const auto attention = view_.tint().attention; token < attention.size()) {
        content.remarks
            << tr("The selected head gives it %1 of its attention.").arg(attention[token], 0, 'f', 3);
    }
    constexpr int margin = 6;
    const QSize room = parentWidget()->size();
    setFixedWidth(std::min(292, room.width() - 2 * margin));
    setContent(content, tokenizer);
    const QRect box =
        view_.tokenRect(token).toRect().translated(view_.viewport()->mapTo(parentWidget(), QPoint()));
    const bool fitsBelow = box.bottom() + height() + margin < room.height();
    move(std::clamp(box.center().x() - width() / 2, margin, room.width() - width() - margin),
         fitsBelow ? box.bottom() + 3 : box.top() - height() - 2);
}

void TokenHover::dismiss() {
    rest_.stop();
    pointedAt_ = shown_ = std::nullopt;
    hide();
}

} // namespace lamella
