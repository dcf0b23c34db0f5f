#include "why_tables.h"

#include <algorithm>

namespace lamella {

CsvTable attributionTable(const Attribution& attribution, const HeadPushes& heads,
                          const AttributionSum& sum) {
    CsvTable table({"part", "layer", "head", "push"});
    table.add({"embedding", {}, {}, attribution.embedding});
    for (std::uint32_t layer = 0; layer < attribution.feedForward.size(); ++layer) {
        for (std::uint32_t head = 0; head < heads.heads; ++head) {
            table.add({"head", layer, head, heads.ofLayer(layer)[head]});
        }
        table.add({"ffn", layer, {}, attribution.feedForward[layer]});
        if (attribution.added[layer] != 0) {
            table.add({"added", layer, {}, attribution.added[layer]});
        }
    }
    table.add({"rounding", {}, {}, static_cast<float>(sum.rounding)});
    return table;
}

CsvTable sourceTable(const Tokenizer& tokenizer, std::span<const TokenId> tokens,
                     std::span<const float> pushes, std::span<const float> weights) {
    CsvTable table({"position", "id", "token", "attention", "push"});
    for (std::size_t source = 0; source < pushes.size(); ++source) {
        table.add({source, tokens[source], tokenizer.displayPiece(tokens[source]),
                   weights.empty() ? CsvCell() : CsvCell(weights[source]), pushes[source]});
    }
    return table;
}

CsvTable neuronTable(std::span<const float> pushes, std::span<const float> activations) {
    CsvTable table({"neuron", "activation", "push"});
    for (std::size_t neuron = 0; neuron < pushes.size(); ++neuron) {
        table.add({neuron, activations[neuron], pushes[neuron]});
    }
    return table;
}

CsvTable lensTable(const Tokenizer& tokenizer, std::span<const TokenId> tokens,
                   std::span<const LensColumn> columns, std::span<const TokenId> followed) {
    CsvTable table({"position", "reading", "layer", "rank", "id", "token", "probability"});
    for (const LensColumn& column : columns) {
        for (std::size_t layer = 0; layer < column.layers.size(); ++layer) {
            const LensReading& reading = column.layers[layer];
            const auto add = [&](std::size_t rank, TokenId id, float probability) {
                table.add({column.position, tokenizer.displayPiece(tokens[column.position]), layer, rank, id,
                           tokenizer.displayPiece(id), probability});
            };
            for (std::size_t place = 0; place < reading.best.size(); ++place) {
                add(place + 1, reading.best[place].id, reading.best[place].score);
            }
            for (std::size_t index = 0; index < reading.followed.size() && !reading.best.empty(); ++index) {
                if (std::ranges::count(reading.best, followed[index], &RankedToken::id) == 0) {
                    add(reading.followed[index].rank, followed[index], reading.followed[index].probability);
                }
            }
        }
    }
    return table;
}

CsvTable flowTable(const Tokenizer& tokenizer, std::span<const TokenId> tokens, const FlowRoutes& routes) {
    CsvTable table({"kind", "layer", "from", "from_token", "to", "to_token", "head", "share", "carried"});
    for (const FlowEdge& edge : routes.edges) {
        table.add({nameOf(edge.kind), edge.layer, edge.from, tokenizer.displayPiece(tokens[edge.from]),
                   edge.to, tokenizer.displayPiece(tokens[edge.to]),
                   edge.kind == FlowEdge::Kind::Attention ? CsvCell(edge.head) : CsvCell(), edge.share,
                   edge.carried});
    }
    return table;
}

CsvTable headScoreTable(const HeadScores& scores) {
    CsvTable table({"layer", "head", "induction", "previous_token", "sink"});
    for (std::size_t index = 0; index < scores.of(HeadRole::Sink).size(); ++index) {
        std::vector<CsvCell> row{index / scores.heads, index % scores.heads};
        for (const HeadRole role : headRoles) {
            row.push_back(scores.of(role).empty() ? CsvCell() : CsvCell(scores.of(role)[index]));
        }
        table.add(row);
    }
    return table;
}

} // namespace lamella
