#include "text/chat_template.h"

#include "base/error.h"
#include "base/files.h"
#include "base/wording.h"

#include <nlohmann/json.hpp>

namespace lamella {

std::vector<Message> readMessages(const std::filesystem::path& path) {
    const auto refuse = [&](const std::string& problem) {
        throw Error(path, problem,
                    Core::tr("Write a list such as {}.", R"([{"role": "user", "content": "Hello"}])"));
    };
    const nlohmann::json file = readJson(path);
    const nlohmann::json& list = file.contains("messages") ? file["messages"] : file;
    for (const char* field : {"system", "tools", "functions", "documents"}) {
        if (file.contains(field) && !file[field].empty()) {
            refuse(Core::tr("has the field \"{}\", which Lamella does not support.", field));
        }
    }
    if (!list.is_array() || list.empty()) {
        refuse(list.is_array() ? Core::tr("has no messages.") : Core::tr("is not a list of messages."));
    }
    std::vector<Message> messages;
    for (const auto& entry : list) {
        const std::size_t number = messages.size() + 1;
        for (const char* field : {"role", "content"}) {
            if (!entry.contains(field) || !entry[field].is_string()) {
                refuse(Core::tr("message {} needs \"{}\" as a string.", number, field));
            }
        }
        // A template would read fields such as tool_calls, so leaving them out would change the prompt.
        for (const auto& field : entry.items()) {
            if (field.key() != "role" && field.key() != "content" && !field.value().empty()) {
                refuse(Core::tr("message {} has the field \"{}\", which Lamella does not support.", number,
                                field.key()));
            }
        }
        messages.push_back({entry["role"], entry["content"]});
    }
    return messages;
}

} // namespace lamella
