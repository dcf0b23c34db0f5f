#pragma once

#include "widgets/canvas.h"

#include <optional>

namespace lamella {

/// A Canvas with one list of lines that the wheel and the page keys scroll.
class ScrolledCanvas : public Canvas {
public:
    using ScrolledDraw = std::function<void(Sketch&, QRectF, ScrolledCanvas&)>;
    ScrolledCanvas(const QString& name, const ScrolledDraw& draw);

    /// For the drawing to call. Returns which of `count` lines fit in `box`, and draws a thumb to the right
    /// of it if not all do. Whenever `followed` or the box changes, that line is brought into view.
    Range linesIn(Sketch& sketch, const QRectF& box, std::size_t count, double lineHeight,
                  std::optional<std::uint32_t> followed = {});
    void scrollToTop();

protected:
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    QRectF box_;
    double first_ = 0;
    std::uint32_t linesInView_ = 1;
    std::optional<std::uint32_t> followed_;
};

void scrollCanvasesToTop(const QWidget& view);

} // namespace lamella
