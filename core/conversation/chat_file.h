#pragma once

#include "conversation/record.h"

#include <filesystem>

// The stored format, which docs/chat-format.md describes. Every release must open what an earlier one wrote.
namespace lamella {

/// Whether the text says that it is in this format.
bool isStoredChat(std::string_view bytes);

/// Throws an Error that names `file` for a damaged one. A newer release's is read as far as it can be, and is
/// marked `unsupported`.
ChatRecord parseChat(std::string_view bytes, const std::filesystem::path& file);

/// Throws an Error for a record that is `unsupported`.
std::string serialiseChat(const ChatRecord& record);

} // namespace lamella
