#pragma once

#include "text/tokenizer.h"

#include <optional>
#include <string_view>

namespace lamella {

/// A reasoning model's `<think>` section, which opens its reply.
struct Thinking {
    /// Between the two tags. None in a reply that has no such section.
    std::optional<ByteRange> thoughts;
    bool isClosed = false;
    std::size_t answerBegin = 0;
};

/// `isOpen` says that the prompt held the opening tag. A closing tag on a line of its own implies it.
Thinking findThinking(std::string_view reply, bool isOpen);

/// Whether `prompt` ends with the opening tag.
bool opensThinking(std::string_view prompt);

} // namespace lamella
