#include "lab/dpo_views.h"

#include "lab/scrolled_canvas.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lamella {
namespace {

void drawDpoSum(Sketch& sketch, QRectF area, const DpoTerms& terms) {
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, LabText::tr("The sum"), LabText::tr("p: policy, r: reference"));
    const auto ratioOf = [](double policy, double reference) {
        return QString("log(%1 / %2)").arg(std::exp(policy), 0, 'g', 6).arg(std::exp(reference), 0, 'g', 6);
    };
    const auto bracketed = [](double value) {
        return value < 0 ? '(' + figureText(value, 4) + ')' : figureText(value, 4);
    };
    const std::vector<std::array<QString, 3>> steps{
        {LabText::tr("Preferred: log(p / r)"), ratioOf(terms.policy.chosen, terms.reference.chosen),
         figureText(terms.ratio.chosen, 4)},
        {LabText::tr("Rejected: log(p / r)"), ratioOf(terms.policy.rejected, terms.reference.rejected),
         figureText(terms.ratio.rejected, 4)},
        {LabText::tr("Δ, their difference"),
         figureText(terms.ratio.chosen, 4) + " − " + bracketed(terms.ratio.rejected),
         figureText(terms.delta, 4)},
        {LabText::tr("The margin, β · Δ"), QString("%1 × %2").arg(terms.beta).arg(bracketed(terms.delta)),
         figureText(terms.margin, 4)},
        {LabText::tr("The loss, −log σ(margin)"), QString("−log(%1)").arg(preciseText(terms.probability)),
         preciseText(terms.loss)}};
    const double height = std::floor(area.height() / steps.size());
    for (const std::array<QString, 3>& step : steps) {
        const bool isLast = &step == &steps.back();
        const QRectF tile = takeTop(area, height).adjusted(-6, 2, 6, -2);
        sketch.fill(tile, theme().card, 6);
        QRectF row = tile.adjusted(10, 0, -10, 0);
        const QFont font = figureFont(14, QFont::DemiBold);
        takeRight(row,
                  sketch.text(row, step[2], isLast ? theme().accent : theme().text, font, Qt::AlignRight), 6);
        takeTop(row, row.height() / 2 - 17);
        sketch.text(takeTop(row, 16), step[0], theme().quiet, textFont(11));
        sketch.text(takeTop(row, 18), step[1], theme().text, figureFont(12));
    }
}

void drawLossPlane(Sketch& sketch, QRectF area, const DpoTerms& terms) {
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, LabText::tr("Only the gap counts"));
    takeSentences(sketch, area,
                  LabText::tr("The loss is the same along each diagonal. In the outlined wedge it "
                              "is below ln 2, yet the preferred answer has lost ground."));
    const QRectF axis = takeBottom(area, 14, 3);
    sketch.text(axis, LabText::tr("log ratios: preferred →, rejected ↑"), theme().quiet, textFont(10),
                Qt::AlignHCenter);
    const QRectF plot = area;
    const double reach = std::exp2(std::ceil(std::log2(
        std::max({2.0, 1.1 * std::abs(terms.ratio.chosen), 1.1 * std::abs(terms.ratio.rejected)}))));
    sketch.text(axis, signedText(-reach, 0), theme().quiet, textFont(10));
    sketch.text(axis, signedText(reach, 0), theme().quiet, textFont(10), Qt::AlignRight);
    const auto pointOf = [=](double chosen, double rejected) {
        return plot.center() + QPointF(chosen * plot.width(), -rejected * plot.height()) / (2 * reach);
    };

    constexpr int bands = 16;
    sketch.painter.save();
    QPainterPath frame;
    frame.addRoundedRect(plot, 6, 6);
    sketch.painter.setClipPath(frame);
    sketch.painter.setPen(Qt::NoPen);
    for (int band = 0; band < bands; ++band) {
        // Each band is painted over all that lies to the right of its diagonal.
        const double delta = reach * (4.0 * band / bands - 2);
        const double excess = dpoLoss(terms.beta * (delta + 2 * reach / bands)) / dpoLoss(0) - 1;
        sketch.painter.setBrush(
            blend(theme().card, signColor(excess), 0.5 * std::abs(reachOf(excess, excess > 0 ? 4 : 1))));
        sketch.painter.drawPolygon(QPolygonF{pointOf(delta - reach, -reach), pointOf(delta + reach, reach),
                                             pointOf(4 * reach, reach), pointOf(4 * reach, -reach)});
    }
    sketch.line(pointOf(-reach, 0), pointOf(reach, 0), theme().quiet, 0.5);
    sketch.line(pointOf(0, -reach), pointOf(0, reach), theme().quiet, 0.5);
    sketch.painter.setBrush(Qt::NoBrush);
    sketch.painter.setPen(QPen(theme().text, 1.2, Qt::DashLine));
    sketch.painter.drawPolyline(QPolygonF{pointOf(-reach, -reach), pointOf(0, 0), pointOf(0, -reach)});
    sketch.painter.restore();

    const QRectF inside = plot.adjusted(8, 5, -8, -5);
    sketch.text({inside.left(), inside.top(), inside.width(), 14}, LabText::tr("higher loss"), theme().text,
                textFont(11));
    sketch.text({inside.left(), inside.bottom() - 14, inside.width(), 14}, LabText::tr("lower loss"),
                theme().text, textFont(11), Qt::AlignRight);
    const QPointF point = pointOf(terms.ratio.chosen, terms.ratio.rejected);
    sketch.line(plot.center(), point, theme().accent, 2);
    sketch.dot(plot.center(), 5.5, theme().quiet);
    sketch.dot(plot.center(), 3.5, theme().panel);
    sketch.dot(point, 5.5, theme().accent);
    sketch.spot(plot, [=](QPointF pointer) {
        const QPointF offset = (pointer - plot.center()) * 2 * reach;
        const DpoTerms there =
            dpoTerms({offset.x() / plot.width(), -offset.y() / plot.height()}, {}, terms.beta);
        return Hint{.text = LabText::tr("Log ratios of %1 and %2 give a loss of %3")
                                .arg(signedText(there.ratio.chosen), signedText(there.ratio.rejected),
                                     preciseText(there.loss))};
    });
}

} // namespace

