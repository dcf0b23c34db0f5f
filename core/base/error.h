#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <string>

namespace lamella {

/// Anything a user can be told about. `what()` is one paragraph: the file, what failed, what to do.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& problem, const std::string& advice = {});
    Error(const std::filesystem::path& file, const std::string& problem, const std::string& advice);
};

/// Thrown by long work whose stop token was triggered.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Cancelled."; }
};

} // namespace lamella
