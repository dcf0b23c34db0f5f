#include "lab/lab_parts.h"

#include "widgets/canvas.h"
#include "widgets/card.h"
#include "widgets/vector_strip.h"

#include <algorithm>

namespace lamella {

QRectF drawLabPanel(Sketch& sketch, const QRectF& box) {
    paintCard(sketch.painter, box);
    return box.adjusted(14, 10, -14, -10);
}

void drawLabFigures(Sketch& sketch, const QRectF& area, const std::vector<LabFigure>& figures) {
    const auto count = static_cast<std::uint32_t>(figures.size());
    for (std::uint32_t index = 0; index < count; ++index) {
        const LabFigure& figure = figures[index];
        const QRectF tile =
            cellAcross(area.adjusted(0, 0, gridUnit, 0), count, index).adjusted(0, 0, -gridUnit, 0);
        QRectF inside = drawLabPanel(sketch, tile).adjusted(0, -3, 6, 2);
        sketch.word(takeTop(inside, 26), figure.value, figure.color, textFont(19, QFont::Bold));
        sketch.text(inside, figure.caption, theme().quiet, textFont(12));
        sketch.spot(tile, [tile, figure](QPointF) {
            return Hint{figure.click ? tile : QRectF(), figure.hint, figure.click};
        });
    }
}

QWidget* labInvitation(const QString& name, const QString& accessibleName, const QString& title,
                       const QString& text) {
    const auto draw = [title, text](Sketch& sketch, QRectF area) {
        const QRectF inside = drawLabPanel(sketch, area);
        const double width = std::min(inside.width(), 480.0);
        QRectF column(inside.center().x() - width / 2, inside.center().y() - 70, width, 140);
        sketch.text(takeTop(column, 26), title, theme().text, textFont(16, QFont::DemiBold),
                    Qt::AlignHCenter);
        drawMessage(sketch, column, text);
    };
    return named(accessibleName, new Canvas(name, draw));
}

void redrawCanvasesIn(const QWidget& view) {
    for (QWidget* child : view.findChildren<QWidget*>()) {
        if (auto* canvas = dynamic_cast<Canvas*>(child)) {
            canvas->invalidate();
        }
    }
}

} // namespace lamella
