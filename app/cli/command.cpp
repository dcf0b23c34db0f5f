#include "cli/command.h"

#include "base/whole_file.h"

#include <algorithm>
#include <set>

namespace lamella::cli {
namespace {

bool mayNameFile(const Option& option) {
    const std::set<std::string> kinds{"FILE", "PATH", "MODEL"};
    return !option.name.starts_with("--") || kinds.contains(option.value);
}

/// Empty for a path that leads nowhere.
std::filesystem::path resolvedPath(const std::string& typed) {
    std::error_code failure;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(typed, failure), failure);
}

} // namespace

void checkOutputs(const Command& command, const Arguments& arguments) {
    Options files;
    for (const Options& group : command.optionGroups) {
        std::ranges::copy_if(group, std::back_inserter(files), [&](const Option& option) {
            return mayNameFile(option) && arguments.has(option.name);
        });
    }
    for (const Option& output : files) {
        if (!output.isOutput) {
            continue;
        }
        const std::string path = *arguments.text(output.name);
        requireWritable(path);
        for (const Option& other : files) {
            const bool updates = output.name == "--save" && other.name == "--open";
            if (&other != &output && !updates &&
                resolvedPath(*arguments.text(other.name)) == resolvedPath(path)) {
                throw UsageError(
                    fmt::format("{} would replace {}, the file of {}.", output.name, path, other.name));
            }
        }
    }
}

} // namespace lamella::cli
