#pragma once

#include "widgets/sketch.h"

// The marks that say what kind of head a head is. With null `scores` there are none.
namespace lamella {

struct HeadScores;
enum class HeadRole : std::uint8_t;

QString roleName(HeadRole role);

struct HeadBadges {
    const HeadScores* scores = nullptr;
    std::uint32_t layer = 0;
    std::uint32_t head = 0;

    /// A line for each role with its score, each after a newline, to end a hint with.
    QString hint() const;
    /// Takes a pill for each role from the left of `row`: with its name if `isNamed`, else with its letter.
    void take(Sketch& sketch, QRectF& row, bool isNamed = false) const;
    /// For a map's cell or a tile: the rarest role's letter at the right, if there is room for it.
    void drawIn(Sketch& sketch, const QRectF& cell, const QColor& ink) const;
};

/// Takes one pill from the left of `row`.
void takeBadge(Sketch& sketch, QRectF& row, HeadRole role, const QString& text);

} // namespace lamella
