#pragma once

#include "analysis/lens.h"
#include "why/why_tool.h"

#include <map>

namespace lamella {

struct LayerRows;

/// The model's best guess after each layer, for the selected token and those beside it.
class LensTool : public WhyTool {
    Q_OBJECT

public:
    explicit LensTool(WhyState& state);

private:
    static constexpr std::size_t mostGuesses = 12;

    void refresh() override;
    void forgetStaleColumns();
    void placeWindow();
    /// From the first column in view that has not been read, to the last.
    Range unread() const;
    void read();
    /// It follows the goal's tokens. Null while it is being read.
    std::shared_ptr<const LensColumn> selectedColumn();
    /// Null if it has not been read.
    const LensColumn* columnAt(std::uint32_t position);

    // lens_view.cpp
    void draw(Sketch& sketch, const Panels& panels) override;
    void drawGrid(Sketch& sketch, QRectF area);
    void drawColumn(Sketch& sketch, const LayerRows& rows, const QRectF& box, const LensColumn& column) const;
    void drawGuesses(Sketch& sketch, QRectF area, const LensColumn& column) const;

    /// What `columns_` were read from.
    std::weak_ptr<const Model> model_;
    Tokens tokens_;
    ModelEdits edits_;
    std::map<std::uint32_t, LensColumn> columns_;
    Range window_{0, 0};
    /// The last window that was read unasked, so that a cancelled run stays cancelled.
    std::optional<Range> tried_;
};

/// The goal's tokens through the layers: their probabilities, and their ranks.
void drawLensCourse(Sketch& sketch, QRectF area, WhyState& state, const LensColumn& column);

} // namespace lamella
