#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"
#include "widgets/figures.h"

#include <algorithm>

namespace lamella {
namespace {

constexpr std::size_t mostOutliers = 64;

/// One use of RMSNorm, with what lies between its two taps.
struct NormParts {
    NormParts(BlockState& state, Tap from, Tap to, WeightRole role)
        : input(from), output(to),
          gain(state.model().readRow({role, infoOf(to).inBlock ? state.layer() : 0})),
          rms(normDivisor(state.rowAt(from), state.spec().normEpsilon)),
          scaled(normalised(state.rowAt(from), state.spec().normEpsilon)) {}

    QString worked(const BlockState& state, std::uint32_t column) const {
        return QString("%1 = %2 × %3 / %4 = %5     ε = %6")
            .arg(cellText(state.cursor().cellAt(output, column)), figureText(gain[column]),
                 figureText(state.rowAt(input)[column]), figureText(rms),
                 figureText(state.rowAt(output)[column]), QString::number(state.spec().normEpsilon));
    }

    VectorStrip gainStrip(BlockState& state) const {
        VectorStrip strip = stripToward(state, output, "g", gain);
        strip.barColor = theme().neutral;
        return strip;
    }

    Tap input;
    Tap output;
    std::vector<float> gain;
    double rms;
    std::vector<float> scaled;
};

/// The values over their rms as a histogram, which LayerNorm would have centred on zero.
void drawMeanHistogram(Sketch& sketch, QRectF area, std::span<const float> scaled) {
    constexpr std::uint32_t bins = 40;
    const double mean = statisticsOf(scaled).mean;
    const double reach = std::max<double>(magnitudePercentile(scaled, 0.9), 2 * std::abs(mean));
    const std::vector<float> counts = histogramOf(scaled, reach, bins);
    sketch.text(takeTop(area, 18), QObject::tr("After ÷ rms the mean is %1, not 0").arg(preciseText(mean, 2)),
                theme().accent, textFont(11));
    const QRectF axis = takeBottom(area, 13, 2);
    const float tallest = magnitudePercentile(counts, 1);
    takeTop(area, 4);
    for (std::uint32_t bin = 0; bin < bins; ++bin) {
        QRectF bar = cellAcross(area, bins, bin).adjusted(0, 0, -1, 0);
        sketch.fill(takeBottom(bar, bar.height() * reachOf(counts[bin], tallest)),
                    blend(theme().card, signColor(bin < bins / 2 ? -1 : 1), 0.55));
    }
    const double zero = cellAcross(area, bins, bins / 2).left() - 1;
    const double x = zero + 0.5 + reachOf(mean, reach) * area.width() / 2;
    sketch.fill({zero, area.top() - 3, 1, area.height() + 5}, theme().text);
    sketch.line({x, area.top() - 3}, {x, area.bottom()}, theme().accent, 2);
    sketch.text(axis, figureText(-reach, 2), theme().quiet, textFont(10));
    sketch.text(axis, "0", theme().text, textFont(10), Qt::AlignHCenter);
    sketch.text(axis, figureText(reach, 2), theme().quiet, textFont(10), Qt::AlignRight);
    sketch.spot({area, QObject::tr("How many values lie in each band. The bold line is the mean, which "
                                   "LayerNorm would move to 0.")});
}

void drawLargestInputs(Sketch& sketch, QRectF area, BlockState& state, const NormParts& norm,
                       std::uint32_t marked) {
    const auto drawRow = [&](QRectF row, const QStringList& cells, const QFont& font, const QColor& color) {
        sketch.text(takeLeft(row, 46), cells.front(), theme().quiet, font);
        for (std::uint32_t column = 0; column < 4; ++column) {
            sketch.text(cellAcross(row, 4, column), cells[column + 1], color, font, Qt::AlignRight);
        }
    };
    drawRow(takeTop(area, 18),
            {QObject::tr("Channel"), symbolText(norm.input), "÷ rms", QObject::tr("× gain"),
             "= " + symbolText(norm.output)},
            textFont(11), theme().quiet);
    const TableRows rows = tableRowsIn(area);
    const std::span<const float> input = state.rowAt(norm.input);
    for (const std::uint32_t index : strongestWith(input, rows.count, marked)) {
        const QRectF row = takeTop(area, rows.height);
        markTableRow(sketch, row, index == marked,
                     [&state, tap = norm.output, index] { state.cursor().mark(tap, index); });
        drawRow(row,
                {QString::number(index), figureText(input[index]), figureText(norm.scaled[index]),
                 figureText(norm.gain[index]), figureText(state.rowAt(norm.output)[index])},
                figureFont(11), theme().text);
    }
}

QString outlierText(std::span<const float> input) {
    const std::vector<std::uint32_t> outliers = outliersOf(input, input.size());
    return outliers.empty() ? QObject::tr("no channel is %1× the median").arg(outlierRatio)
                            : QObject::tr("%1 over %2× the median: %3 of rms²")
                                  .arg(outliers.size())
                                  .arg(outlierRatio)
                                  .arg(percentText(shareOfSquares(input, outliers)));
}

void drawHeadLengths(Sketch& sketch, QRectF area, BlockState& state, const NormParts& norm) {
    const TensorView& before = state.at(norm.input);
    std::vector<float> lengths;
    for (std::uint32_t head = 0; head < before.rows; ++head) {
        lengths.push_back(static_cast<float>(lengthOf(before.row(head))));
        lengths.push_back(static_cast<float>(lengthOf(state.at(norm.output).row(head))));
    }
    const float longest = magnitudePercentile(lengths, 1);
    const TraceCell own = state.cursor().cellAt(norm.output, state.cursor().column(norm.output));
    sketch.text(takeBottom(area, 14, 2),
                before.rows == state.spec().heads && norm.input == Tap::Query ? QObject::tr("query heads")
                                                                              : QObject::tr("KV heads"),
                theme().quiet, textFont(10), Qt::AlignHCenter);
    for (std::uint32_t head = 0; head < before.rows; ++head) {
        const QRectF slot = cellAcross(area, before.rows, head);
        if (head == own.row) {
            sketch.fill(slot, blend(theme().card, theme().accent, 0.16), 3);
        }
        const double inset = std::floor(slot.width() / 6);
        for (std::uint32_t side = 0; side < 2; ++side) {
            QRectF bar = cellAcross(slot.adjusted(inset, 3, -inset, 0), 2, side);
            sketch.fill(takeBottom(bar, bar.height() * reachOf(lengths[2 * head + side], longest)),
                        side == 0 ? theme().neutral : tapColor(norm.output));
        }
        sketch.spot({slot,
                     QObject::tr("Head %1: length %2 before, %3 after")
                         .arg(head)
                         .arg(figureText(lengths[2 * std::size_t{head}]), figureText(lengths[2 * head + 1])),
                     [&state, own, head] {
                         state.cursor().explain({own.at, head, own.column});
                     }});
    }
}

} // namespace

StepPage normStep(BlockState& state, Tap output) {
    const auto norm = output == Tap::AttentionNorm
                          ? NormParts(state, Tap::ResidualIn, output, WeightRole::AttentionNorm)
                      : output == Tap::FeedForwardNorm
                          ? NormParts(state, Tap::ResidualMid, output, WeightRole::FeedForwardNorm)
                          : NormParts(state, Tap::ResidualOut, output, WeightRole::FinalNorm);
    const std::uint32_t dimension = state.cursor().column(output);
    const QString h = symbolText(norm.input);
    const auto draw = [=, &state](Sketch& sketch, QRectF area) {
        VectorStrip input = stripOf(state, norm.input);
        input.numbered = outliersOf(input.values, mostOutliers);
        drawPlotRows(sketch, area,
                     {{QObject::tr("Input %1").arg(h), meanAndRms(input.values), input},
                      {QObject::tr("÷ rms %1").arg(figureText(norm.rms)), meanAndRms(norm.scaled),
                       stripToward(state, output, "(" + h + " / rms)", norm.scaled)},
                      {QObject::tr("× gain g"), QObject::tr("learned"), norm.gainStrip(state)},
                      {QObject::tr("= output %1").arg(symbolText(output)), meanAndRms(state.rowAt(output)),
                       stripOf(state, output)}},
                     dimension);
    };
    const auto drawCard = [=, &state](Sketch& sketch, QRectF area) {
        drawMeanHistogram(sketch, takeLeft(area, std::max(area.width() * 0.38, 214.0), 22), norm.scaled);
        drawLargestInputs(sketch, area, state, norm, dimension);
        return outlierText(state.rowAt(norm.input));
    };
    return {
        output == Tap::AttentionNorm     ? QObject::tr("RMSNorm, before attention")
        : output == Tap::FeedForwardNorm ? QObject::tr("RMSNorm, before the FFN")
                                         : QObject::tr("The final RMSNorm"),
        QObject::tr("The stream is divided by its root mean square, then multiplied by a learned gain. "
                    "Only the scale changes: unlike LayerNorm, it does not remove the mean."),
        QString("%1 = g ⊙ %2 / rms        rms = √( mean(%2<sup>2</sup>) + ε )").arg(symbolText(output), h),
        norm.worked(state, dimension),
        draw,
        {{QObject::tr("Mean and outliers"), drawCard}}};
}

StepPage headNormStep(BlockState& state) {
    const NormParts query(state, Tap::Query, Tap::NormedQuery, WeightRole::QueryNorm);
    const NormParts key(state, Tap::Key, Tap::NormedKey, WeightRole::KeyNorm);
    const Tap picked = state.cursor().cell().at.tap;
    const std::uint32_t dimension = state.cursor().cell().column;
    const auto draw = [=, &state](Sketch& sketch, QRectF area) {
        const QRectF left = takeLeft(area, area.width() / 2 - 10, 20);
        for (const NormParts* norm : {&query, &key}) {
            const bool isQuery = norm == &query;
            drawPlotRows(
                sketch, isQuery ? left : area,
                {{isQuery ? QObject::tr("q of head %1").arg(state.head())
                          : QObject::tr("k of KV head %1").arg(state.kvHead()),
                  "rms " + figureText(norm->rms), stripOf(state, norm->input), tapColor(norm->input)},
                 {QObject::tr("÷ rms × gain g"), QObject::tr("shared by the heads"), norm->gainStrip(state)},
                 {"= " + symbolText(norm->output), meanAndRms(state.rowAt(norm->output)),
                  stripOf(state, norm->output), tapColor(norm->output)}},
                dimension);
        }
    };
    const auto drawCard = [=, &state](Sketch& sketch, QRectF area) {
        drawHeadLengths(sketch, takeRight(area, area.width() * 0.3, 20), state, key);
        drawHeadLengths(sketch, area, state, query);
        return QObject::tr("grey before, coloured after");
    };
    return {QObject::tr("QK norm"),
            QObject::tr("Each head’s query and key get an RMSNorm of their own, before they are turned. No "
                        "head can then sharpen its attention just by growing long vectors."),
            QString("%1 = g<sub>Q</sub> ⊙ %2 / rms(%2)        %3 = g<sub>K</sub> ⊙ %4 / rms(%4)")
                .arg(inked("q<sub>n</sub>", theme().query), inked("q", theme().query),
                     inked("k<sub>n</sub>", theme().key), inked("k", theme().key)),
            (picked == Tap::Key || picked == Tap::NormedKey ? key : query).worked(state, dimension),
            draw,
            {{QObject::tr("Every head’s length"), drawCard}}};
}

} // namespace lamella
