#pragma once

#include "conversation/transcript.h"

// Each makes a new branch for `earlier`'s model. Replies that it shares with `earlier` keep the tokens that
// the model wrote, wherever the template leaves their text as it was, so that the cache still holds them.
namespace lamella {

/// `messages`, and an empty reply after them. An empty `system` stands for the model's own system prompt.
Transcript awaitingReply(const Transcript& earlier, std::vector<Message> messages, const std::string& system);

/// `messages` as someone else wrote them. A last reply is read as if the model had written it; with none, an
/// empty one is added.
Transcript asWritten(const Transcript& earlier, std::vector<Message> messages, const std::string& system);

/// The tokens before `position`, and then `id`. The turn that held that position becomes the last message.
Transcript branchedAt(const Transcript& earlier, std::size_t position, TokenId id);

/// Gives an empty turn to each message that has none, so that it can still be read. A template may leave out
/// a reply that was all reasoning, or hold the system message back for the last question.
void addMissingTurns(Transcript& transcript);

} // namespace lamella
