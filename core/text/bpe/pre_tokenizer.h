#pragma once

#include "text/bpe/pattern.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>

namespace lamella {

/// Cuts text into the words that merges may not cross.
class PreTokenizer {
public:
    /// Takes a word and the offset just past it. A word may begin with a space that is not in the text.
    using Visitor = std::function<void(std::string_view word, std::size_t end)>;

    explicit PreTokenizer(const nlohmann::json& description);

    void forEachWord(std::string_view text, const Visitor& visit) const;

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
    void split(std::size_t step, std::string_view text, std::size_t end, const Visitor& visit) const;

    std::vector<Split> splits_;
    bool byteLevel_ = false;
    /// The step before which ByteLevel gives each piece a leading space.
    std::optional<std::size_t> prefixSpaceStep_;
};

} // namespace lamella
