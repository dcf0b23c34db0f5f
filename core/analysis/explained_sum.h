#pragma once

#include "analysis/stored_weight.h"
#include "analysis/trace_cell.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lamella {

/// One number that went into another, and where it came from.
struct SumFactor {
    std::string name;
    float value = 0;
    /// The cell that it is, or that it is a function of.
    std::optional<TraceCell> cell;
    /// For a value of the cache: the position whose trace holds `cell`.
    std::optional<std::uint32_t> position;
    std::optional<StoredWeight> stored;
};

/// One side of a sum's products. It refers to the model that it was read from.
struct Operand {
    std::string symbol;
    std::vector<float> values;
    /// Says all of a SumFactor but its value.
    std::function<SumFactor(std::uint32_t index)> origin;

    SumFactor at(std::uint32_t index) const;
};

/// A number as a sum of products: `total` is the terms, plus `bias`, plus `rounding()`.
struct ExplainedSum {
    std::string name;
    float total = 0;
    Operand left;
    /// Empty in a plain sum.
    Operand right;
    double divisor = 1;
    std::string biasName;
    double bias = 0;
    /// `left[i] * right[i] / divisor`.
    std::vector<float> terms;

    /// What the device's number formats and order of summing leave over.
    double rounding() const;
    /// Of the terms that are not among the distinct indices in `listed`.
    double sumWithout(std::span<const std::uint32_t> listed) const;
};

/// Fills in the terms.
ExplainedSum withTerms(ExplainedSum sum);

/// A sum as lines of `decimals` places, which add up to the total in the last place too.
struct Ledger {
    struct Line {
        std::uint32_t index = 0;
        double value = 0;
    };
    int decimals = 0;
    /// The largest terms, largest first.
    std::vector<Line> lines;
    std::size_t otherCount = 0;
    double others = 0;
    double bias = 0;
    /// The device's, and that of the lines above.
    double rounding = 0;
    double total = 0;
};

/// Lists `count` terms. `included`, if it is not among the largest, takes the last line.
Ledger ledgerOf(const ExplainedSum& sum, std::size_t count, std::optional<std::uint32_t> included = {});

} // namespace lamella