void drawDpoWorking(Sketch& sketch, QRectF area, const DpoTerms& terms) {
    drawDpoSum(sketch, takeLeft(area, (area.width() - gridUnit) / 2, gridUnit), terms);
    drawLossPlane(sketch, area, terms);
}

void drawAnswerTokens(Sketch& sketch, QRectF area, const QString& title, const BySide<AnswerScore>& answer,
                      const Tokenizer& tokenizer, double scale, ScrolledCanvas& canvas) {
    constexpr double lineHeight = 20;
    const Tokens& tokens = answer.first.tokens;
    const std::vector<double> ratios = logRatiosOf(answer);
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, title, LabText::tr("log-probabilities"));
    const double columnWidth = std::clamp(area.width() / 4.4, 56.0, 96.0);
    const auto drawRow = [&](QRectF row, const QStringList& cells, const QColor& color, bool isFigures,
                             QFont::Weight weight) {
        takeRight(row, 5);
        for (qsizetype cell = cells.size() - 1; cell > 0; --cell) {
            sketch.text(takeRight(row, columnWidth), cells[cell],
                        cells[cell] == "0.00" ? theme().quiet : color,
                        isFigures ? figureFont(11, weight) : textFont(11), Qt::AlignRight);
        }
        sketch.word(row, cells.front(), color, textFont(isFigures ? 12 : 11, weight));
    };
    const auto cellsOf = [](const QString& name, double policy, double reference, double ratio) {
        const auto fixed = [](double value) {
            return QString::number(std::abs(value) < 0.005 ? 0 : value, 'f', std::abs(value) < 1000 ? 2 : 0);
        };
        return QStringList{name, fixed(policy), fixed(reference), (ratio >= 0.005 ? "+" : "") + fixed(ratio)};
    };
    drawRow(takeTop(area, 18),
            {LabText::tr("Token"), LabText::tr("Policy"), LabText::tr("Reference"), LabText::tr("Log ratio")},
            theme().quiet, false, QFont::Normal);
    const Range lines =
        canvas.linesIn(sketch, area.adjusted(0, 0, 0, -lineHeight - 4), tokens.size(), lineHeight);
    for (std::uint32_t index = lines.begin; index < lines.end; ++index) {
        const QRectF row = takeTop(area, lineHeight);
        const BySide<double> logs{answer.first.logProbabilities[index],
                                  answer.second.logProbabilities[index]};
        sketch.fill(
            row.adjusted(row.width() - columnWidth, 1, 0, -1),
            blend(theme().panel, signColor(ratios[index]), 0.55 * std::sqrt(std::abs(ratios[index]) / scale)),
            4);
        drawRow(row, cellsOf(tokenLabel(tokenizer, tokens[index]), logs.first, logs.second, ratios[index]),
                theme().text, true, QFont::Normal);
        markTableRow(sketch, row, false, {},
                     LabText::tr("%1\nThe policy gives it %2, and the reference %3")
                         .arg(quotedToken(tokenizer, tokens[index]), preciseText(std::exp(logs.first)),
                              preciseText(std::exp(logs.second))));
    }
    const QRectF rule = takeTop(area, 4);
    sketch.line({rule.left(), rule.top() + 2.5}, {rule.right(), rule.top() + 2.5}, theme().line);
    const BySide<double> totals{answer.first.total(), answer.second.total()};
    drawRow(takeTop(area, lineHeight),
            cellsOf(LabText::tr("Sum of %1").arg(countText(tokens.size())), totals.first, totals.second,
                    dpoReward(totals.first, totals.second, 1)),
            theme().text, true, QFont::DemiBold);
}

} // namespace lamella
