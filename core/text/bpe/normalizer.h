#pragma once

#include "text/tokenizer.h"

#include <nlohmann/json_fwd.hpp>

#include <vector>

namespace lamella {

struct NormalizedText {
    struct Edit {
        ByteRange original;
        ByteRange normalized;
    };

    std::string text;
    std::vector<Edit> edits;

    /// Exact outside the stretches that changed, and within the stretch otherwise.
    std::size_t originalOffset(std::size_t offset) const;
};

class Normalizer {
public:
    explicit Normalizer(const nlohmann::json& description);

    /// `text` must be valid UTF-8.
    NormalizedText apply(std::string_view text) const;

    /// Whether it turns spaces into SentencePiece's mark.
    bool marksSpaces() const { return marksSpaces_; }

private:
    void addStep(const nlohmann::json& step);

    bool compose_ = false;
    bool marksSpaces_ = false;
    bool prependsSpace_ = false;
};

} // namespace lamella
