#include "block/cursor.h"

#include "analysis/statistics.h"
#include "block/block_state.h"
#include "block/walk.h"

#include <algorithm>
#include <functional>

namespace lamella {

TraceCell Cursor::cell() const {
    const auto picked = taps_.find(state_.step());
    const Tap tap = picked == taps_.end() ? tapsOf(state_.step()).front() : picked->second;
    return cellAt(tap, column(tap));
}

TraceCell Cursor::cellAt(Tap tap, std::uint32_t column) const {
    const TapInfo& info = infoOf(tap);
    return {{tap, info.inBlock ? state_.layer() : 0},
            info.rows == Axis::Heads     ? state_.head()
            : info.rows == Axis::KvHeads ? state_.kvHead()
                                         : 0,
            column};
}

std::uint32_t Cursor::column(Tap tap) const {
    const Axis axis = infoOf(tap).columns;
    if (axis == Axis::Positions) {
        return state_.source();
    }
    if (const auto picked = columns_.find(axis); picked != columns_.end()) {
        return picked->second;
    }
    if (tap == Tap::RotatedQuery) {
        // The largest value is often in a pair that hardly turns, so this is the one that RoPE changed most.
        const auto before = state_.rowAt(state_.spec().qkNorm ? Tap::NormedQuery : Tap::Query);
        std::vector<float> changes(before.size());
        std::ranges::transform(state_.rowAt(tap), before, changes.begin(), std::minus());
        return strongest(changes, 1).front();
    }
    return axis == Axis::Vocab ? state_.prediction().token.id : strongest(state_.rowAt(tap), 1).front();
}

std::optional<std::uint32_t> Cursor::term() const {
    return term_ && term_->first == cell() ? std::optional(term_->second) : std::nullopt;
}

std::size_t Cursor::card() const {
    const auto shown = cards_.find(state_.step());
    return shown == cards_.end() ? 0 : shown->second;
}

bool Cursor::showsTime() const {
    return showsTime_ && state_.inspection()->canBeTimed;
}

void Cursor::mark(Tap tap, std::uint32_t column) {
    taps_[state_.step()] = tap;
    if (const Axis axis = infoOf(tap).columns; axis == Axis::Positions) {
        state_.selection().setSource(column);
    } else {
        columns_[axis] = column;
    }
    emit state_.changed();
}

void Cursor::explain(const TraceCell& cell) {
    Selection& selection = state_.selection();
    const TapInfo& info = infoOf(cell.at.tap);
    if (info.rows == Axis::Heads) {
        selection.setHead(cell.row);
    } else if (info.rows == Axis::KvHeads && cell.row != state_.kvHead()) {
        selection.setHead(cell.row * state_.spec().headsPerKvHead());
    }
    if (info.inBlock && cell.at.layer != state_.layer()) {
        selection.setLayer(cell.at.layer);
    }
    cards_[state_.step()] = SIZE_MAX;
    showsTime_ = false;
    // The map leaves no room for a card.
    if (state_.showsFullMap()) {
        state_.setAttentionView(BlockState::AttentionView::OneHead);
    }
    mark(cell.at.tap, cell.column);
}

void Cursor::goTo(const Place& place) {
    Selection& selection = state_.selection();
    selection.setToken(place.position);
    selection.setLayer(place.layer);
    selection.setStep(place.step);
    explain(place.cell);
    if (place.isOnFullMap) {
        state_.setAttentionView(BlockState::AttentionView::FullMap);
    }
}

void Cursor::open(const TraceCell& cell, std::optional<std::uint32_t> position) {
    trail_.push_back(
        {state_.trace().position, state_.layer(), state_.step(), this->cell(), state_.showsFullMap()});
    goTo({position.value_or(state_.trace().position), cell.at.layer, stepOf(cell.at.tap), cell});
}

void Cursor::goBack() {
    if (canGoBack()) {
        const Place place = trail_.back();
        trail_.pop_back();
        goTo(place);
    }
}

void Cursor::moveColumn(int by) {
    TraceCell next = cell();
    next.column =
        std::clamp<std::int64_t>(std::int64_t{next.column} + by, 0, state_.at(next.at.tap).columns - 1);
    explain(next);
}

void Cursor::pickTerm(std::uint32_t index) {
    term_ = {cell(), index};
    emit state_.changed();
}

void Cursor::showCard(std::size_t index) {
    cards_[state_.step()] = index;
    showTime(false);
}

void Cursor::showTime(bool shown) {
    showsTime_ = shown;
    // Asking again measures again, in case the machine was busy.
    state_.workings().drop(Workings::Topic::Timing);
    emit state_.changed();
}

void Cursor::forgetAll() {
    columns_.clear();
    taps_.clear();
    term_.reset();
    trail_.clear();
}

} // namespace lamella
