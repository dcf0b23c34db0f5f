#include "block/timing_card.h"

#include "analysis/token_timing.h"
#include "base/units.h"
#include "block/step_parts.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

struct TimingRow {
    QString caption;
    OperationTiming timing;
    std::vector<Step> steps;
    QColor color;
    bool isFused = false;
};

QString timedPartName(Tap tap) {
    switch (tap) {
    case Tap::Embedding:
        return QObject::tr("Embedding");
    case Tap::ResidualIn:
        return QObject::tr("From the other device");
    case Tap::Query:
    case Tap::Key:
    case Tap::Value:
        return "QKV";
    case Tap::NormedQuery:
    case Tap::NormedKey:
        return QObject::tr("QK norm");
    case Tap::RotatedQuery:
    case Tap::RotatedKey:
        return "RoPE";
    case Tap::Scores:
    case Tap::Pattern:
    case Tap::Mixed:
        return QObject::tr("Attention");
    case Tap::AttentionOut:
        return QObject::tr("Output projection");
    case Tap::ResidualMid:
    case Tap::ResidualOut:
        return QObject::tr("Add");
    case Tap::Gate:
        return QObject::tr("Gate");
    case Tap::Up:
        return QObject::tr("Up");
    case Tap::Activation:
        return "SwiGLU";
    case Tap::FeedForwardOut:
        return QObject::tr("Down projection");
    case Tap::Logits:
        return QObject::tr("Logits");
    case Tap::AttentionNorm:
    case Tap::FeedForwardNorm:
    case Tap::FinalNorm:
        break;
    }
    return QObject::tr("Norm");
}

TimingRow timingRowOf(const OperationTiming& timing) {
    TimingRow row{.timing = timing, .color = theme().neutral};
    QStringList parts;
    for (const Tap tap : timing.taps) {
        parts << timedPartName(tap);
        row.steps.push_back(stepOf(tap));
        row.color = tapColor(tap) != theme().text && row.color == theme().neutral ? tapColor(tap) : row.color;
    }
    if (timing.writesCache) {
        parts << QObject::tr("Cache write");
    }
    parts.removeDuplicates();
    row.isFused = parts.size() > 1;
    row.caption = timing.name == "edit" ? QObject::tr("Your edit") : parts.join(" + ");
    return row;
}

std::vector<TimingRow> timingRowsOf(const TokenTiming& timing, const BlockState& state) {
    const bool inBlock = isInBlock(state.step());
    std::vector<TimingRow> rows;
    for (const OperationTiming& operation :
         timing.inLayer(inBlock ? std::optional(state.layer()) : std::nullopt)) {
        rows.push_back(timingRowOf(operation));
    }
    if (!inBlock) {
        const auto after = std::ranges::find_if(
            rows, [](const TimingRow& row) { return std::ranges::count(row.steps, Step::Embedding) == 0; });
        rows.insert(after, {QObject::tr("All %1 blocks").arg(state.spec().layers), timing.ofBlocks(),
                            std::vector{Step::Input}, theme().accent});
    }
    return rows;
}

QString operationTimeText(double seconds) {
    return seconds < 1e-3 ? QObject::tr("%1 µs").arg(figureText(seconds * 1e6, seconds < 1e-4 ? 1 : 0))
                          : QObject::tr("%1 ms").arg(figureText(seconds * 1e3, seconds < 0.1 ? 2 : 0));
}

QString gigabytesPerSecondText(const OperationTiming& timing) {
    const double rate = timing.bytesPerSecond() / 1e9;
    return rate < 0.01 ? "<0.01" : figureText(rate, rate < 1 ? 2 : rate < 100 ? 1 : 0);
}

/// Takes the three columns of figures from the right of `row`.
void takeTimingFigures(Sketch& sketch, QRectF& row, const std::array<QString, 3>& figures,
                       const QColor& color, const QFont& font) {
    const std::array widths{62.0, 72.0, 42.0};
    for (std::size_t column = figures.size(); column-- > 0;) {
        sketch.text(takeRight(row, widths.at(column), 6), figures.at(column), color, font, Qt::AlignRight);
    }
}

