#include "memory/chart_notes.h"

#include "memory/captions.h"
#include "shell/theme.h"

#include <QPainter>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace lamella {
namespace {

class NotePainter {
public:
    NotePainter(QPainter& painter, const QRectF& plot, QPolygonF curve)
        : painter_(painter), plot_(plot), curve_(std::move(curve)) {}

    void line(QPointF from, QPointF to, const QPen& pen) {
        painter_.setPen(pen);
        painter_.drawLine(from, to);
    }

    void dot(QPointF center, const QColor& color) {
        painter_.setPen(QPen(theme().panel, 1.5));
        painter_.setBrush(color);
        painter_.drawEllipse(center, 5, 5);
        taken_.emplace_back(center - QPointF(4, 4), QSizeF(8, 8));
    }

    /// At the first free corner of `anchor`, starting from its upper left.
    void label(QPointF anchor, const QString& text, const QColor& color) {
        const QFont font = textFont(11, QFont::Medium);
        const QSizeF size(captionWidth(text, font) + 8, 16);
        std::vector<QRectF> corners;
        for (const double down : {-19.0, 4.0, -37.0, 22.0}) {
            // The curves rise to the right, so the upper left and lower right come first.
            const double left = -size.width() - 5;
            corners.emplace_back(anchor + QPointF(down < 0 ? left : 5, down), size);
            corners.emplace_back(anchor + QPointF(down < 0 ? 5 : left, down), size);
        }
        const QRectF box = claim(corners);
        QColor backing = theme().panel;
        backing.setAlphaF(0.8F);
        fillRounded(painter_, box, backing, 4);
        drawCaption(painter_, box, text, font, color, Qt::AlignHCenter);
    }

    void readOut(double x, const Footprint& footprint) {
        const std::array<std::pair<QString, std::uint64_t>, 4> rows{
            {{tokensCaption(footprint.context), footprint.totalBytes()},
             {MemoryText::tr("KV cache"), footprint.cacheBytes},
             {MemoryText::tr("Workspace"), footprint.workspaceBytes},
             {MemoryText::tr("Weights"), footprint.weightBytes}}};
        constexpr double pitch = 16;
        const QSizeF size(186, pitch * rows.size() + 10);
        const double low = plot_.bottom() - size.height() - 5;
        const QRectF box = claim({{{x + 10, low}, size},
                                  {{x - 10 - size.width(), low}, size},
                                  {{x + 10, plot_.top()}, size},
                                  {{x - 10 - size.width(), plot_.top()}, size}});
        painter_.setPen(theme().line);
        painter_.setBrush(theme().panel);
        painter_.drawRoundedRect(box, 6, 6);
        QRectF row(box.left() + 10, box.top() + 5, box.width() - 20, pitch);
        for (const auto& [caption, bytes] : rows) {
            const bool isTotal = &caption == &rows.front().first;
            const QFont::Weight weight = isTotal ? QFont::DemiBold : QFont::Normal;
            drawCaption(painter_, row.adjusted(0, 0, -66, 0), caption, textFont(11, weight),
                        isTotal ? theme().text : theme().quiet);
            drawCaption(painter_, row, bytesText(bytes), figureFont(11, weight), theme().text,
                        Qt::AlignRight);
            row.translate(0, pitch);
        }
    }

private:
    /// The first of those that do least harm: leaving the plot, covering a note, or covering the total's
    /// curve.
    QRectF claim(const std::vector<QRectF>& candidates) {
        const auto penalty = [&](const QRectF& box) {
            const bool covers =
                std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); });
            const bool hidesCurve =
                std::ranges::any_of(curve_, [&](QPointF point) { return box.contains(point); });
            return (plot_.adjusted(-1, -10, 1, 1).contains(box) ? 0 : 4) + (covers ? 2 : 0) +
                   (hidesCurve ? 1 : 0);
        };
        return taken_.emplace_back(*std::ranges::min_element(candidates, {}, penalty));
    }

    QPainter& painter_;
    QRectF plot_;
    QPolygonF curve_;
    std::vector<QRectF> taken_;
};

