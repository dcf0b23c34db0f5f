#pragma once

#include "why/why_state.h"
#include "widgets/sketch_parts.h"

// The pieces that the Why page's drawings share.
namespace lamella {

/// Under this height, a main panel's sentences give way to its plot.
inline constexpr double shortestExplainedPanel = 500;

/// With its sign and `decimals` places, however small it is, so that a column of them can be compared.
QString pushText(double push, int decimals = 2);

/// "23.8".
QString headName(std::uint32_t layer, std::uint32_t head);

/// Takes a head's name and badges from the left of a table's row, in a width that suits all of a model's
/// heads.
void takeHeadName(Sketch& sketch, QRectF& row, const ModelSpec& spec, const HeadBadges& badges);

/// Takes a side panel's title from the top of `area`, and returns what is left of its row.
QRectF takePanelTitle(Sketch& sketch, QRectF& area, const QString& title);

/// A click selects the place, and a double click opens it on the Block page.
Hint hintOfPlace(WhyState& state, const QString& text, const BlockPlace& place);
/// A table's row that acts as `hint` says.
void markHintedRow(Sketch& sketch, const QRectF& row, bool isMarked, Hint hint);

/// Takes a row from the bottom of `area`, with a button that opens `place`, and one that toggles `off` if
/// there is a part to switch off.
void takePlaceButtons(Sketch& sketch, QRectF& area, WhyState& state, const BlockPlace& place,
                      const std::optional<ModelEdit>& off = {});
/// Takes the same switch, as a link, from the right of a table's row.
void takeSwitchLink(Sketch& sketch, QRectF& row, WhyState& state, const ModelEdit& off);

/// Stands in for a topic with no answer: its problem, or else `waiting`.
void drawPending(Sketch& sketch, const QRectF& area, WhyState& state, Workings::Topic topic,
                 const QString& waiting);

} // namespace lamella
