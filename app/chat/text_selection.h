#pragma once

#include "chat/transcript_layout.h"

#include <tuple>

namespace lamella {

/// Between two characters of a layout: the turn, the paragraph, the cell and the offset in it.
using TextPlace = std::tuple<std::size_t, std::size_t, std::size_t, int>;

/// The text that was dragged over, to copy.
struct TextSelection {
    TextPlace anchor;
    TextPlace cursor;

    static TextSelection all(const TranscriptLayout& layout);
    static TextSelection wordAt(const TranscriptLayout& layout, QPointF point);

    bool isEmpty() const { return anchor == cursor; }
    /// The characters of one cell that are in it; the two are equal for none.
    std::pair<int, int> partOf(std::size_t turn, std::size_t paragraph, std::size_t cell) const;
    QString text(const TranscriptLayout& layout) const;
};

/// The nearest.
TextPlace textPlaceAt(const TranscriptLayout& layout, QPointF point);

} // namespace lamella
