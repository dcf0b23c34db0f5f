#include "analysis/presets.h"

#include "analysis/memory/model_json.h"
#include "base/error.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/wording.h"

namespace lamella {

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        std::vector<Preset> read;
        for (const nlohmann::json& entry : readJson(resourceFolder() / "presets.json")) {
            const Settings keys(entry);
            auto id = keys.get<std::string>("id");
            read.push_back({modelFromJson(keys), std::move(id)});
        }
        return read;
    }();
    return all;
}

const Preset& findPreset(std::string_view id) {
    std::string known;
    for (const Preset& preset : presets()) {
        if (preset.id == id) {
            return preset;
        }
        known += (known.empty() ? "" : ", ") + preset.id;
    }
    throw Error(Core::tr("There is no preset '{}'.", id), Core::tr("Choose one of {}.", known));
}

} // namespace lamella
