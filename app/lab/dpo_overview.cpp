#include "lab/dpo_views.h"

#include "widgets/figures.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// Less than this would show as 0.000.
constexpr double smallestShownRatio = 5e-4;

QString dpoVerdict(const DpoTerms& terms) {
    const bool chosenFell = terms.ratio.chosen < -smallestShownRatio;
    if (std::abs(terms.delta) < smallestShownRatio) {
        return LabText::tr(
            "Neither answer has gained on the other, so the loss is ln 2, where training starts.");
    }
    if (terms.delta < 0) {
        return LabText::tr("The rejected answer has gained on the preferred one, so the loss is above ln 2.");
    }
    return chosenFell
               ? LabText::tr("The loss fell although the preferred answer became less likely: the "
                             "rejected one fell further, and DPO sees only the gap.")
               : LabText::tr(
                     "The preferred answer has gained on the rejected one, so the loss is below ln 2.");
}

void drawDpoFigures(Sketch& sketch, const QRectF& area, const DpoTerms& terms) {
    drawLabFigures(
        sketch, area,
        {{signedText(terms.delta, 3), LabText::tr("Δ, the gap gained"),
          LabText::tr("The preferred answer’s log ratio less the rejected one’s.")},
         {signedText(terms.margin, 3), LabText::tr("margin, β · Δ"),
          LabText::tr(
              "β times a log ratio is an answer’s implicit reward. The margin is the gap between the two.")},
         {percentText(terms.probability), LabText::tr("σ(margin)"),
          LabText::tr("How likely those rewards make it that the preferred answer is preferred.")},
         {.value = preciseText(terms.loss),
          .caption = LabText::tr("loss, from %1").arg(preciseText(dpoLoss(0))),
          .hint = LabText::tr("−log σ(margin). The reference itself has a loss of ln 2."),
          .color = theme().accent}});
}

/// An arrow from the reference's value to the policy's, on a log scale from `lowest` to 0.
void drawAnswerMove(Sketch& sketch, QRectF box, const QString& name, BySide<double> logs, double lowest,
                    AnswerUnit unit) {
    const double ratio = logs.first - logs.second;
    const bool moved = std::abs(ratio) >= smallestShownRatio;
    const QColor color = moved ? signColor(ratio) : theme().neutral;
    const auto valueText = [unit](double log) {
        return unit == AnswerUnit::Probability ? QString::number(std::exp(log), 'g', 6)
                                               : figureText(log > -0.005 ? 0 : log, 2);
    };
    takeTop(box, std::max(0.0, box.height() - 38) / 2);
    QRectF row = takeTop(box, 18);
    takeLeft(row, sketch.text(row, name, theme().text, textFont(12, QFont::DemiBold)), gridUnit);
    takeRight(row,
              sketch.text(row, signedText(ratio, 3), color, figureFont(12, QFont::DemiBold), Qt::AlignRight),
              gridUnit);
    sketch.text(row, valueText(logs.second) + " → " + valueText(logs.first), theme().quiet, figureFont(11));

    const QRectF track = takeTop(box, 18).adjusted(6, 0, -6, 0);
    const double y = track.center().y();
    const auto pointOf = [&](double log) { return QPointF(track.right() - track.width() * log / lowest, y); };
    sketch.fill({track.left() - 6, y - 1.5, track.width() + 12, 3}, theme().line, 1.5);
    sketch.line(pointOf(logs.second), pointOf(logs.first), color, 3);
    sketch.dot(pointOf(logs.second), 5.5, theme().quiet);
    sketch.dot(pointOf(logs.second), 3.5, theme().panel);
    sketch.dot(pointOf(logs.first), moved ? 5.5 : 2.5, color);
}

