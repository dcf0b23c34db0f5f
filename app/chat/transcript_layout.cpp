#include "chat/transcript_layout.h"

#include "conversation/thinking.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

constexpr double turnPadding = 12;
constexpr double turnHeading = 29;
constexpr double turnFoot = 9;
constexpr double turnGap = 10;

/// With no cells yet. Only a model's reply in a chat is Markdown.
std::vector<Paragraph> outlineOf(const Transcript& transcript, const TurnLayout& turn, const TurnText& text) {
    std::vector<Paragraph> paragraphs;
    if (!isReply(turn.turn) || transcript.isCompletion) {
        paragraphs.push_back({.block = {.runs = {{.text = text.text}}}});
        return paragraphs;
    }
    const Thinking thinking = findThinking(text.text, transcript.startsInThought(turn.turn));
    if (thinking.thoughts && (thinking.thoughts->end > thinking.thoughts->begin || !thinking.isClosed)) {
        const auto answer = std::ranges::partition_point(
            text.spans, [&](const TokenSpan& span) { return span.bytes.end <= thinking.answerBegin; });
        paragraphs.push_back({.role = Paragraph::Role::Fold,
                              .answerToken = answer == text.spans.end()
                                                 ? static_cast<std::uint32_t>(turn.turn.contentEnd)
                                                 : answer->token,
                              .isUnfinished = !thinking.isClosed});
        for (TextBlock& block :
             parseMarkdown(text.text, turn.isUnfolded ? *thinking.thoughts : ByteRange())) {
            ++block.quotes;
            paragraphs.push_back({.role = Paragraph::Role::Thought, .block = std::move(block)});
        }
    }
    for (TextBlock& block : parseMarkdown(text.text, {thinking.answerBegin, text.text.size()})) {
        paragraphs.push_back({.block = std::move(block)});
    }
    return paragraphs;
}

double gapBetween(const Paragraph& above, const Paragraph& below) {
    if (above.is(TextBlock::Kind::TableCell) && below.is(TextBlock::Kind::TableCell)) {
        return 0;
    }
    const bool areItems = above.block.lists > 0 && !below.block.marker.empty();
    return (areItems && !above.is(TextBlock::Kind::Code)) || above.is(TextBlock::Kind::Heading) ? 2 : 8;
}

/// A word that grows can move to the next line, or back.
double topOfChange(const Paragraph& former, std::size_t sameCells) {
    const std::size_t line = sameCells == 0 ? 0 : former.lineOfCell(sameCells - 1);
    return line <= 1 ? former.box.top() : former.lineRect(line - 1).top();
}

std::string_view contentOfTurn(const Transcript& transcript, const Turn& turn) {
    return turn.message ? transcript.messages[*turn.message].content : transcript.system;
}

} // namespace

QRectF TurnLayout::headingRect() const {
    return {card.left() + turnPadding, card.top() + 7, card.width() - 2 * turnPadding, 18};
}

double TranscriptLayout::setTranscript(const SharedTranscript& transcript) {
    const SharedTranscript former = std::exchange(transcript_, transcript);
    if (former->model != transcript->model || former->isCompletion != transcript->isCompletion) {
        turns_.clear();
    }
    const std::size_t shared = sharedLength(former->tokens, transcript->tokens);
    std::size_t kept = 0;
    while (kept < std::min(turns_.size(), transcript->turns.size()) && turns_[kept].turn.end <= shared &&
           turns_[kept].turn == transcript->turns[kept] &&
           contentOfTurn(*former, turns_[kept].turn) == contentOfTurn(*transcript, turns_[kept].turn)) {
        ++kept;
    }
    return cutFrom(kept, shared);
}

void TranscriptLayout::setView(ChatView view) {
    view_ = view;
    turns_.clear();
    cutFrom(0, 0);
}

void TranscriptLayout::setWidth(double width) {
    if (width != width_) {
        width_ = width;
        placeFrom(0);
    }
}

void TranscriptLayout::toggleThinking(std::size_t turn) {
    if (unfolded_.erase(turns_[turn].turn.message) == 0) {
        unfolded_.insert(turns_[turn].turn.message);
    }
    cutFrom(turn, 0);
}

void TranscriptLayout::foldAll() {
    if (!unfolded_.empty()) {
        unfolded_.clear();
        cutFrom(0, 0);
    }
}

std::span<const TurnLayout> TranscriptLayout::turnsBetween(double top, double bottom) const {
    const auto first = std::ranges::partition_point(
        turns_, [top](const TurnLayout& turn) { return turn.card.bottom() < top; });
    const auto last = std::partition_point(
        first, turns_.end(), [bottom](const TurnLayout& turn) { return turn.card.top() <= bottom; });
    return {first, last};
}

const TurnLayout& TranscriptLayout::turnOf(std::uint32_t token) const {
    return *std::ranges::partition_point(turns_,
                                         [token](const TurnLayout& turn) { return turn.turn.end <= token; });
}

