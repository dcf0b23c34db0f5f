#include "chat/transcript_layout.h"

#include <algorithm>

namespace lamella {
namespace {

constexpr double turnPadding = 12;
constexpr double turnHeading = 29;
constexpr double turnFoot = 9;
constexpr double turnGap = 10;

std::vector<std::size_t> breakLines(const std::vector<Cell>& cells, double width) {
    std::vector<std::size_t> starts;
    for (std::size_t start = 0; start < cells.size();) {
        starts.push_back(start);
        std::size_t end = start + 1;
        std::size_t wordStart = start;
        double used = cells[start].width;
        for (; end < cells.size() && !cells[end - 1].endsLine; ++end) {
            wordStart = cells[end].mayStartLine ? end : wordStart;
            used += cells[end].width;
            if (used > width) {
                end = wordStart > start ? wordStart : end;
                break;
            }
        }
        start = end;
    }
    return starts;
}

bool coversSameTokens(const Turn& first, const Turn& second) {
    return first.role == second.role && first.end == second.end &&
           first.contentBegin == second.contentBegin && first.contentEnd == second.contentEnd;
}

} // namespace

std::span<const Cell> TurnLayout::line(std::size_t index) const {
    const std::size_t end = index + 1 < lineStarts.size() ? lineStarts[index + 1] : cells.size();
    return std::span(cells).subspan(lineStarts[index], end - lineStarts[index]);
}

QRectF TurnLayout::lineRect(std::size_t index) const {
    return {card.left() + turnPadding, card.top() + turnHeading + static_cast<double>(index) * lineHeight,
            card.width() - 2 * turnPadding, lineHeight};
}

std::size_t TurnLayout::lineAt(double y) const {
    const double index = std::max(0.0, (y - lineRect(0).top()) / lineHeight);
    return std::min(static_cast<std::size_t>(index), lineStarts.size() - 1);
}

std::size_t TurnLayout::lineOf(std::uint32_t token) const {
    const auto cell = std::ranges::partition_point(
        cells, [token](const Cell& candidate) { return candidate.token + candidate.tokenCount <= token; });
    const auto after = std::ranges::upper_bound(lineStarts, static_cast<std::size_t>(cell - cells.begin()));
    return static_cast<std::size_t>(after - lineStarts.begin()) - 1;
}

QRectF TurnLayout::headingRect() const {
    return {card.left() + turnPadding, card.top() + 7, card.width() - 2 * turnPadding, 18};
}

QRectF TurnLayout::copyRect() const {
    return {card.right() - 30, card.top() + 4, 24, 24};
}

void TranscriptLayout::setTranscript(const SharedTranscript& transcript) {
    std::size_t kept = 0;
    if (transcript_ && transcript_->model == transcript->model) {
        const std::size_t shared = sharedLength(transcript_->tokens, transcript->tokens);
        while (kept < std::min(turns_.size(), transcript->turns.size()) && turns_[kept].turn.end <= shared &&
               coversSameTokens(turns_[kept].turn, transcript->turns[kept])) {
            ++kept;
        }
    }
    transcript_ = transcript;
    cutFrom(kept);
}

void TranscriptLayout::setView(ChatView view) {
    view_ = view;
    if (transcript_) {
        cutFrom(0);
    }
}

void TranscriptLayout::setWidth(double width) {
    if (width != width_) {
        width_ = width;
        placeFrom(0);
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

void TranscriptLayout::cutFrom(std::size_t firstTurn) {
    turns_.resize(firstTurn);
    for (const Turn& turn : std::span(transcript_->turns).subspan(firstTurn)) {
        turns_.push_back({.turn = turn,
                          .cells = cutter_.cut(*transcript_, turn, view_),
                          .lineHeight = view_ == ChatView::Text ? 23.0 : 26.0});
    }
    placeFrom(firstTurn);
}

void TranscriptLayout::placeFrom(std::size_t firstTurn) {
    double top = firstTurn == 0 ? 0 : turns_[firstTurn - 1].card.bottom() + turnGap;
    for (TurnLayout& turn : std::span(turns_).subspan(firstTurn)) {
        const double overhang = view_ == ChatView::Tokens ? 2 * chipSpacing : 0;
        turn.lineStarts = breakLines(turn.cells, width_ - 2 * turnPadding + overhang);
        const auto lines = static_cast<double>(std::max<std::size_t>(turn.lineStarts.size(), 1));
        turn.card = QRectF(0, top, width_, turnHeading + lines * turn.lineHeight + turnFoot);
        top = turn.card.bottom() + turnGap;
    }
}

} // namespace lamella
