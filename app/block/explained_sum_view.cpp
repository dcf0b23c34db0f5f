#include "block/step_parts.h"

#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double termHeight = 17;

/// To the three places of the total, so that the column can be added by eye.
QString termText(double value) {
    return std::abs(value) < 0.0005 ? QString("0.000") : figureText(value);
}

void drawTermList(Sketch& sketch, QRectF area, const ExplainedSum& sum, const SumNames& names) {
    const QFont font = figureFont(11);
    const double digit = textWidth("0000000000", font) / 10;
    const auto takeLine = [&](double value, const QColor& color, const QFont& face) {
        QRectF line = takeTop(area, termHeight);
        sketch.text(takeRight(line, 8 * digit), termText(value), color, face, Qt::AlignRight);
        return line;
    };
    std::vector<std::pair<QString, double>> extras;
    if (sum.bias != 0) {
        extras.emplace_back(QObject::tr("bias"), sum.bias);
    }
    if (termText(sum.rounding) != termText(0)) {
        extras.emplace_back(QObject::tr("rounding"), sum.rounding);
    }
    const double room = (area.height() - 6) / termHeight - 2 - static_cast<double>(extras.size());
    const std::vector<std::uint32_t> listed =
        strongest(sum.terms, static_cast<std::size_t>(std::max(room, 1.0)));
    if (listed.size() < sum.terms.size()) {
        extras.emplace(extras.begin(), QObject::tr("%1 smaller terms").arg(sum.terms.size() - listed.size()),
                       sum.sumWithout(listed));
    }
    const QString equals = sum.divisor == 1 ? " =" : " /" + QString::number(sum.divisor, 'g', 3) + " =";
    for (const std::uint32_t index : listed) {
        QRectF line = takeLine(sum.terms[index], theme().text, font);
        const auto put = [&](const QString& text, const QColor& color, double digits) {
            sketch.text(takeRight(line, std::max(digits * digit, textWidth(text, font))), text, color, font,
                        Qt::AlignRight);
        };
        put(equals, theme().text, 0);
        put(figureText(sum.right[index], std::abs(sum.right[index]) < 1 ? 3 : 2), names.rightColor, 7);
        put(" ×", theme().text, 0);
        put(figureText(sum.left[index], std::abs(sum.left[index]) < 1 ? 3 : 2), names.leftColor, 7);
        put(QString("[%1]").arg(index), theme().quiet, 0);
    }
    for (const auto& extra : extras) {
        sketch.text(takeLine(extra.second, theme().quiet, font), extra.first, theme().quiet, font,
                    Qt::AlignRight);
    }
    const QRectF rule = takeTop(area, 6);
    sketch.fill({rule.left(), rule.top() + 2, rule.width(), 1}, theme().neutral);
    sketch.text(takeLine(sum.total, theme().text, figureFont(11, QFont::Bold)), names.total, theme().text,
                textFont(12, QFont::DemiBold), Qt::AlignRight);
}

} // namespace

void drawExplainedSum(Sketch& sketch, QRectF area, const ExplainedSum& sum, const SumNames& names) {
    drawTermList(sketch, takeRight(area, 246, 12), sum, names);
    const auto takeFactor = [&](const QString& name, std::span<const float> values, const QColor& color) {
        QRectF row = takeTop(area, 15, 6);
        sketch.text(takeLeft(row, 18), name, color, figureFont(12));
        drawStrip(sketch, row, {name, values}, color);
    };
    takeTop(area, 2);
    takeFactor(names.left, sum.left, names.leftColor);
    takeFactor(names.right, sum.right, names.rightColor);
    sketch.text(takeLeft(area, 18), "×", theme().quiet, figureFont(12));
    drawItemAxis(sketch, takeBottom(area, 14, 2), QObject::tr("dimension"), sum.terms.size());
    drawBars(sketch, area.adjusted(1, 0, -1, 0),
             {.name = QObject::tr("term"), .values = sum.terms, .scale = magnitudePercentile(sum.terms, 1)});
}

} // namespace lamella
