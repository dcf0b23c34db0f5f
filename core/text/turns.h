#pragma once

#include "text/chat_template.h"
#include "text/jinja/evaluator.h"

// Finds where turns begin and end in a rendered conversation, whatever its template. Offsets are in bytes
// until `toTokenTurns`.
namespace lamella {

/// One turn for each run of a message's content. They tile `[0, end)`; no content lies past `end`.
std::vector<Turn> findMessageTurns(const jinja::Rendering& rendering, std::span<const Message> messages,
                                   std::size_t end, const Tokenizer& tokenizer);

/// Where the generation prompt begins, given the same conversation rendered without one.
std::size_t findGenerationPrompt(const jinja::Rendering& rendering, std::string_view without);

/// Splits off a system turn that the template wrote by itself. `example` is the template's text for a system
/// message and then the same first message, and `exampleTurns` are its turns.
void splitDefaultSystemTurn(std::vector<Turn>& turns, std::string_view text,
                            std::span<const Turn> exampleTurns, std::string_view example);

std::vector<Turn> toTokenTurns(std::vector<Turn> turns, const Encoding& encoding);

} // namespace lamella
