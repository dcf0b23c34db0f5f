#pragma once

#include "analysis/trace_cell.h"
#include "shell/selection.h"

#include <map>
#include <optional>
#include <vector>

namespace lamella {

class BlockState;

/// Which number the page explains. Its layer, head and position are the selection's. Each step remembers its
/// tap, and each axis its index, so that one dimension can be followed through the steps, layers and tokens.
class Cursor {
public:
    explicit Cursor(BlockState& state) : state_(state) {}

    /// The number that the selected step explains.
    TraceCell cell() const;
    /// In the selected layer and head.
    TraceCell cellAt(Tap tap, std::uint32_t column) const;
    /// The index picked on a tap's axis; until there is one, that of its strongest value.
    std::uint32_t column(Tap tap) const;
    /// The term of `cell()` that was picked.
    std::optional<std::uint32_t> term() const;
    /// Which of the selected step's cards is on show. The explanation is the last, at any index from there
    /// on.
    std::size_t card() const;
    /// Whether the operations' times take that card's place. They stay on show from step to step.
    bool showsTime() const;
    bool canGoBack() const { return !trail_.empty(); }

    /// Marks a column, and leaves the card as it is.
    void mark(Tap tap, std::uint32_t column);
    /// Explains a cell in the selected step.
    void explain(const TraceCell& cell);
    /// Explains a cell in the step that computed it, at another position if one is given.
    void open(const TraceCell& cell, std::optional<std::uint32_t> position = {});
    /// Undoes an `open`.
    void goBack();
    void moveColumn(int by);
    void pickTerm(std::uint32_t index);
    void showCard(std::size_t index);
    void showTime(bool shown);

    /// For another token, which predicts another; and for another model.
    void forgetToken() { columns_.erase(Axis::Vocab); }
    void forgetAll();

private:
    struct Place {
        std::uint32_t position = 0;
        std::uint32_t layer = 0;
        Step step = Step::Input;
        TraceCell cell;
        bool isOnFullMap = false;
    };

    void goTo(const Place& place);

    BlockState& state_;
    std::map<Axis, std::uint32_t> columns_;
    std::map<Step, Tap> taps_;
    std::map<Step, std::size_t> cards_;
    std::optional<std::pair<TraceCell, std::uint32_t>> term_;
    std::vector<Place> trail_;
    bool showsTime_ = false;
};

} // namespace lamella
