#pragma once

#include "text/bpe/pattern.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>

namespace lamella {

/// Cuts text into the words that merges may not cross.
class PreTokenizer {
public:
    /// Takes a word and the offset just past it. A word may begin with a space that is not in the text.
    using Visitor = std::function<void(std::string_view word, std::size_t end)>;

    explicit PreTokenizer(const nlohmann::json& description);

    /// `first` is whether nothing comes before `text`, not even a special token.
    void forEachWord(std::string_view text, bool first, const Visitor& visit) const;

    /// The step that spells bytes or spaces as the vocabulary does, and so comes last. Empty if there is
    /// none.
    const std::string& lastStep() const { return lastStep_; }
    bool splitsWords() const { return !splits_.empty(); }

private:
    enum class Behaviour { Isolated, Removed, MergedWithPrevious, MergedWithNext, Contiguous };

    struct Split {
        Pattern pattern;
        Behaviour behaviour = Behaviour::Isolated;
        bool invert = false;

        std::vector<ByteRange> apply(std::string_view text) const;
    };

    void addStep(const nlohmann::json& step);
    void addSplit(const nlohmann::json& step);
    void addMetaspace(const nlohmann::json& step);
    bool lacksPrefixSpace(std::string_view text, bool first) const;
    void split(std::size_t step, std::string_view text, std::size_t end, bool first,
               const Visitor& visit) const;

    std::vector<Split> splits_;
    std::string lastStep_;
    /// The step before which each piece gets a leading space.
    std::optional<std::size_t> prefixSpaceStep_;
    bool prefixFirstOnly_ = false;
};

} // namespace lamella
