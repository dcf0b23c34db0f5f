#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/position_shift.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

constexpr std::uint32_t largestShift = 100;

struct ShiftCurve {
    QString name;
    QColor color;
    bool movesKey = false;
    std::vector<double> scores;
};

void drawShiftCurves(Sketch& sketch, QRectF area, const std::array<ShiftCurve, 2>& curves) {
    const auto [lowest, highest] = std::ranges::minmax(curves.back().scores);
    const double extent = std::max(highest - lowest, 1e-6);
    takeTop(area, 8);
    QRectF axis = takeBottom(area, 14, 4);
    const QRectF scale = takeLeft(area, 40, 6);
    takeLeft(axis, 46);
    sketch.text({scale.topLeft(), QSizeF(40, 12)}, figureText(highest, 1), theme().quiet, textFont(10),
                Qt::AlignRight);
    sketch.text({scale.left(), scale.bottom() - 12, 40, 12}, figureText(lowest, 1), theme().quiet,
                textFont(10), Qt::AlignRight);
    sketch.text(axis, "+0", theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("positions moved"), theme().quiet, textFont(10), Qt::AlignHCenter);
    sketch.text(axis, QString("+%1").arg(largestShift), theme().quiet, textFont(10), Qt::AlignRight);
    sketch.line(area.bottomLeft(), area.bottomRight(), theme().line);
    area.adjust(0, 4, 0, -4);
    for (const ShiftCurve& curve : curves) {
        QPolygonF points;
        for (std::uint32_t shift = 0; shift <= largestShift; ++shift) {
            points << QPointF(area.left() + area.width() * shift / largestShift,
                              area.bottom() - area.height() * (curve.scores[shift] - lowest) / extent);
        }
        sketch.painter.setPen(QPen(curve.color, curve.movesKey ? 2.4 : 1.4));
        sketch.painter.drawPolyline(points);
    }
    sketch.spot(area, [=](QPointF point) {
        const double pitch = area.width() / largestShift;
        const int shift = std::clamp<int>(qRound((point.x() - area.left()) / pitch), 0, largestShift);
        QString text = QObject::tr("Moved by %1").arg(shift);
        for (const ShiftCurve& curve : curves) {
            text += '\n' + curve.name + ": " + figureText(curve.scores[shift]);
        }
        return Hint{{area.left() + shift * pitch - 2, area.top(), 4, area.height()}, text};
    });
}

QString drawShifts(Sketch& sketch, QRectF area, BlockState& state) {
    const auto score = scoreToDraw(sketch, area, state);
    if (!score) {
        return {};
    }
    std::array curves{ShiftCurve{QObject::tr("Both move"), theme().accent, true},
                      ShiftCurve{QObject::tr("Only the query moves"), theme().query, false}};
    QRectF list = takeLeft(area, 170, 8);
    const auto takeScore = [&](const QString& name, const QColor& color, std::uint32_t queryShift,
                               std::uint32_t keyShift) {
        sketch.text(takeTop(list, 18), name, color, textFont(12, QFont::DemiBold));
        const QRectF line = takeTop(list, 16, 6);
        sketch.text(line,
                    QObject::tr("q at %1, k at %2")
                        .arg(state.trace().position + queryShift)
                        .arg(state.source() + keyShift),
                    theme().quiet, textFont(11));
        sketch.text(line, figureText(shiftedScore(state.spec(), score->sum, queryShift, keyShift)),
                    theme().text, figureFont(11), Qt::AlignRight);
    };
    takeScore(QObject::tr("As they are"), theme().text, 0, 0);
    for (ShiftCurve& curve : curves) {
        for (std::uint32_t shift = 0; shift <= largestShift; ++shift) {
            curve.scores.push_back(shiftedScore(state.spec(), score->sum, shift, curve.movesKey ? shift : 0));
        }
        takeScore(curve.name, curve.color, largestShift, curve.movesKey ? largestShift : 0);
    }
    drawShiftCurves(sketch, area, curves);
    return QObject::tr("only the distance counts");
}

} // namespace

StepCard shiftCard(BlockState& state) {
    return {QObject::tr("Shift the positions"),
            [&state](Sketch& sketch, QRectF area) { return drawShifts(sketch, area, state); }};
}

} // namespace lamella
