#pragma once

#include "program/tap.h"
#include "shell/theme.h"

#include <QObject>
#include <QPainter>
#include <QPainterPath>

#include <functional>
#include <map>
#include <vector>

namespace lamella {

/// What the pointer is on: a box to outline, plain text to show, and what a click does.
struct Hint {
    QRectF box;
    QString text;
    std::function<void()> click;
    /// Called as the button goes down, and for each move until it comes up.
    std::function<void(QPointF)> drag;
    /// What a double click does, after its first click.
    std::function<void()> open;
    /// Moves a slider by some of its steps, for the keys.
    std::function<void(int steps)> nudge;
};

/// Plots of one kind and length zoom together.
enum class Zoom : std::uint8_t { Values, Positions, MapColumns, MapRows };

/// One drawing of a Canvas. Beside the pixels it keeps the text, and what each area does.
class Sketch {
public:
    struct Caption {
        QRectF box;
        QString text;
        bool cut = false;
        /// The part of `box` that the letters cover.
        QRectF ink;
    };
    struct Spot {
        QRectF box;
        std::function<Hint(QPointF)> hint;
    };
    using Extent = std::pair<Zoom, std::uint32_t>;
    struct Ruler {
        QRectF box;
        Extent extent;
    };

    QPainter painter;

    /// One line, centred vertically and elided to fit. Returns the width that it took.
    double text(const QRectF& box, const QString& text, const QColor& color, const QFont& font,
                Qt::Alignment alignment = Qt::AlignLeft);
    /// The same for a model's text, which can be of any length, so that its being cut is no fault of the
    /// layout.
    double word(const QRectF& box, const QString& text, const QColor& color, const QFont& font,
                Qt::Alignment alignment = Qt::AlignLeft);
    /// Text that acts when it is clicked. Returns the width that it took.
    double link(const QRectF& box, const QString& text, const QString& hint, std::function<void()> click,
                Qt::Alignment alignment = Qt::AlignLeft);
    /// Rises to the right, ends at `tip`, and reaches at most `depth` below it.
    void slantedText(QPointF tip, double depth, const QString& text, const QColor& color, const QFont& font);
    /// Records text that was painted by other means.
    void caption(const QRectF& box, const QString& text);
    void fill(const QRectF& box, const QColor& color, double radius = 0);
    void outline(const QRectF& box, const QColor& color, double radius = 4, double width = 1);
    void line(QPointF from, QPointF to, const QColor& color, double width = 1);
    void dot(QPointF centre, double radius, const QColor& color);
    /// Marks what is masked.
    void hatch(const QRectF& box);
    /// A path that beads run along after `Canvas::pulse`.
    void flow(const QPainterPath& path) { flows_.push_back(path); }
    /// Says that a part is missing, and is due within a frame or two. The canvas then keeps its last picture
    /// for that long, so that the part does not flicker.
    void expectMore() { expectsMore_ = true; }

    /// Later spots lie over earlier ones.
    void spot(const QRectF& box, std::function<Hint(QPointF)> hint);
    void spot(const Hint& hint);
    /// Lets the wheel zoom and a drag pan over `box`, and returns the items in view.
    Range zoomed(const QRectF& box, std::uint32_t count, Zoom kind = Zoom::Values);

private:
    friend class Canvas;
    std::vector<Caption> captions_;
    std::vector<Spot> spots_;
    std::vector<Ruler> rulers_;
    std::vector<QPainterPath> flows_;
    std::map<Extent, Range> zooms_;
    bool expectsMore_ = false;
};

/// Each removes a slice, and the gap after it, from one side of `area`, and returns the slice.
QRectF takeTop(QRectF& area, double height, double gap = 0);
QRectF takeBottom(QRectF& area, double height, double gap = 0);
QRectF takeLeft(QRectF& area, double width, double gap = 0);
QRectF takeRight(QRectF& area, double width, double gap = 0);

double textWidth(const QString& text, const QFont& font);

/// With `decimals` places where they suit the magnitude; otherwise in fewer, or with an exponent.
QString figureText(double value, int decimals = 3);
/// The same, but a magnitude below 1 keeps `figures` significant figures.
QString preciseText(double value, int figures = 4);
QString signedText(double value, int decimals = 2);

} // namespace lamella
