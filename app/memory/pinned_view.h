#pragma once

#include "analysis/memory/memory_outlook.h"

#include <QScrollArea>

#include <functional>
#include <optional>
#include <vector>

namespace lamella {

class Canvas;
class Sketch;

/// The present scenario above the pinned ones, on one scale.
class PinnedView : public QScrollArea {
public:
    PinnedView();

    std::function<void(const Scenario&)> onRestore;
    /// Not called by `add`.
    std::function<void()> onRemoved;

    const std::vector<MemoryAnswers>& pinned() const { return pinned_; }
    std::vector<Scenario> scenarios() const;
    void clear();
    /// Passes over any that is pinned already. Past `maxSavedScenarios` it throws an Error, and adds none.
    void add(const std::vector<Scenario>& scenarios);
    void setCurrent(const MemoryAnswers& answers);

private:
    void redraw();
    void draw(Sketch& sketch, QRectF area);
    void drawRow(Sketch& sketch, QRectF row, const MemoryAnswers& answers, double fullScale);

    std::vector<MemoryAnswers> pinned_;
    std::optional<MemoryAnswers> current_;
    Canvas* rows_;
};

} // namespace lamella
