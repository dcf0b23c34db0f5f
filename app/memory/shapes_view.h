#pragma once

#include "analysis/memory/memory_outlook.h"
#include "memory/chart_data.h"

#include <QScrollArea>

namespace lamella {

class Canvas;
class Sketch;

/// Models' shapes side by side, with each figure marked that differs from the one to its left.
class ShapesView : public QScrollArea {
public:
    ShapesView();

    static std::vector<ChartInk> legend();
    /// A model that several scenarios share has one column.
    void setScenarios(const std::vector<MemoryAnswers>& pinned, const MemoryAnswers& present);

private:
    void draw(Sketch& sketch, QRectF area) const;

    Canvas* table_;
    /// Each starts with its heading. The first has the rows' names.
    std::vector<QStringList> columns_;
};

} // namespace lamella
