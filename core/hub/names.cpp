#include "hub/names.h"

#include "base/letter_case.h"

namespace lamella::hub {
namespace {

bool dropPrefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

void dropSuffix(std::string_view& text, std::string_view suffix) {
    text.remove_suffix(text.ends_with(suffix) ? suffix.size() : 0);
}

/// What a browser shows after the Hub's host, as `owner/name` or `owner/name:file`. Any page but those of the
/// main branch stays as it is, and so is no id.
std::string idInAddress(std::string_view page) {
    for (const std::string_view ending : {"?download=true", "/", "/tree/main"}) {
        dropSuffix(page, ending);
    }
    for (const std::string_view view : {"/blob/main/", "/resolve/main/"}) {
        if (const std::size_t at = page.find(view); at != std::string_view::npos && page.ends_with(".gguf")) {
            return std::string(page.substr(0, at)).append(":").append(page.substr(page.rfind('/') + 1));
        }
    }
    return std::string(page);
}

} // namespace

bool isPlainName(std::string_view name) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+";
    return !name.empty() && name.size() <= 200 && !name.starts_with('.') &&
           name.find_first_not_of(letters) == std::string_view::npos;
}

bool HubId::namesFile() const {
    const std::string name = lowerCase(repository);
    return tag.empty() &&
           (name.ends_with(".json") || name.ends_with(".gguf") || name.ends_with(".safetensors"));
}

std::optional<HubId> parseHubId(std::string_view text) {
    const bool hasScheme = dropPrefix(text, "https://");
    const bool isAddress = dropPrefix(text, "huggingface.co/") || dropPrefix(text, "hf.co/");
    if (hasScheme && !isAddress) {
        return std::nullopt;
    }
    const std::string id = isAddress ? idInAddress(text) : std::string(text);
    const std::size_t colon = id.find(':');
    const std::string repository = id.substr(0, colon);
    const std::string tag = colon == std::string::npos ? "latest" : id.substr(colon + 1);
    const std::size_t slash = repository.find('/');
    // The cache writes the slash as "--", so the Hub allows that in no id.
    if (slash == std::string::npos || !isPlainName(repository.substr(0, slash)) ||
        !isPlainName(repository.substr(slash + 1)) || repository.find("--") != std::string::npos ||
        !isPlainName(tag)) {
        return std::nullopt;
    }
    return HubId{repository, tag == "latest" ? "" : tag};
}

} // namespace lamella::hub
