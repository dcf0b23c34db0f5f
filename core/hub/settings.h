#pragma once

#include <filesystem>
#include <string>
#include <vector>

// What the environment says, read as huggingface_hub, Ollama and LM Studio read it.
namespace lamella::hub {

std::filesystem::path cacheFolder();
/// Without a closing slash.
std::string endpoint();
/// Empty when the user has none.
std::string accessToken();
bool offline();
/// Where Ollama may keep its models, likeliest first.
std::vector<std::filesystem::path> ollamaStores();
/// Where LM Studio may keep its settings and, unless they say otherwise, its models.
std::vector<std::filesystem::path> lmStudioHomes();

/// Replaces a leading `~`, which no shell has expanded in a text field or a settings file.
std::filesystem::path expandHome(const std::string& path);

/// A file's one word, without the byte order mark or line ending that an editor adds. Empty if it is absent.
std::string readWord(const std::filesystem::path& path);

} // namespace lamella::hub