QPolygonF pointsAlongTotal(const ChartPlacement& place, const MemoryOutlook& outlook) {
    constexpr int pointsPerSegment = 16;
    QPolygonF points;
    for (const CurvePoint& point : outlook.curve) {
        const QPointF end = place(point.footprint.context, static_cast<double>(point.footprint.totalBytes()));
        const QLineF segment(points.empty() ? end : points.back(), end);
        for (int step = 1; step <= pointsPerSegment; ++step) {
            points << segment.pointAt(static_cast<double>(step) / pointsPerSegment);
        }
    }
    return points;
}

/// Where the multi-head line leaves the plot, through its top or its right side.
QPointF multiHeadExit(const QRectF& plot, const ChartPlacement& place, const MemoryOutlook& outlook) {
    QPointF previous = plot.bottomLeft();
    for (const CurvePoint& point : outlook.curve) {
        const QPointF next = place(point.footprint.context, static_cast<double>(point.multiHeadBytes));
        if (next.y() < plot.top()) {
            return previous + (next - previous) * (previous.y() - plot.top()) / (previous.y() - next.y());
        }
        previous = next;
    }
    return previous;
}

void noteBudget(NotePainter& notes, const QRectF& plot, QPointF full, const MemoryOutlook& outlook) {
    const QString budget = MemoryText::tr("Budget %1").arg(bytesText(outlook.budget));
    const QString fullAt = outlook.longestContext == 0 ? MemoryText::tr("no room for a cache")
                           : outlook.longestContext == maxContext
                               ? MemoryText::tr("full beyond %1").arg(shortCountCaption(maxContext))
                               : MemoryText::tr("full at %1").arg(countText(outlook.longestContext));
    if (full.y() < plot.top() - 1) {
        notes.label(plot.topLeft() + QPointF(0, 12), QString("↑ %1, %2").arg(budget, fullAt), theme().key);
        return;
    }
    if (outlook.longestContext > 0 && full.x() <= plot.right()) {
        notes.dot(full, theme().key);
        notes.label(full, fullAt, theme().key);
    } else {
        notes.label({plot.right(), full.y()}, outlook.longestContext > 0 ? fullAt + " →" : fullAt,
                    theme().key);
    }
    notes.label({plot.left(), full.y()}, budget, theme().key);
}

} // namespace

void paintChartNotes(QPainter& painter, const QRectF& plot, const ChartPlacement& place,
                     const MemoryOutlook& outlook, const std::optional<Footprint>& hovered,
                     const std::optional<RunningPoint>& running) {
    NotePainter notes(painter, plot, pointsAlongTotal(place, outlook));
    const QPointF full = place(outlook.longestContext, static_cast<double>(outlook.budget));
    if (full.y() >= plot.top() - 1) {
        notes.line({plot.left(), full.y()}, {plot.right(), full.y()},
                   QPen(theme().key, 1.5, Qt::DashLine, Qt::FlatCap));
    }
    const auto mark = [&](const Footprint& footprint, const QColor& color) {
        QPointF top = place(footprint.context, static_cast<double>(footprint.totalBytes()));
        notes.line({top.x(), plot.bottom()}, {top.x(), std::max(top.y(), plot.top())}, QPen(color, 1.3));
        if (top.y() >= plot.top()) {
            notes.dot(top, color);
        }
        return top.x();
    };
    double readOutX = mark(outlook.footprint, theme().accent);
    if (hovered) {
        readOutX = mark(*hovered, theme().text);
    }
    noteBudget(notes, plot, full, outlook);
    if (running) {
        const QPointF now = place(running->tokens, static_cast<double>(running->allocatedBytes));
        if (plot.adjusted(-2, 0, 2, 0).contains(now)) {
            notes.dot(now, theme().value);
            notes.label(now, MemoryText::tr("now, %1").arg(bytesText(running->allocatedBytes)),
                        theme().value);
        }
    }
    if (outlook.spec.kvHeads != outlook.spec.heads) {
        notes.label(multiHeadExit(plot, place, outlook),
                    MemoryText::tr("cache with %1 KV heads").arg(outlook.spec.heads), theme().quiet);
    }
    notes.readOut(readOutX, hovered.value_or(outlook.footprint));
}

} // namespace lamella
