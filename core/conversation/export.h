#pragma once

#include "conversation/record.h"

// The current branch, for other programs.
namespace lamella {

/// HTML and images in the messages are escaped, so that a viewer loads nothing.
std::string exportMarkdown(const ChatRecord& record);

/// A list of `role` and `content`, as `readMessages` takes it.
std::string exportMessages(const ChatRecord& record);

} // namespace lamella
