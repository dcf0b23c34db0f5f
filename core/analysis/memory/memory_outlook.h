#pragma once

#include "analysis/memory/scenario.h"

#include <cstdint>
#include <vector>

namespace lamella {

/// The same load with K and V shared in another way. The weights are left as they are.
struct SharingChoice {
    /// 0 for a latent cache.
    std::uint32_t kvHeads = 0;
    bool current = false;
    std::uint64_t kvBytes = 0;
    /// What a decode step of all chats must read at a full context, on the GPUs that it waits for in turn.
    std::uint64_t stepBytes = 0;
    /// For each chat, if the step took only as long as that reading.
    double tokensPerSecond = 0;
};

/// One scenario's answers.
struct MemoryAnswers {
    Scenario scenario;
    Footprint footprint;
    ParameterCounts parameters;
    std::vector<std::string> estimateReasons;
    bool fits = false;
    std::uint32_t longestContext = 0;
    std::uint32_t mostChats = 0;
    /// The formula's last factor.
    double bytesPerValue = 0;

    /// From the most KV heads to the fewest.
    std::vector<SharingChoice> sharing;
    /// One layer's K and V copied out to every query head, as attention that cannot share them needs; 0 where
    /// each head has its own already.
    std::uint64_t copiedLayerBytes = 0;

    const SharingChoice& ownSharing() const;
};

/// `sizer` is that of the scenario's model and deployment.
MemoryAnswers answersFor(const Sizer& sizer, const Scenario& scenario);
MemoryAnswers answersFor(const Scenario& scenario);

/// The fullest GPU at one context.
struct CurvePoint {
    std::uint32_t context = 0;
    GpuShare share;
    /// Its total if every query head had K and V of its own in the cache.
    double multiHeadBytes = 0;
};

CurvePoint curvePoint(const Sizer& sizer, const ChatLoad& load, const Footprint& footprint);

/// A corner of the total's outline, which rises a page at a time.
struct PageStep {
    std::uint32_t context = 0;
    double bytes = 0;
};

struct DepthPoint {
    std::uint32_t layers = 0;
    std::uint64_t kvBytes = 0;
    std::uint64_t kvBytesWindowed = 0;
};

struct FitCell {
    std::uint32_t context = 0;
    std::uint32_t chats = 0;
    /// The fullest GPU's.
    std::uint64_t totalBytes = 0;
    bool fits = false;
};

struct GpuHolding {
    Range layers;
    std::uint32_t kvHeads = 0;
    /// How many GPUs hold each of them.
    std::uint32_t kvCopies = 1;
    GpuShare share;
};

/// A scenario and its neighbours: all that the Memory page draws.
struct MemoryOutlook : MemoryAnswers {
    /// From one token up to a power of two that covers both the load's context and the trained one.
    std::vector<CurvePoint> curve;
    /// Smooth where the pages are too many to tell apart.
    std::vector<PageStep> pageSteps;
    /// For each number of layers, to well past the model's own.
    std::vector<DepthPoint> byLayers;
    std::vector<GpuHolding> gpus;
    /// A row for each number of chats and a column for each context; both double from one to the next.
    std::vector<std::vector<FitCell>> fitMap;
};

MemoryOutlook outlookFor(const Sizer& sizer, const Scenario& scenario);
std::vector<GpuHolding> holdingsOf(const Sizer& sizer, const Footprint& footprint);

} // namespace lamella
