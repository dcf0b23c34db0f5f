#pragma once

#include "analysis/csv_table.h"
#include "analysis/needle_run.h"

#include <map>

namespace lamella {

/// Of some cases, those that have been asked so far.
struct NeedleTally {
    std::uint32_t planned = 0;
    std::uint32_t asked = 0;
    std::uint32_t found = 0;
    /// The mean of the answers' probabilities.
    double probability = 0;

    double foundShare() const { return asked == 0 ? 0 : static_cast<double>(found) / asked; }
};

/// What one model has answered. A case's result does not depend on the grid that it was asked in.
class NeedleResults {
public:
    void add(NeedleResult result);
    /// Null until it has been asked.
    const NeedleResult* find(const NeedleCase& asked) const;
    std::vector<NeedleCase> missing(const NeedleGrid& grid) const;

    NeedleTally tally(const NeedleGrid& grid) const;
    NeedleTally tallyAt(NeedleGrid grid, std::uint32_t length, std::optional<double> depth = {}) const;
    /// For the grid's lengths up to the trained one, or else for those past it.
    NeedleTally tallyByTraining(NeedleGrid grid, const ModelSpec& spec, bool isPast) const;

    /// A row for each of the grid's cases that has been asked.
    CsvTable table(const NeedleGrid& grid, const ModelSpec& spec) const;
    /// A row for each of their ranked heads.
    CsvTable headTable(const NeedleGrid& grid) const;

private:
    std::map<NeedleCase, NeedleResult> results_;
};

} // namespace lamella
