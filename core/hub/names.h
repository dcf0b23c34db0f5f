#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lamella::hub {

/// Safe as one part of a path or an address, and on a terminal.
bool isPlainName(std::string_view name);

struct HubId {
    /// `owner/name`.
    std::string repository;
    /// A quantisation or a file's name; empty if none is named.
    std::string tag;
};

/// `owner/name` or `owner/name:tag`, with or without the Hub's address in front.
std::optional<HubId> parseHubId(std::string_view text);

} // namespace lamella::hub
