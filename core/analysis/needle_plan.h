#pragma once

#include "analysis/needle_grid.h"
#include "analysis/needle_story.h"
#include "program/tap.h"
#include "session/model.h"

#include <span>

namespace lamella {

/// The most that a model may write after the lead. A prompt leaves room for it within its length.
inline constexpr std::uint32_t needleReplyTokens = 8;

/// A case as one model reads it.
struct NeedlePrompt {
    NeedleStory story;
    /// The text with the question at its end, and the lead as the start of a reply.
    std::vector<Message> messages;
    Tokens ids;
    std::vector<Turn> turns;
    /// The positions of each of the story's facts.
    std::vector<Range> facts;
    /// The answer, as it follows the lead.
    Tokens answer;
};

/// What a run reads, about.
struct NeedleCost {
    /// All the prompts' tokens, and those left when each shared start is read once.
    std::uint64_t promptTokens = 0;
    std::uint64_t readTokens = 0;
    /// `readTokens`, each counted by `readingWork`.
    std::uint64_t work = 0;
    std::uint64_t decodeSteps = 0;
};

/// The arithmetic of reading the first `tokens` of a text, in tokens that have nothing to attend to.
std::uint64_t readingWork(const ModelSpec& spec, std::uint32_t tokens);

/// The prompts of some cases. All draw on the start of one filler, and they are put in the order in which one
/// sequence, rewound as little as it must be, reads each shared start once.
class NeedlePlan {
public:
    /// Throws an Error for a length that cannot hold its story.
    NeedlePlan(std::shared_ptr<const Model> model, std::span<const NeedleCase> cases, std::uint64_t seed = 0);

    std::size_t size() const { return layouts_.size(); }
    const NeedleCase& caseAt(std::size_t index) const { return layouts_.at(index).asked; }
    NeedlePrompt promptAt(std::size_t index) const;
    std::uint32_t longest() const { return longest_; }
    NeedleCost cost() const;

private:
    /// A part of a story, after so many sentences of filler.
    struct Insert {
        std::uint32_t after = 0;
        std::string text;

        // NOLINTNEXTLINE(modernize-use-nullptr): as for NeedleCase
        auto operator<=>(const Insert&) const = default;
    };
    struct Layout {
        NeedleCase asked;
        /// In the text's order. The question is the last.
        std::vector<Insert> inserts;
        /// Of all but the filler.
        std::uint32_t storyTokens = 0;
    };

    void writeFiller();
    NeedlePrompt promptOf(const Layout& layout) const;

    std::shared_ptr<const Model> model_;
    std::uint64_t seed_;
    std::uint32_t longest_ = 0;
    /// Each sentence has a space before it.
    std::string filler_;
    /// Before each sentence, and after the last.
    std::vector<std::size_t> fillerBytes_{0};
    std::vector<std::uint32_t> fillerTokens_{0};
    std::vector<Layout> layouts_;
};

} // namespace lamella
