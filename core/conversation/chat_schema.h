#pragma once

#include <array>
#include <string_view>

// What the reader and the writer of the stored format share.
namespace lamella {

inline constexpr std::string_view chatFormatName = "lamella-chat";
inline constexpr unsigned chatFormatVersion = 1;
/// Under "requires", while a chat has active edits.
inline constexpr const char* editsFeature = "edits";
/// In the order of `Ending`.
inline constexpr std::array<std::string_view, 6> endingNames{"unfinished", "finished", "stopped",
                                                             "length",     "context",  "failed"};

} // namespace lamella
