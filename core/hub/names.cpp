#include "hub/names.h"

namespace lamella::hub {

bool isPlainName(std::string_view name) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+";
    return !name.empty() && name.size() <= 200 && !name.starts_with('.') &&
           name.find_first_not_of(letters) == std::string_view::npos;
}

std::optional<HubId> parseHubId(std::string_view text) {
    for (const std::string_view address : {"https://", "huggingface.co/", "hf.co/"}) {
        text.remove_prefix(text.starts_with(address) ? address.size() : 0);
    }
    const std::size_t colon = text.find(':');
    const std::string_view repository = text.substr(0, colon);
    const std::string_view tag = colon == std::string_view::npos ? "latest" : text.substr(colon + 1);
    const std::size_t slash = repository.find('/');
    // The cache writes the slash as "--", so the Hub allows that in no id.
    if (slash == std::string_view::npos || !isPlainName(repository.substr(0, slash)) ||
        !isPlainName(repository.substr(slash + 1)) || repository.find("--") != std::string_view::npos ||
        !isPlainName(tag)) {
        return std::nullopt;
    }
    return HubId{std::string(repository), std::string(tag == "latest" ? "" : tag)};
}

} // namespace lamella::hub
