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

    std::string text() const { return tag.empty() ? repository : repository + ':' + tag; }
    /// Whether it is more likely a mistyped path, such as `models/a.gguf`.
    bool namesFile() const;
};

/// `owner/name` or `owner/name:tag`, or the address of a repository or of a GGUF file on its main branch.
std::optional<HubId> parseHubId(std::string_view text);

} // namespace lamella::hub
