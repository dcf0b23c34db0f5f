#pragma once

#include "widgets/sketch.h"

#include <QTimer>
#include <QVariantAnimation>
#include <QWidget>

#include <optional>

namespace lamella {

class KeyCursor;

/// A widget that is drawn by one function, and again only after `invalidate()`. Its accessible description is
/// the text that it shows. The keys reach whatever the pointer does.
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
    void keyPressEvent(QKeyEvent* event) override;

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
    /// About `point`, and then along by `slide` of what is in view. False where nothing zooms.
    bool zoom(QPointF point, double notches, QPointF slide);
    std::vector<Sketch::Spot> partsForKeys();

    Draw draw_;
    Sketch sketch_;
    KeyCursor* cursor_;
    QImage picture_;
    /// `picture_`, unless that expects more and `patience_` still runs.
    QImage shown_;
    QTimer patience_;
    QRectF hovered_;
    std::optional<Grip> grip_;
    QVariantAnimation pulse_;
    bool stale_ = true;
};

/// Gives a widget its accessible name where it is made.
template <typename Widget>
Widget* named(const QString& accessibleName, Widget* widget) {
    widget->setAccessibleName(accessibleName);
    return widget;
}

} // namespace lamella
