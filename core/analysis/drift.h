#pragma once

#include "analysis/csv_table.h"
#include "analysis/model_pair.h"

#include <optional>
#include <vector>

namespace lamella {

/// How far two models' values lie apart as one token goes through them.
struct Drift {
    struct Step {
        TapId at;
        /// `|a - b| / |a|`.
        double difference = 0;
    };
    /// What a block's attention or FFN does to the difference of the residual streams.
    struct Growth {
        std::uint32_t layer = 0;
        bool isFeedForward = false;
        double before = 0;
        double after = 0;
    };

    std::uint32_t position = 0;
    /// In the order of the forward pass.
    std::vector<Step> steps;
    /// The first that differs by more than float32's rounding can explain.
    std::optional<Step> first;
    /// The largest, if the streams part at all.
    std::optional<Growth> steepest;

    std::optional<double> differenceAt(TapId at) const;
};

/// Whether each value of one has a counterpart in the other.
bool haveSameShapes(const ModelSpec& first, const ModelSpec& second);

/// Of two traces of the same token in models of the same shapes.
Drift driftBetween(const Trace& first, const Trace& second);

/// Replays `tokens[position]` in both. Nothing where the shapes differ.
std::optional<Drift> driftAt(ModelPair& pair, std::span<const TokenId> tokens, std::uint32_t position,
                             const Progress& progress = {});

CsvTable tableOf(const Drift& drift);

} // namespace lamella
