#pragma once

#include "analysis/model_card.h"

#include <cstdint>
#include <string>
#include <vector>

namespace lamella {

/// An open chat model that Lamella runs and that downloads with no account.
struct RecommendedModel {
    enum class Packing : std::uint8_t { SafetensorsBf16, GgufQ4KM };

    std::string title;
    std::string hubId;
    /// Why one would choose it.
    std::string merit;
    std::string licence;
    Packing packing = Packing::GgufQ4KM;
    /// Of the published file of weights.
    std::uint64_t bytes = 0;
    /// As much of it as planning and a card need.
    ModelSpec spec;
    /// Whether a first run offers it.
    bool isFeatured = false;

    std::string format() const { return packing == Packing::GgufQ4KM ? "Q4_K_M" : "BF16"; }
    /// What the file will hold, worked out before it is downloaded.
    ModelCard card() const;
};

/// The smallest first.
const std::vector<RecommendedModel>& recommendedModels();

} // namespace lamella
