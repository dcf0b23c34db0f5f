#pragma once

#include "base/error.h"
#include "session/model_edit.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

// A list of edits as JSON, in a saved chat or a file of its own. docs/chat-format.md describes it.
namespace lamella {

/// A kind or a field that this release lacks. `what()` names it.
class UnknownEdit : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

nlohmann::ordered_json storedEdits(const ModelEdits& edits);
ModelEdits editsIn(const nlohmann::ordered_json& list);

/// A file that holds the list alone, or a saved chat. Throws an Error that names `file`.
ModelEdits parseEdits(std::string_view bytes, const std::filesystem::path& file);
std::string serialiseEdits(const ModelEdits& edits);

} // namespace lamella
