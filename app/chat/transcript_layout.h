#pragma once

#include "chat/paragraph.h"

#include <set>

namespace lamella {

/// One turn's card.
struct TurnLayout {
    Turn turn;
    std::vector<Paragraph> paragraphs;
    QRectF card;
    bool isUnfolded = false;

    QRectF headingRect() const;
};

/// Breaks a conversation into lines. After a change, only the words that changed are cut again.
class TranscriptLayout {
public:
    /// Returns the height from which the picture has changed.
    double setTranscript(const SharedTranscript& transcript);
    void setView(ChatView view);
    void setWidth(double width);
    void toggleThinking(std::size_t turn);
    void foldAll();

    /// A conversation with no model has no tokens to show.
    ChatView view() const { return transcript_->model ? view_ : ChatView::Text; }
    const Transcript& transcript() const { return *transcript_; }
    double height() const { return turns_.empty() ? 0 : turns_.back().card.bottom(); }
    const std::vector<TurnLayout>& turns() const { return turns_; }
    /// Those whose cards reach between the two heights.
    std::span<const TurnLayout> turnsBetween(double top, double bottom) const;
    const TurnLayout& turnOf(std::uint32_t token) const;

private:
    /// Each takes what it can from `former`, in which the first `sameTokens` of the chat are as they were.
    void cutText(TurnLayout& turn, std::vector<Paragraph>& former, std::size_t sameTokens);
    void cutChips(TurnLayout& turn, std::vector<Paragraph>& former, std::size_t sameTokens);
    double cutFrom(std::size_t firstTurn, std::size_t sameTokens);
    void placeFrom(std::size_t firstTurn);

    SharedTranscript transcript_ = std::make_shared<const Transcript>();
    ChatView view_ = ChatView::Text;
    double width_ = 0;
    CellCutter cutter_;
    std::vector<TurnLayout> turns_;
    /// Messages.
    std::set<std::optional<std::size_t>> unfolded_;
    double changedFrom_ = 0;
};

} // namespace lamella
