#include "flow_shares.h"

#include "attribution_parts.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "edit_factors.h"
#include "host_kernels.h"

#include <array>
#include <cmath>

namespace lamella {
namespace {

constexpr double leastFlowScore = 1e-5;

double flowScoreOf(std::span<const float> whole, std::span<const float> part, float factor) {
    double lost = 0;
    for (std::size_t index = 0; index < whole.size(); ++index) {
        lost += std::abs(whole[index]) - std::abs(whole[index] - factor * part[index]);
    }
    return std::max(lost, leastFlowScore);
}

/// One position whose parts are being scored.
struct FlowReader {
    const Trace* trace;
    TensorView pattern;
    /// The stream after attention, padded with zeros to whole tiles.
    std::vector<float> sum;
    /// For each head, how much of its output edits leave in that stream.
    std::vector<float> kept;
    /// Heads x sources.
    std::vector<float> scores;
};

FlowReader flowReaderOf(const Trace& trace, std::uint32_t layer, std::span<const Probe> edits) {
    const std::span<const float> sum = trace.at(Tap::ResidualMid, layer).values;
    FlowReader reader{&trace, trace.at(Tap::Pattern, layer), {sum.begin(), sum.end()}};
    reader.sum.resize(roundUp(sum.size(), tileColumns));
    for (std::uint32_t head = 0; head < reader.pattern.rows; ++head) {
        reader.kept.push_back(keptBy(edits, {Tap::Mixed, layer}, trace.position, head) *
                              keptBy(edits, {Tap::AttentionOut, layer}, trace.position, 0) *
                              keptBy(edits, {Tap::ResidualMid, layer}, trace.position, 0));
    }
    reader.scores.resize(reader.pattern.values.size());
    return reader;
}

/// A tile of a matrix's outputs from `first`, with a row for each input, and zeros past the last output.
void readTurnedTile(const Weight& matrix, std::size_t first, std::vector<float>& tile) {
    constexpr std::size_t cacheLine = 16;
    tile.resize(matrix.columns * tileColumns);
    inParallel(tileColumns / cacheLine, ceilDiv(std::size_t{8192}, matrix.columns),
               [&](std::size_t begin, std::size_t end) {
                   std::vector<float> rows(cacheLine * matrix.columns);
                   for (std::size_t line = begin * cacheLine; line < end * cacheLine; line += cacheLine) {
                       for (std::size_t index = 0; index < cacheLine; ++index) {
                           const std::span<float> row =
                               std::span(rows).subspan(index * matrix.columns, matrix.columns);
                           if (const std::size_t output = first + line + index; output < matrix.rows) {
                               decode(matrix.type, matrix.storedRow(output), row);
                           } else {
                               std::ranges::fill(row, 0);
                           }
                       }
                       for (std::size_t input = 0; input < matrix.columns; ++input) {
                           for (std::size_t index = 0; index < cacheLine; ++index) {
                               tile[input * tileColumns + line + index] =
                                   rows[index * matrix.columns + input];
                           }
                       }
                   }
               });
}

/// Adds what one head's sources score in the tile of outputs from `first`. `values` is padded to whole tiles.
void scoreSources(std::span<FlowReader> readers, std::uint32_t head, const TensorView& values,
                  const float* slice, std::size_t first) {
    alignas(64) std::array<float, tileRows * tileColumns> outputs;
    for (std::uint32_t begin = 0; begin < values.rows; begin += tileRows) {
        multiplyTile(values.row(begin).data(), slice, values.columns, outputs.data());
        for (FlowReader& reader : readers) {
            const std::size_t length = reader.pattern.columns;
            const float* weights = reader.pattern.values.data() + head * length;
            float* scores = reader.scores.data() + head * length;
            for (std::size_t source = begin; source < std::min(begin + tileRows, length); ++source) {
                scores[source] +=
                    normLostWithout(&reader.sum[first], &outputs[(source - begin) * tileColumns],
                                    reader.kept[head] * weights[source]);
            }
        }
    }
}

FlowShares flowSharesFrom(const FlowReader& reader, std::uint32_t layer, std::span<const Probe> edits) {
    const auto scoreIn = [&](Tap sum, Tap part) {
        return flowScoreOf(reader.trace->at(sum, layer).values, reader.trace->at(part, layer).values,
                           keptBy(edits, {sum, layer}, reader.trace->position, 0));
    };
    const std::size_t length = reader.pattern.columns;
    const double kept = scoreIn(Tap::ResidualMid, Tap::ResidualIn);
    FlowShares shares{.sources = std::vector<float>(length), .carriers = std::vector<std::uint32_t>(length)};
    double total = kept;
    for (std::size_t source = 0; source < length; ++source) {
        std::uint32_t& carrier = shares.carriers[source];
        for (std::uint32_t head = 0; head < reader.pattern.rows; ++head) {
            const float score = reader.scores[head * length + source];
            carrier = score > reader.scores[carrier * length + source] ? head : carrier;
            shares.sources[source] += std::max<float>(score, leastFlowScore);
        }
        total += shares.sources[source];
    }
    for (float& share : shares.sources) {
        share /= static_cast<float>(total);
    }
    shares.kept = static_cast<float>(kept / total);
    const double written = scoreIn(Tap::ResidualOut, Tap::FeedForwardOut);
    shares.feedForward =
        static_cast<float>(written / (written + scoreIn(Tap::ResidualOut, Tap::ResidualMid)));
    return shares;
}

void refuseEditsOfSingleValues(std::span<const Probe> edits) {
    for (const Probe& edit : edits) {
        const Tap tap = edit.at.tap;
        if (edit.unit && (tap == Tap::AttentionOut || tap == Tap::ResidualMid || tap == Tap::ResidualOut)) {
            throw Error(
                Core::tr("The flow cannot be traced through an edit of one value of {}.", nameOf(edit.at)));
        }
    }
}

} // namespace

std::vector<FlowShares> flowSharesOf(Session& session, const Sequence& sequence, std::uint32_t layer,
                                     std::span<const Trace> traces, const Progress& progress) {
    const ModelSpec& spec = session.model().spec;
    refuseEditsOfSingleValues(sequence.edits());
    std::vector<FlowReader> readers;
    for (const Trace& trace : traces) {
        readers.push_back(flowReaderOf(trace, layer, sequence.edits()));
    }
    const Trace& latest = *std::ranges::max_element(traces, {}, &Trace::position);
    const auto padded = roundUp(latest.position + 1, tileRows);
    std::vector<std::vector<float>> values;
    for (std::uint32_t kvHead = 0; kvHead < spec.kvHeads; ++kvHead) {
        values.push_back(valuesUpTo(session, sequence, latest, layer, kvHead));
        values.back().resize(std::size_t{padded} * spec.headDim);
    }
    // An L1 norm is a sum over the dimensions, so a tile of them can be finished before the next is read.
    constexpr std::size_t valuesWorthAThread = 1U << 14U;
    std::vector<float> tile;
    for (std::size_t first = 0; first < spec.hidden; first += tileColumns) {
        readTurnedTile(session.model().weight({WeightRole::AttentionOut, layer}), first, tile);
        inParallel(spec.heads, ceilDiv(valuesWorthAThread, values[0].size()),
                   [&](std::size_t begin, std::size_t end) {
                       for (std::size_t head = begin; head < end; ++head) {
                           progress.throwIfCancelled();
                           scoreSources(readers, head,
                                        {values[head / spec.headsPerKvHead()], padded, spec.headDim},
                                        &tile[head * spec.headDim * tileColumns], first);
                       }
                   });
        progress.report(std::min<std::size_t>(first + tileColumns, spec.hidden), spec.hidden);
    }
    std::vector<FlowShares> shares;
    shares.reserve(readers.size());
    for (const FlowReader& reader : readers) {
        shares.push_back(flowSharesFrom(reader, layer, sequence.edits()));
    }
    return shares;
}

} // namespace lamella
