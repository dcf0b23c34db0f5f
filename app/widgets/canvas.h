#pragma once

#include "widgets/sketch.h"

#include <QWidget>

namespace lamella {

/// A widget that is drawn by one function, and again only after `invalidate()`. Its accessible description is
/// the text that it shows.
class Canvas : public QWidget {
public:
    using Draw = std::function<void(Sketch&, QRectF)>;
    Canvas(const QString& name, Draw draw, QWidget* parent = nullptr);

    void invalidate();
    Hint hintAt(QPointF point);
    const std::vector<Sketch::Caption>& captions();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void redrawIfStale();

    Draw draw_;
    Sketch sketch_;
    QImage picture_;
    QRectF hovered_;
    bool stale_ = true;
};

} // namespace lamella
