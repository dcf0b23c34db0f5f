#pragma once

#include "widgets/sketch.h"

#include <QTimer>
#include <QVariantAnimation>
#include <QWidget>

#include <optional>

namespace lamella {

/// A widget that is drawn by one function, and again only after `invalidate()`. Its accessible description is
/// the text that it shows.
class Canvas : public QWidget {
public:
    using Draw = std::function<void(Sketch&, QRectF)>;
    Canvas(const QString& name, Draw draw, QWidget* parent = nullptr);

    void invalidate();
    /// Runs beads along the drawing's flows for a moment.
    void pulse();
    Hint hintAt(QPointF point);
    const std::vector<Sketch::Caption>& captions();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// From the button going down until it comes up.
    struct Grip {
        QPointF start;
        std::function<void(QPointF)> drag;
        std::vector<std::pair<Sketch::Ruler, Range>> views;
        bool isPanning = false;
    };

    void redrawIfStale();
    void drawBeads(QPainter& painter) const;
    std::vector<std::pair<Sketch::Ruler, Range>> viewsAt(QPointF point) const;
    void pan(Grip& grip, QPointF point);

    Draw draw_;
    Sketch sketch_;
    QImage picture_;
    /// `picture_`, unless that expects more and `patience_` still runs.
    QImage shown_;
    QTimer patience_;
    QRectF hovered_;
    std::optional<Grip> grip_;
    QVariantAnimation pulse_;
    bool stale_ = true;
};

} // namespace lamella
