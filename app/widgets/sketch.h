#pragma once

#include "program/tap.h"
#include "shell/theme.h"

#include <QObject>
#include <QPainter>

#include <functional>
#include <map>
#include <vector>

namespace lamella {

/// What the pointer is on: a box to outline, plain text to show, and what a click does.
struct Hint {
    QRectF box;
    QString text;
    std::function<void()> click;
};

/// One drawing of a Canvas. Beside the pixels it keeps the text, and what each area does.
class Sketch {
public:
    struct Caption {
        QRectF box;
        QString text;
        bool cut = false;
    };
    struct Spot {
        QRectF box;
        std::function<Hint(QPointF)> hint;
    };
    /// An axis and its length.
    using Extent = std::pair<Axis, std::uint32_t>;
    struct Ruler {
        QRectF box;
        Extent extent;
    };

    QPainter painter;

    /// One line, centred vertically and elided to fit. Returns the width that it took.
    double text(const QRectF& box, const QString& text, const QColor& color, const QFont& font,
                Qt::Alignment alignment = Qt::AlignLeft);
    /// Records text that was painted by other means.
    void caption(const QRectF& box, const QString& text, bool cut = false);
    void fill(const QRectF& box, const QColor& color, double radius = 0);
    void outline(const QRectF& box, const QColor& color, double radius = 4, double width = 1);
    void line(QPointF from, QPointF to, const QColor& color, double width = 1);
    void dot(QPointF centre, double radius, const QColor& color);

    /// Later spots lie over earlier ones.
    void spot(const QRectF& box, std::function<Hint(QPointF)> hint);
    void spot(const Hint& hint);
    /// Lets the wheel zoom over `box`, and returns the items in view. Plots of one extent zoom together.
    Range zoomed(const QRectF& box, std::uint32_t count, Axis axis = Axis::None);

private:
    friend class Canvas;
    std::vector<Caption> captions_;
    std::vector<Spot> spots_;
    std::vector<Ruler> rulers_;
    std::map<Extent, Range> zooms_;
};

/// Each removes a slice, and the gap after it, from one side of `area`, and returns the slice.
QRectF takeTop(QRectF& area, double height, double gap = 0);
QRectF takeBottom(QRectF& area, double height, double gap = 0);
QRectF takeLeft(QRectF& area, double width, double gap = 0);
QRectF takeRight(QRectF& area, double width, double gap = 0);

double textWidth(const QString& text, const QFont& font);

/// With `decimals` places where they suit the magnitude; otherwise in fewer, or with an exponent.
QString figureText(double value, int decimals = 3);
QString signedText(double value, int decimals = 2);

} // namespace lamella
