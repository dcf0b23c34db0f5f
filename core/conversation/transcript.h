#pragma once

#include "session/model.h"
#include "session/model_edit.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

/// `Unfinished` while the model writes, and for good if the program ended then.
enum class Ending : std::uint8_t { Unfinished, Finished, Stopped, Length, ContextFull, Failed };

/// How the model wrote a message.
struct Writing {
    Sampling sampling;
    Ending ending = Ending::Unfinished;
    /// 0 when it was too short to time.
    float tokensPerSecond = 0;
    /// Those that were active while any of it was written.
    ModelEdits edits;
};

/// What is known of a message beside its text.
struct MessageNote {
    /// Its place among the messages that follow the same one, oldest first.
    std::size_t branch = 0;
    std::size_t branches = 1;
    /// None for text that was typed, pasted or imported.
    std::optional<Writing> writing;
};

/// One branch of a conversation, as one model's tokens.
struct Transcript {
    /// Null for a conversation that is read without its model. It then has no tokens, and its turns are
    /// empty.
    std::shared_ptr<const Model> model;
    /// The texts follow each other with no template.
    bool isCompletion = false;
    /// The last is the one that the model writes, as far as it has come.
    std::vector<Message> messages;
    /// One for each message.
    std::vector<MessageNote> notes;
    /// With no model, the text of the turn that holds no message.
    std::string system;
    Tokens tokens;
    /// They tile the tokens. Each message has at least one.
    std::vector<Turn> turns;
    /// For each token that the model wrote, the probability that it gave it.
    std::vector<std::optional<float>> written;
    /// What the model reads the tokens with now, whatever it wrote them with.
    ModelEdits edits;

    /// Adds a token to the last turn. `spellLastMessage` has to follow.
    void append(TokenId id, std::optional<float> probability);
    /// Sets the last message's text from its tokens. An end token and a stop string count as markup. While
    /// more is to come, the start of a character or of a stop string is held back.
    void spellLastMessage(bool isComplete);

    /// Whether the last message is still open: no end token or stop string has closed it.
    bool canGoOn() const;
    const Turn& turnAt(std::size_t position) const;
    /// The bytes of a token of `turn`'s content, without SentencePiece's dummy space where a text begins.
    std::string_view pieceAt(const Turn& turn, std::size_t position) const;
    /// The content as the model reads it.
    std::string textOf(const Turn& turn) const;
    /// Whether the template has opened a thinking section for the model to go on with.
    bool startsInThought(const Turn& turn) const;
    /// How the model wrote the token at `position`; null if it did not.
    const Writing* writingAt(std::size_t position) const;
    std::optional<Sampling> samplingAt(std::size_t position) const;
    /// The position that a click on a token selects: in a reply, the one that wrote it.
    std::uint32_t positionBehind(std::uint32_t clicked) const;
    /// The position that wrote the last reply's least certain word, after its thinking if there is any.
    std::optional<std::uint32_t> leastCertainPosition() const;
};

using SharedTranscript = std::shared_ptr<const Transcript>;

bool isReply(const Turn& turn);

/// How many tokens the two have in common from the start.
std::size_t sharedLength(const Tokens& first, const Tokens& second);

} // namespace lamella
