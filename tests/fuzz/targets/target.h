#pragma once

#include "base/error.h"
#include "session/model.h"

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// An input is a few parts, usually files, with `partBreak` between them. docs/testing.md describes each.
namespace lamella::fuzz {

inline constexpr std::string_view partBreak = "\n@@\n";

/// What it does not have is empty.
struct Parts : std::vector<std::string> {
    using vector::vector;

    static Parts of(std::string_view input);
    std::string joined() const;
    std::string_view operator()(std::size_t index) const;
};

struct Target {
    std::string_view name;
    /// Returns if the input is accepted, and throws an Error if it is refused. Anything else is a finding.
    void (*read)(const Parts& parts, const std::filesystem::path& scratch);
    /// All are accepted.
    std::vector<Parts> seeds;
    /// Keys and keywords that the seeds lack, with spaces between.
    std::string_view words;

    /// Whether it was accepted. `scratch` is a folder of the caller's own.
    bool run(std::string_view input, const std::filesystem::path& scratch) const;
};

Target ggufTarget();
Target safetensorsTarget();
Target tokenizerTarget();
Target jinjaTarget();
Target chatTarget();
Target scenariosTarget();

const std::vector<Target>& targets();
const Target& targetNamed(std::string_view name);

/// Throws a `std::logic_error` unless `holds`.
void require(bool holds, const char* promise);
/// For a step that may be refused while the rest goes on.
bool attempt(const std::function<void()>& step);
/// For a step that has no right to be refused.
void insist(const char* promise, const std::function<void()>& step);

/// Writes the file, or with no contents removes it.
void place(const std::filesystem::path& file, std::string_view contents);

const std::shared_ptr<const Model>& sampleModel();

} // namespace lamella::fuzz
