#pragma once

#include "session/generation.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

/// A conversation, as one model's tokens. A model with no chat template takes turns at plain completion.
struct Transcript {
    std::shared_ptr<const Model> model;
    /// What the template is given. The last is the reply, as far as it has come.
    std::vector<Message> messages;
    Tokens tokens;
    /// They tile the tokens.
    std::vector<Turn> turns;
    /// For each token that the model wrote, the probability that it gave it.
    std::vector<std::optional<float>> written;

    /// With the user's `text` added, and an empty reply after it.
    Transcript withMessage(const std::string& text) const;
    void append(const WrittenToken& token);

    const Turn& turnAt(std::size_t position) const;
    std::string textOf(const Turn& turn) const;
    /// The position that a click on a token selects: in a reply, the one that wrote it.
    std::uint32_t positionBehind(std::uint32_t clicked) const;
    /// The position that wrote the last reply's least certain word.
    std::optional<std::uint32_t> leastCertainPosition() const;
};

using SharedTranscript = std::shared_ptr<const Transcript>;

bool isReply(const Turn& turn);

/// How many tokens the two have in common from the start.
std::size_t sharedLength(const Tokens& first, const Tokens& second);

} // namespace lamella