void drawAnswerMoves(Sketch& sketch, QRectF area, const DpoTerms& terms, AnswerUnit unit) {
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, LabText::tr("From reference ○ to policy ●"), LabText::tr("log ratio"));
    takeSentences(sketch, area, dpoVerdict(terms));
    const double lowest = 1.15 * std::min({terms.policy.chosen, terms.policy.rejected, terms.reference.chosen,
                                           terms.reference.rejected, -0.1});
    const QRectF axis = takeBottom(area, 14);
    sketch.text(axis, LabText::tr("← less likely"), theme().quiet, textFont(10));
    sketch.text(axis,
                unit == AnswerUnit::Probability ? LabText::tr("probability, on a log scale")
                                                : LabText::tr("log-probability"),
                theme().quiet, textFont(10), Qt::AlignHCenter);
    sketch.text(axis, LabText::tr("certain"), theme().quiet, textFont(10), Qt::AlignRight);
    drawAnswerMove(sketch, takeTop(area, area.height() / 2), LabText::tr("Preferred"),
                   {terms.policy.chosen, terms.reference.chosen}, lowest, unit);
    drawAnswerMove(sketch, area, LabText::tr("Rejected"), {terms.policy.rejected, terms.reference.rejected},
                   lowest, unit);
}

void drawLossCurve(Sketch& sketch, QRectF area, const DpoTerms& terms) {
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, LabText::tr("The loss"), LabText::tr("−log σ(margin)"));
    QRectF axis = takeBottom(area, 14, 3);
    const QRectF plot = area.adjusted(0, 6, 0, 0);
    // A power of two, so that the axes hold still while a slider moves.
    const double reach = std::exp2(std::ceil(std::log2(std::max(4.0, 1.1 * std::abs(terms.margin)))));
    const double highest = std::max(reach * 0.6, 1.1 * terms.loss);
    const auto pointOf = [&](double margin) {
        return QPointF(plot.center().x() + margin / reach * plot.width() / 2,
                       plot.bottom() - dpoLoss(margin) / highest * plot.height());
    };
    sketch.line(plot.bottomLeft(), plot.bottomRight(), theme().line);
    sketch.line({plot.center().x(), plot.top()}, {plot.center().x(), plot.bottom()}, theme().line);
    sketch.line({plot.left(), pointOf(0).y()}, {plot.right(), pointOf(0).y()}, theme().line);
    sketch.text({plot.left(), pointOf(0).y() - 15, 60, 14}, "ln 2", theme().quiet, textFont(10));
    sketch.text(axis, signedText(-reach, 0), theme().quiet, textFont(10));
    sketch.text(axis, LabText::tr("margin 0"), theme().quiet, textFont(10), Qt::AlignHCenter);
    sketch.text(axis, signedText(reach, 0), theme().quiet, textFont(10), Qt::AlignRight);

    constexpr int segments = 96;
    QPolygonF curve;
    for (int step = 0; step <= segments; ++step) {
        curve << pointOf(reach * (2.0 * step / segments - 1));
    }
    sketch.painter.save();
    sketch.painter.setClipRect(plot.adjusted(0, 0, 0, 2));
    sketch.painter.setPen(QPen(theme().neutral, 2));
    sketch.painter.drawPolyline(curve);
    sketch.painter.restore();
    const QPointF point = pointOf(terms.margin);
    sketch.dot(pointOf(0), 5.5, theme().quiet);
    sketch.dot(pointOf(0), 3.5, theme().panel);
    sketch.line(point, {point.x(), plot.bottom()}, theme().accent);
    sketch.dot(point, 5, theme().accent);
    const QString label = preciseText(terms.loss);
    const double width = textWidth(label, figureFont(11, QFont::DemiBold));
    sketch.text(
        {std::min(point.x() + 7, plot.right() - width), std::max(plot.top(), point.y() - 22), width, 14},
        label, theme().accent, figureFont(11, QFont::DemiBold));
    sketch.spot(plot, [=](QPointF pointer) {
        const double margin = (pointer.x() - plot.center().x()) / plot.width() * 2 * reach;
        return Hint{.text = LabText::tr("A margin of %1 gives a loss of %2")
                                .arg(signedText(margin), preciseText(dpoLoss(margin)))};
    });
}

} // namespace

void drawDpoOverview(Sketch& sketch, QRectF area, const DpoTerms& terms, AnswerUnit unit) {
    drawDpoFigures(sketch, takeTop(area, labFigureHeight, gridUnit), terms);
    drawAnswerMoves(sketch, takeLeft(area, area.width() * 0.6, gridUnit), terms, unit);
    drawLossCurve(sketch, area, terms);
}

} // namespace lamella
