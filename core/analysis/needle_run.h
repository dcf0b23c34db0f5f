#pragma once

#include "analysis/needle_plan.h"
#include "session/session.h"

#include <functional>

namespace lamella {

/// Where one head looks from the prompt's last token, whose pass predicts the answer.
struct NeedleHead {
    std::uint32_t layer = 0;
    std::uint32_t head = 0;
    /// Its attention on all the facts' tokens, and on each fact's.
    double share = 0;
    std::vector<double> shares;
    /// The fact's position that it weighs most.
    std::uint32_t favourite = 0;
    /// Its attention over the whole prompt, summed in `needleBands` equal bands.
    std::vector<float> profile;
};

inline constexpr std::uint32_t needleBands = 64;
inline constexpr std::size_t rankedNeedleHeads = 12;

struct NeedleResult {
    NeedleCase asked;
    NeedleStory story;
    std::uint32_t promptTokens = 0;
    /// Those that no earlier prompt had left in the cache.
    std::uint32_t readTokens = 0;
    std::vector<Range> facts;
    /// What the model writes greedily after the lead, up to the end of a sentence.
    std::string reply;
    std::vector<Candidate> replyTokens;
    bool found = false;
    /// That the answer's tokens are the very next.
    double probability = 0;
    /// Those with the most attention on the facts, the most first.
    std::vector<NeedleHead> heads;
};

struct NeedleWatch {
    std::function<void(NeedleResult)> onResult;
    /// Counts `NeedleCost::work`.
    Progress progress;
    /// Called between two of the Session's calls, a few hundred tokens apart; may be empty.
    std::function<void()> pause;
};

/// Asks the plan's cases in its order. It uses the cache of `sequence` alone, with its edits.
void runNeedles(Session& session, Sequence& sequence, const NeedlePlan& plan, const NeedleWatch& watch);

/// How long that will take, from the time of reading the start of the first prompt. `sequence` keeps it.
double measureNeedleSeconds(Session& session, Sequence& sequence, const NeedlePlan& plan,
                            const Progress& progress = {});

} // namespace lamella
