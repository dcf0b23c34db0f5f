#include "io/settings.h"

#include "base/files.h"
#include "base/wording.h"

namespace lamella {

Settings::Settings(nlohmann::json object, std::string prefix)
    : object_(std::move(object)), prefix_(std::move(prefix)) {
    if (!object_.is_object()) {
        throw Error(Core::tr("It holds something else where an object of settings belongs."));
    }
}

const nlohmann::json& Settings::raw(const std::string& key) const {
    static const nlohmann::json absent;
    const auto found = object_.find(*read_.insert(prefix_ + key).first);
    return found == object_.end() ? absent : *found;
}

std::optional<std::string> Settings::unreadKey() const {
    for (const auto& entry : object_.items()) {
        if (entry.key().starts_with(prefix_) && !read_.contains(entry.key())) {
            return entry.key();
        }
    }
    return std::nullopt;
}

nlohmann::json readJsonObject(const std::filesystem::path& file) {
    nlohmann::json object = readJson(file);
    if (!object.is_object()) {
        throw Error(file, Core::tr("holds something else where an object of settings belongs."),
                    Core::tr("Download it again."));
    }
    return object;
}

Error unsupported(const std::string& what) {
    return Error(Core::tr("Lamella does not run {}.", what),
                 Core::tr("Choose a dense Llama, SmolLM2, TinyLlama, Mistral, Qwen2 or Qwen3 model."));
}

} // namespace lamella
