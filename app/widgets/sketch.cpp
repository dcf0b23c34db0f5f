#include "widgets/sketch.h"

#include <QCache>
#include <QCoreApplication>
#include <QStaticText>
#include <QtMath>

#include <algorithm>
#include <cmath>

namespace lamella {

namespace {

struct LaidOutText {
    QStaticText text;
    QSizeF size;
};

/// Laying a line out takes longer than drawing it, and most lines are the same from one drawing to the next.
const LaidOutText& laidOut(const QString& text, const QFont& font) {
    constexpr int mostLines = 4096;
    // Fonts must not outlive the application.
    static QCache<std::pair<QString, QFont>, LaidOutText> lines(mostLines);
    if (const LaidOutText* line = lines.object({text, font})) {
        return *line;
    }
    [[maybe_unused]] static const bool isRegistered = (qAddPostRoutine([] { lines.clear(); }), true);
    auto* line = new LaidOutText{QStaticText(text)};
    line->text.setTextFormat(Qt::PlainText);
    const QFontMetricsF metrics(font);
    line->size = {metrics.horizontalAdvance(text), metrics.height()};
    lines.insert({text, font}, line);
    return *line;
}

QString shortExponent(QString text) {
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e");
}

} // namespace

double Sketch::text(const QRectF& box, const QString& text, const QColor& color, const QFont& font,
                    Qt::Alignment alignment) {
    const LaidOutText* line = &laidOut(text, font);
    const bool cut = line->size.width() > box.width() + 1;
    if (cut) {
        line = &laidOut(QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width()), font);
        spot({.box = box, .text = text});
    }
    const double width = line->size.width();
    const double spare = box.width() - width;
    const double left = box.left() + (alignment == Qt::AlignRight     ? spare
                                      : alignment == Qt::AlignHCenter ? spare / 2
                                                                      : 0);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawStaticText(QPointF(left, std::round(box.center().y() - line->size.height() / 2)), line->text);
    const double height = font.pixelSize() * 0.8;
    captions_.push_back({box, text, cut, {left, box.center().y() - height / 2, width, height}});
    return width;
}

double Sketch::word(const QRectF& box, const QString& text, const QColor& color, const QFont& font,
                    Qt::Alignment alignment) {
    const double width = this->text(box, text, color, font, alignment);
    captions_.back().cut = false;
    return width;
}

double Sketch::link(const QRectF& box, const QString& text, const QString& hint, std::function<void()> click,
                    Qt::Alignment alignment) {
    const double width = this->text(box, text, theme().query, textFont(11, QFont::Medium), alignment);
    spot({{captions_.back().ink.left() - 4, box.top(), width + 8, box.height()}, hint, std::move(click)});
    return width;
}

void Sketch::slantedText(QPointF tip, double depth, const QString& text, const QColor& color,
                         const QFont& font) {
    constexpr double degrees = 55;
    const double length = (depth - font.pixelSize() / 2.0) / std::sin(qDegreesToRadians(degrees));
    painter.save();
    painter.translate(tip);
    painter.rotate(-degrees);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(QRectF(-length, -8, length, 16), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                     QFontMetricsF(font).elidedText(text, Qt::ElideRight, length));
    painter.restore();
    caption({tip.x() - 1, tip.y(), 2, depth}, text);
}

void Sketch::caption(const QRectF& box, const QString& text) {
    captions_.push_back({box, text, false, box});
}

void Sketch::hatch(const QRectF& box) {
    constexpr int pitch = 7;
    QList<QLineF> lines;
    for (int step = pitch; step < box.width() + box.height(); step += pitch) {
        const double down = std::min<double>(step, box.height());
        const double across = std::min<double>(step, box.width());
        lines << QLineF(step - down, down, across, step - across).translated(box.topLeft());
    }
    painter.setPen(theme().line);
    painter.drawLines(lines);
}

void Sketch::fill(const QRectF& box, const QColor& color, double radius) {
    if (radius == 0) {
        painter.fillRect(box, color);
        return;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(box, radius, radius);
}

void Sketch::outline(const QRectF& box, const QColor& color, double radius, double width) {
    painter.setPen(QPen(color, width));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

void Sketch::line(QPointF from, QPointF to, const QColor& color, double width) {
    painter.setPen(QPen(color, width, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(from, to);
}

void Sketch::dot(QPointF centre, double radius, const QColor& color) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(centre, radius, radius);
}

void Sketch::spot(const QRectF& box, std::function<Hint(QPointF)> hint) {
    spots_.push_back({box, std::move(hint)});
}

void Sketch::spot(const Hint& hint) {
    spot(hint.box, [hint](QPointF) { return hint; });
}

Range Sketch::zoomed(const QRectF& box, std::uint32_t count, Zoom kind) {
    rulers_.push_back({box, {kind, count}});
    const auto zoom = zooms_.find({kind, count});
    return zoom == zooms_.end() ? Range{0, count} : zoom->second;
}

QRectF takeTop(QRectF& area, double height, double gap) {
    const QRectF slice(area.topLeft(), QSizeF(area.width(), std::floor(height)));
    area.setTop(slice.bottom() + gap);
    return slice;
}

QRectF takeBottom(QRectF& area, double height, double gap) {
    const QRectF slice(area.left(), area.bottom() - std::floor(height), area.width(), std::floor(height));
    area.setBottom(slice.top() - gap);
    return slice;
}

QRectF takeLeft(QRectF& area, double width, double gap) {
    const QRectF slice(area.topLeft(), QSizeF(std::floor(width), area.height()));
    area.setLeft(slice.right() + gap);
    return slice;
}

QRectF takeRight(QRectF& area, double width, double gap) {
    const QRectF slice(area.right() - std::floor(width), area.top(), std::floor(width), area.height());
    area.setRight(slice.left() - gap);
    return slice;
}

double textWidth(const QString& text, const QFont& font) {
    return std::ceil(laidOut(text, font).size.width());
}

QString figureText(double value, int decimals) {
    const double magnitude = std::abs(value);
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "NaN" : value < 0 ? "-∞" : "∞";
    }
    if (magnitude >= 1e6 || (magnitude > 0 && magnitude < std::pow(10, -decimals) / 2)) {
        return shortExponent(QString::number(value, 'e', 0));
    }
    const int wholeDigits = magnitude < 10 ? 1 : static_cast<int>(std::log10(magnitude)) + 1;
    return QString::number(value, 'f',
                           std::clamp(decimals + 3 - wholeDigits - (wholeDigits > 2 ? 1 : 0), 0, decimals));
}

QString preciseText(double value, int figures) {
    const double magnitude = std::abs(value);
    if ((magnitude > 0 && magnitude < 1e-4) || (magnitude >= 1e6 && std::isfinite(value))) {
        return shortExponent(QString::number(value, 'e', figures - 1));
    }
    return magnitude > 0 && magnitude < 1
               ? QString::number(value, 'f',
                                 figures - 1 - static_cast<int>(std::floor(std::log10(magnitude))))
               : figureText(value, figures - 1);
}

QString signedText(double value, int decimals) {
    return (value > 0 ? "+" : "") + figureText(value, decimals);
}

} // namespace lamella
