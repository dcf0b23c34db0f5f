#include "analysis/memory_outlook.h"

#include "base/arithmetic.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace lamella {
namespace {

constexpr std::uint32_t fitMapRows = 6;
constexpr std::uint32_t fitMapColumns = 7;
constexpr std::uint32_t fitMapSpan = 1U << (fitMapColumns - 1);

/// Plans each context once, for the curve and the map both.
class FootprintsByContext {
public:
    FootprintsByContext(const Sizer& sizer, const ChatLoad& load) : sizer_(sizer), load_(load) {}

    const Footprint& at(std::uint32_t context) {
        if (!known_.contains(context)) {
            load_.context = context;
            known_[context] = sizer_.footprint(load_);
        }
        return known_.at(context);
    }

private:
    const Sizer& sizer_;
    ChatLoad load_;
    std::map<std::uint32_t, Footprint> known_;
};

std::vector<CurvePoint> curveUpTo(std::uint32_t end, const MemoryOutlook& outlook,
                                  FootprintsByContext& footprints) {
    // Workspace bends at short contexts and is straight at long ones, so halving puts the points where it
    // bends.
    std::set<std::uint32_t> contexts{1, outlook.load.context, std::clamp(outlook.longestContext, 1U, end)};
    for (std::uint32_t context = end; context >= end / fitMapSpan; context /= 2) {
        contexts.insert(context);
    }
    std::vector<CurvePoint> curve;
    for (const std::uint32_t context : contexts) {
        const Footprint& footprint = footprints.at(context);
        // Up to 1,024 heads may share one, so the product can pass 64 bits.
        const std::uint64_t group = outlook.spec.headsPerKvHead();
        curve.push_back({footprint, footprint.fixedBytes() +
                                        std::min(footprint.cacheBytes, maxPlannedBytes / group) * group});
    }
    return curve;
}

std::vector<std::vector<FitCell>> fitMapFor(std::uint32_t curveEnd, const MemoryOutlook& outlook,
                                            FootprintsByContext& footprints) {
    // A small model fits everywhere up to its trained length, so the map reaches on towards where it stops.
    const std::uint64_t reach =
        std::min({std::uint64_t{outlook.longestContext} * outlook.load.chats, mebibyte,
                  std::uint64_t{std::bit_floor(outlook.spec.trainedContext)} * fitMapSpan});
    const std::uint32_t longest = std::max(curveEnd, std::bit_ceil(static_cast<std::uint32_t>(reach)));
    const std::uint32_t fewestChats = std::max(1U, std::bit_ceil(outlook.load.chats) >> (fitMapRows - 1));
    std::vector<std::vector<FitCell>> map(fitMapRows);
    for (std::uint32_t row = 0; row < fitMapRows; ++row) {
        const std::uint32_t chats = fewestChats << row;
        for (std::uint32_t context = longest / fitMapSpan; context <= longest; context *= 2) {
            const Footprint& footprint = footprints.at(context);
            const std::uint64_t total = footprint.fixedBytes() + footprint.chatBytes * chats;
            map[row].push_back({context, chats, total, total <= outlook.budget});
        }
    }
    return map;
}

} // namespace

MemoryOutlook outlookFor(const Sizer& sizer, const ChatLoad& load, std::uint64_t budget) {
    const ModelSpec& spec = sizer.spec();
    FootprintsByContext footprints(sizer, load);
    MemoryOutlook outlook{
        .spec = spec, .load = load, .budget = budget, .footprint = footprints.at(load.context)};
    outlook.mostChats = outlook.footprint.mostChats(budget);
    outlook.fits = load.chats <= outlook.mostChats;
    outlook.longestContext = sizer.longestContext(load, budget);
    outlook.bytesPerValue = static_cast<double>(bytesOf(load.kvType, spec.headDim)) / spec.headDim;

    const std::uint32_t end =
        std::bit_ceil(std::clamp(std::max(load.context, spec.trainedContext), fitMapSpan, maxContext));
    outlook.curve = curveUpTo(end, outlook, footprints);
    outlook.fitMap = fitMapFor(end, outlook, footprints);

    for (const std::uint32_t kvHeads : std::set<std::uint32_t, std::greater<>>{spec.heads, spec.kvHeads, 1}) {
        outlook.sharing.push_back({kvHeads, sizer.kvBytesWith(kvHeads, load)});
    }
    outlook.multiHeadStepRatio = static_cast<double>(sizer.stepBytesWith(spec.heads, load)) /
                                 static_cast<double>(sizer.stepBytesWith(spec.kvHeads, load));
    return outlook;
}

RunningCache runningCache(const CacheShape& cache, std::uint32_t context, std::uint32_t tokens) {
    const std::uint32_t pages = ceilDiv(tokens, cache.pageTokens);
    return {.tokens = tokens,
            .context = context,
            .pageTokens = cache.pageTokens,
            .pages = pages,
            .bytesPerToken = cache.bytesPerToken(),
            .usedBytes = cache.bytesPerToken() * tokens,
            .pagedBytes = cache.pageBytes() * pages,
            .fullBytes = cache.pageBytes() * ceilDiv(context, cache.pageTokens)};
}

} // namespace lamella
