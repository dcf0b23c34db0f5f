#include "hub/settings.h"

#include "base/error.h"
#include "base/files.h"
#include "base/letter_case.h"
#include "base/wording.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>

namespace lamella::hub {
namespace {

/// The first of these variables that has a value.
std::string variable(std::initializer_list<const char*> names, const std::string& fallback = {}) {
    for (const char* name : names) {
        if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
            return value;
        }
    }
    return fallback;
}

std::string trimmed(std::string text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    text.erase(0, text.find_first_not_of(blanks));
    return text.erase(text.find_last_not_of(blanks) + 1);
}

std::filesystem::path huggingFaceHome() {
    return expandHome(variable({"HF_HOME"}, variable({"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface"));
}

} // namespace

std::filesystem::path cacheFolder() {
    return std::filesystem::absolute(
        expandHome(variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, huggingFaceHome() / "hub")));
}

std::string endpoint() {
    std::string address = trimmed(variable({"HF_ENDPOINT"}, "https://huggingface.co"));
    if (!address.starts_with("https://") && !address.starts_with("http://")) {
        throw Error(Core::tr("HF_ENDPOINT is not a web address."),
                    Core::tr("Begin it with https://, or unset it."));
    }
    return address.erase(address.find_last_not_of('/') + 1);
}

std::string accessToken() {
    std::string token = trimmed(variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}));
    if (token.empty()) {
        token = readWord(expandHome(variable({"HF_TOKEN_PATH"}, huggingFaceHome() / "token")));
    }
    if (!std::ranges::all_of(token, [](unsigned char letter) { return letter > ' ' && letter < 0x7f; })) {
        throw Error(Core::tr("The Hugging Face token is not one word of plain letters."),
                    Core::tr("Put only the token in HF_TOKEN, or in the token file, saved as UTF-8."));
    }
    return token;
}

bool offline() {
    const std::string value = lowerCase(trimmed(variable({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"})));
    return value == "1" || value == "true" || value == "yes" || value == "on";
}

std::vector<std::filesystem::path> ollamaStores() {
    if (const std::string chosen = variable({"OLLAMA_MODELS"}); !chosen.empty()) {
        return {std::filesystem::absolute(expandHome(chosen))};
    }
    return {expandHome("~/.ollama/models"), "/usr/share/ollama/.ollama/models"};
}

std::vector<std::filesystem::path> lmStudioHomes() {
    std::vector homes{expandHome("~/.lmstudio"), expandHome("~/.cache/lm-studio")};
    try {
        if (const std::string moved = readWord(expandHome("~/.lmstudio-home-pointer")); !moved.empty()) {
            homes.push_back(expandHome(moved));
        }
    } catch (const Error&) { // Another program's unreadable file must not hide the models that can be found.
    }
    return homes;
}

std::filesystem::path expandHome(const std::string& path) {
    return path == "~" || path.starts_with("~/") ? variable({"HOME"}, "~") + path.substr(1) : path;
}

std::string readWord(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) ? trimmed(readFile(path)) : std::string();
}

} // namespace lamella::hub
