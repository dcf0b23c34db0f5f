#include "analysis/patch_map.h"

#include <algorithm>
#include <cmath>

namespace lamella {

PatchMap::PatchMap(const PatchTask& task, PatchPart part, const ModelSpec& spec)
    : cells_(spec.layers, std::vector<std::optional<PatchCell>>(patchColumns(task, part, spec))) {}

void PatchMap::add(const PatchCell& cell) {
    std::optional<PatchCell>& place = cells_.at(cell.layer).at(cell.column);
    known_ += place ? 0 : 1;
    place = cell;
}

std::vector<PatchCell> PatchMap::strongest(std::size_t count) const {
    const std::vector<PatchCell> known = knownCells();
    std::vector<PatchCell> cells(std::min(count, known.size()));
    const auto magnitude = [](const PatchCell& cell) { return std::abs(cell.outcome.recovery); };
    std::ranges::partial_sort_copy(known, cells, std::greater(), magnitude, magnitude);
    return cells;
}

std::vector<PatchCell> PatchMap::knownCells() const {
    std::vector<PatchCell> known;
    for (const auto& row : cells_) {
        for (const std::optional<PatchCell>& cell : row) {
            if (cell) {
                known.push_back(*cell);
            }
        }
    }
    return known;
}

void addPatches(PatchMaps& maps, std::span<const PatchCell> cells, const PatchTask& task,
                const ModelSpec& spec) {
    for (const PatchCell& cell : cells) {
        maps.try_emplace(cell.part, task, cell.part, spec).first->second.add(cell);
    }
}

CsvTable patchTable(const PatchMaps& maps, const PatchTask& task, const Tokenizer& tokenizer) {
    CsvTable table({"part", "layer", "position", "head", "clean_token", "corrupt_token", "recovery",
                    "logit_difference", "target_probability", "against_probability"});
    for (const auto& entry : maps) {
        for (const PatchCell& cell : entry.second.knownCells()) {
            const bool isHead = cell.part == PatchPart::Heads;
            const std::optional column(cell.column);
            const auto piece = [&](const Tokens& tokens) {
                return isHead ? std::string() : tokenizer.displayPiece(tokens[cell.column]);
            };
            table.add({std::string(nameOf(cell.part)), cell.layer, isHead ? std::nullopt : column,
                       isHead ? column : std::nullopt, piece(task.clean), piece(task.corrupt),
                       cell.outcome.recovery, cell.outcome.gap, cell.outcome.target.probability,
                       cell.outcome.against.probability});
        }
    }
    return table;
}

} // namespace lamella
