#pragma once

#include "session/session.h"

#include <array>
#include <optional>

namespace lamella {

enum class HeadRole : std::uint8_t { Induction, PreviousToken, Sink };
inline constexpr std::array headRoles{HeadRole::Induction, HeadRole::PreviousToken, HeadRole::Sink};

/// A head has a role where its score is above this.
inline constexpr float headRoleThreshold = 0.3F;

/// A start token, then 50 random tokens said twice. They are the same for a model on every machine.
Tokens repeatedRandomTokens(const Model& model);
inline constexpr std::uint32_t repeatedRandomLength = 101;

/// The longest run, of at least two tokens, that ends `tokens` twice over; 0 for none.
std::uint32_t repeatedLength(std::span<const TokenId> tokens);

/// Mean attention weights on one sequence. Induction: over the repeat, on the token after the same token's
/// first place. Previous token and sink: from every position but the first, on the one before and on the
/// first.
struct HeadScores {
    Tokens tokens;
    std::uint32_t heads = 0;
    /// By role, layers x heads. Induction's are empty where the tokens do not repeat.
    std::array<std::vector<float>, headRoles.size()> scores;

    const std::vector<float>& of(HeadRole role) const { return scores.at(static_cast<std::size_t>(role)); }
    float of(HeadRole role, std::uint32_t layer, std::uint32_t head) const {
        return of(role)[std::size_t{layer} * heads + head];
    }
    std::vector<HeadRole> rolesOf(std::uint32_t layer, std::uint32_t head) const;
    /// The heads that have a role, highest first, each as `layer * heads + head`.
    std::vector<std::uint32_t> holders(HeadRole role) const;
};

/// Runs `tokens` once with `edits`, and keeps no attention map. Progress is in tokens.
HeadScores scoreHeads(Session& session, const Tokens& tokens, const std::vector<Probe>& edits = {},
                      const Progress& progress = {});

/// How well a model predicts the repeat, after its first token.
struct Copying {
    /// The share that are its likeliest token.
    double accuracy = 0;
    /// The mean negative log-probability, in nats.
    double loss = 0;
};
/// `tokens` must repeat. Progress is in tokens.
Copying copyingOf(Session& session, const Tokens& tokens, const std::vector<Probe>& edits = {},
                  const Progress& progress = {});

/// The edits that test what induction heads do: none; every one of them zeroed; and as many other heads
/// zeroed, each a seeded choice from the same layer or the nearest that has one left. Only the first where no
/// head has the role.
std::vector<std::vector<Probe>> copyingTrials(const HeadScores& scores);
inline constexpr std::size_t copyingTrialCount = 3;

} // namespace lamella