void TranscriptLayout::cutText(TurnLayout& turn, std::vector<Paragraph>& former, std::size_t sameTokens) {
    const TurnText text = turnText(*transcript_, turn.turn);
    std::vector<Paragraph>& paragraphs = turn.paragraphs = outlineOf(*transcript_, turn, text);
    if (paragraphs.empty() || (paragraphs.back().block.runs.empty() && turn.turn.contentEnd < turn.turn.end &&
                               !paragraphs.back().is(TextBlock::Kind::Paragraph))) {
        paragraphs.emplace_back();
    }
    const auto firstToken = static_cast<std::uint32_t>(turn.turn.contentBegin);
    bool hasChanged = false;
    for (std::size_t index = 0; index < paragraphs.size(); ++index) {
        Paragraph& paragraph = paragraphs[index];
        const bool isLast = index + 1 >= std::min(former.size(), paragraphs.size());
        Paragraph* old = index < former.size() ? &former[index] : nullptr;
        if (old != nullptr && !isLast && old->block == paragraph.block && old->role == paragraph.role &&
            old->answerToken == paragraph.answerToken && old->isUnfinished == paragraph.isUnfinished &&
            (old->cells.empty() || old->cells.back().token + old->cells.back().tokenCount < sameTokens)) {
            paragraph = std::move(*old);
            continue;
        }
        if (old == nullptr) {
            paragraph.cells = cutter_.cutText(text, paragraph.block, firstToken);
            continue;
        }
        const std::size_t kept = lastingCells(old->cells, old->block, paragraph.block, text, sameTokens);
        const std::vector<Cell> dropped(old->cells.begin() + static_cast<std::ptrdiff_t>(kept),
                                        old->cells.end());
        old->cells.resize(kept);
        paragraph.cells = cutter_.cutText(text, paragraph.block, firstToken, std::move(old->cells));
        if (!std::exchange(hasChanged, true)) {
            const std::span<const Cell> added = std::span(paragraph.cells).subspan(kept);
            const std::size_t same = kept + (std::ranges::mismatch(dropped, added).in1 - dropped.begin());
            const bool isAlike = old->is(paragraph.block.kind) && old->indent() == paragraph.indent() &&
                                 !paragraph.is(TextBlock::Kind::TableCell);
            changedFrom_ = topOfChange(*old, isAlike ? same : 0);
        }
    }
    if (turn.turn.contentEnd < turn.turn.end && paragraphs.back().role != Paragraph::Role::Fold) {
        cutter_.addCloser(turn.turn, paragraphs.back().cells);
    }
}

void TranscriptLayout::cutChips(TurnLayout& turn, std::vector<Paragraph>& former, std::size_t sameTokens) {
    Paragraph& chips = turn.paragraphs.emplace_back();
    std::size_t first = turn.turn.begin;
    if (!former.empty()) {
        first = std::clamp(sameTokens, turn.turn.begin, turn.turn.contentEnd);
        chips.cells = std::move(former.front().cells);
        std::erase_if(chips.cells, [first](const Cell& cell) { return cell.token >= first; });
        changedFrom_ = topOfChange(former.front(), chips.cells.size());
    }
    cutter_.addChips(*transcript_, turn.turn, first, view(), chips.cells);
}

double TranscriptLayout::cutFrom(std::size_t firstTurn, std::size_t sameTokens) {
    const std::vector<Turn>& turns = transcript_->turns;
    std::vector<Paragraph> former;
    if (firstTurn < std::min(turns_.size(), turns.size())) {
        const Turn& old = turns_[firstTurn].turn;
        if (old.role == turns[firstTurn].role && old.contentBegin == turns[firstTurn].contentBegin) {
            former = std::move(turns_[firstTurn].paragraphs);
            sameTokens = std::min(sameTokens, old.contentEnd);
        }
    }
    turns_.resize(firstTurn);
    changedFrom_ = height();
    for (const Turn& turn : std::span(turns).subspan(firstTurn)) {
        turns_.push_back({.turn = turn, .isUnfolded = unfolded_.contains(turn.message)});
        view() == ChatView::Text ? cutText(turns_.back(), former, sameTokens)
                                 : cutChips(turns_.back(), former, sameTokens);
        former.clear();
    }
    placeFrom(firstTurn);
    return changedFrom_;
}

void TranscriptLayout::placeFrom(std::size_t firstTurn) {
    double top = firstTurn == 0 ? 0 : turns_[firstTurn - 1].card.bottom() + turnGap;
    for (TurnLayout& turn : std::span(turns_).subspan(firstTurn)) {
        QRectF room(turnPadding, top + turnHeading, width_ - 2 * turnPadding, 0);
        double bottom = room.top();
        std::vector<Paragraph>& paragraphs = turn.paragraphs;
        for (std::size_t index = 0; index < paragraphs.size(); ++index) {
            const std::size_t column = paragraphs[index].block.column;
            if (index > 0 && column == 0) {
                room.moveTop(bottom + gapBetween(paragraphs[index - 1], paragraphs[index]));
            }
            paragraphs[index].place(room, view());
            bottom = std::max(bottom, paragraphs[index].box.bottom());
            for (Paragraph& inRow : std::span(paragraphs).subspan(index - column, column + 1)) {
                inRow.box.setBottom(bottom);
            }
        }
        turn.card = QRectF(0, top, width_, bottom - top + turnFoot);
        top = turn.card.bottom() + turnGap;
    }
}

} // namespace lamella
