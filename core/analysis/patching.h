#pragma once

#include "session/session.h"

#include <functional>
#include <map>
#include <optional>

// Activation patching: the model reads a corrupted prompt with one value taken from its run on a clean one.
namespace lamella {

/// The first three are patched at one position, and a head's output (`hook_z`) at all of them.
enum class PatchPart : std::uint8_t { Residual, Attention, FeedForward, Heads };

/// "residual", "attention", "ffn" or "heads".
std::string_view nameOf(PatchPart part);

struct PatchTask {
    Tokens clean;
    Tokens corrupt;
    /// The right answer and the wrong one; by default the likeliest after `clean` and after `corrupt`.
    std::optional<TokenId> target;
    std::optional<TokenId> against;

    /// No patch before it changes anything.
    std::uint32_t firstDifference() const;
    bool operator==(const PatchTask&) const = default;
};

/// Raw text, with the BOS that the tokenizer asks for.
Tokens patchTokens(const Tokenizer& tokenizer, std::string_view text);

/// The first token of `answer` as the next word after `prompt`: a space goes between two words, unless
/// `answer` stands in double quotes. None for an empty answer.
std::optional<TokenId> answerToken(const Tokenizer& tokenizer, const std::string& prompt, std::string answer);

/// Throws an Error unless the prompts differ and are equally long, and the answers are two known tokens.
void checkPatchTask(const PatchTask& task, const ModelSpec& spec);

/// Positions, or heads.
std::uint32_t patchColumns(const PatchTask& task, PatchPart part, const ModelSpec& spec);

/// How many tokens could be read in the time of a sweep's arithmetic.
std::uint64_t patchWork(const PatchTask& task, PatchPart part, const ModelSpec& spec);

/// The prediction at the last position of one run.
struct PatchOutcome {
    /// The right answer's logit less the wrong one's.
    float gap = 0;
    /// 0 at the corrupted run's gap, and 1 at the clean run's.
    float recovery = 0;
    Candidate target;
    Candidate against;
    Candidate likeliest;
};

struct PatchCell {
    PatchPart part = PatchPart::Residual;
    std::uint32_t layer = 0;
    std::uint32_t column = 0;
    PatchOutcome outcome;
};

/// Runs on the unedited model.
class Patcher {
public:
    /// Reads both prompts. Throws an Error when their gaps are too alike to divide by the difference.
    Patcher(Session& session, PatchTask task, const Progress& progress = {});

    const PatchOutcome& clean() const { return clean_; }
    const PatchOutcome& corrupt() const { return corrupt_; }

    /// Patches each part at every layer and column, from the last layer down, which is the quickest first.
    /// `visit` gets a few cells at a time, and may use the Session. Progress is in `patchWork`'s unit.
    using Visitor = std::function<void(std::vector<PatchCell> cells)>;
    void sweep(std::span<const PatchPart> parts, const Visitor& visit, const Progress& progress = {});

private:
    /// A tap of the clean run at each position from the first difference on.
    using CleanRows = std::vector<std::vector<float>>;
    using CleanLayers = std::map<std::uint32_t, CleanRows>;

    void sweepPart(PatchPart part, const Visitor& visit, const Progress& progress);
    PatchOutcome outcomeOf(std::span<const float> logits) const;
    CleanLayers cleanRows(Tap tap, Range layers, const Progress& progress);
    std::vector<Probe> patchOf(const PatchCell& cell, const CleanRows& rows) const;
    void run(std::span<PatchCell> cells, const CleanLayers& held, const Progress& progress);

    Session& session_;
    PatchTask task_;
    Sequence cleanSequence_;
    Sequence corruptSequence_;
    PatchOutcome clean_;
    PatchOutcome corrupt_;
};

} // namespace lamella
