#pragma once

#include "analysis/csv_table.h"
#include "analysis/patching.h"

#include <map>

namespace lamella {

/// One part's sweep, as far as it has come.
class PatchMap {
public:
    PatchMap(const PatchTask& task, PatchPart part, const ModelSpec& spec);

    void add(const PatchCell& cell);

    std::uint32_t layers() const { return static_cast<std::uint32_t>(cells_.size()); }
    std::uint32_t columns() const { return static_cast<std::uint32_t>(cells_.front().size()); }
    /// Empty until it has been worked out.
    const std::optional<PatchCell>& at(std::uint32_t layer, std::uint32_t column) const {
        return cells_.at(layer).at(column);
    }
    bool isComplete() const { return known_ == std::size_t{layers()} * columns(); }
    /// By the magnitude of their recovery, largest first.
    std::vector<PatchCell> strongest(std::size_t count) const;
    /// By layer and then by column.
    std::vector<PatchCell> knownCells() const;

private:
    std::vector<std::vector<std::optional<PatchCell>>> cells_;
    std::size_t known_ = 0;
};

using PatchMaps = std::map<PatchPart, PatchMap>;

/// Starts the map of their part if there is none.
void addPatches(PatchMaps& maps, std::span<const PatchCell> cells, const PatchTask& task,
                const ModelSpec& spec);

/// A row for each known cell.
CsvTable patchTable(const PatchMaps& maps, const PatchTask& task, const Tokenizer& tokenizer);

} // namespace lamella
