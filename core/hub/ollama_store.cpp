#include "hub/ollama_store.h"

#include "base/letter_case.h"
#include "base/wording.h"
#include "hub/cache.h"
#include "hub/names.h"
#include "hub/settings.h"
#include "io/ollama.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

namespace lamella::hub {

std::vector<std::filesystem::path> ollamaManifests() {
    std::vector<std::filesystem::path> level;
    for (const std::filesystem::path& store : ollamaStores()) {
        level.push_back(store / "manifests");
    }
    constexpr int hostUserNameAndTag = 4;
    for (int depth = 0; depth < hostUserNameAndTag; ++depth) {
        std::vector<std::filesystem::path> below;
        for (const std::filesystem::path& folder : level) {
            std::ranges::copy_if(entriesOf(folder), std::back_inserter(below), [](const auto& entry) {
                return !entry.filename().string().starts_with('.');
            });
        }
        level = std::move(below);
    }
    return level;
}

std::optional<std::filesystem::path> findOllamaManifest(const std::string& name) {
    std::string wanted = upperCase(name);
    for (const std::string_view implied : {"REGISTRY.OLLAMA.AI/", "LIBRARY/"}) {
        wanted.erase(0, wanted.starts_with(implied) ? implied.size() : 0);
    }
    if (wanted.find(':', wanted.rfind('/') + 1) == std::string::npos) {
        wanted += ":LATEST";
    }
    std::vector<std::string> otherTags;
    for (const std::filesystem::path& manifest : ollamaManifests()) {
        const std::string stored = upperCase(ollamaName(manifest));
        if (stored == wanted) {
            return manifest;
        }
        if (stored.starts_with(wanted.substr(0, wanted.rfind(':') + 1))) {
            otherTags.push_back(ollamaName(manifest));
        }
    }
    if (!otherTags.empty() && !parseHubId(name)) {
        throw Error(Core::tr("Ollama has no \"{}\" here.", name),
                    Core::tr("Choose {}, or pull it with Ollama.", fmt::join(otherTags, Core::tr(" or "))));
    }
    return std::nullopt;
}

std::string closedStoreAdvice() {
    for (const std::filesystem::path& store : ollamaStores()) {
        std::error_code failure;
        const std::filesystem::directory_iterator listing(store / "manifests", failure);
        if (failure == std::errc::permission_denied) {
            return Core::tr(" Ollama's store in {} cannot be read: join the group that owns it.",
                            store.string());
        }
    }
    return {};
}

} // namespace lamella::hub