void drawTimingRow(Sketch& sketch, QRectF box, BlockState& state, const TimingRow& row, double captionWidth,
                   double longest) {
    const OperationTiming& timing = row.timing;
    const bool isSelected = std::ranges::count(row.steps, state.step()) > 0;
    const Step opened = isSelected || row.steps.empty() ? state.step() : row.steps.front();
    markTableRow(
        sketch, box, isSelected, [&state, opened] { state.selection().setStep(opened); },
        row.isFused ? QObject::tr("These steps ran fused, as one operation, so they have one time.")
                    : row.caption);
    const bool reads = timing.bytes > 0 && timing.seconds > 0;
    takeTimingFigures(sketch, box,
                      {operationTimeText(timing.seconds),
                       reads ? QString::fromStdString(formatBytes(timing.bytes)) : QString(),
                       reads ? gigabytesPerSecondText(timing) : QString()},
                      theme().text, figureFont(11));
    sketch.text(takeLeft(box, captionWidth, 10), row.caption, theme().text, textFont(12));
    if (box.width() > 0 && longest > 0) {
        drawShareBar(sketch, box, timing.seconds / longest, row.color);
    }
}

void drawTimingTable(Sketch& sketch, QRectF area, BlockState& state, const TokenTiming& timing) {
    const std::vector<TimingRow> rows = timingRowsOf(timing, state);
    double captionWidth = 0;
    double longest = 0;
    for (const TimingRow& row : rows) {
        captionWidth = std::max(captionWidth, textWidth(row.caption, textFont(12)) + 2);
        longest = std::max(longest, row.timing.seconds);
    }
    QRectF heading = takeTop(area, 15, 1);
    sketch.spot(
        {heading, QObject::tr("The median of %1 runs of this token. “Reads” counts the weights and the "
                              "cache, each once: reading them is what limits the speed of a reply.")
                      .arg(timing.rounds)});
    takeTimingFigures(sketch, heading, {QObject::tr("Time"), QObject::tr("Reads"), QObject::tr("GB/s")},
                      theme().quiet, textFont(11));
    sketch.text(heading, QObject::tr("Operation (+ joins steps that ran as one)"), theme().quiet,
                textFont(11));

    const TableRows fitting = tableRowsIn(area, rows.size());
    const auto selected = static_cast<std::size_t>(
        std::ranges::find_if(
            rows, [&](const TimingRow& row) { return std::ranges::count(row.steps, state.step()); }) -
        rows.begin());
    const std::size_t centred =
        selected == rows.size() ? 0 : selected - std::min(selected, fitting.count / 2);
    for (const TimingRow& row :
         std::span(rows).subspan(std::min(centred, rows.size() - fitting.count), fitting.count)) {
        drawTimingRow(sketch, takeTop(area, fitting.height), state, row, captionWidth, longest);
    }
}

} // namespace

StepCard timingCard(BlockState& state) {
    return {
        QObject::tr("Time"), [&state](Sketch& sketch, QRectF area) {
            const auto timing = state.workings().fromCache(
                Workings::Topic::Timing, {}, state.trace().position,
                [](const Inspection& at, Session& session, const Sequence& sequence,
                   const Progress& progress) {
                    return timeToken(session, sequence, at.tokens, at.trace.position, progress);
                });
            if (!timing) {
                drawWaiting(sketch, area, state, Workings::Topic::Timing, QObject::tr("Timing this token…"));
                return QString();
            }
            drawTimingTable(sketch, area, state, *timing);
            const QString whole = operationTimeText(totalOf(timing->operations).seconds);
            return isInBlock(state.step())
                       ? QObject::tr("%1 of the token’s %2")
                             .arg(operationTimeText(totalOf(timing->inLayer(state.layer())).seconds), whole)
                       : QObject::tr("%1 in all").arg(whole);
        }};
}

} // namespace lamella
