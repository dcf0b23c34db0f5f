#pragma once

#include "cli/arguments.h"

#include <functional>
#include <string>
#include <vector>

namespace lamella::cli {

enum class Presence : std::uint8_t { Optional, Required, Repeatable };

struct Option {
    /// `--name`, or a word in capitals for a positional argument.
    std::string name;
    /// What the help calls its value; empty for a flag.
    std::string value;
    std::string help;
    Presence presence = Presence::Optional;
    /// Whether it names a file to write.
    bool isOutput = false;
};

inline Option outputOption(std::string name, std::string help, Presence presence = Presence::Optional) {
    return {std::move(name), "FILE", std::move(help), presence, true};
}

using Options = std::vector<Option>;

/// Commands are data, so that only `main.cpp` has to compile the parser.
struct Command {
    std::string name;
    std::string summary;
    std::vector<Options> optionGroups;
    std::function<void(const Arguments&)> run;
};

/// Throws an Error for an output that cannot be written, or that would replace another of the command's
/// files.
void checkOutputs(const Command& command, const Arguments& arguments);

Command attributeCommand();
Command benchCommand();
Command bestOfCommand();
Command chatCommand();
Command compareCommand();
Command devicesCommand();
Command flowCommand();
Command generateCommand();
Command headsCommand();
Command infoCommand();
Command lensCommand();
Command modelsCommand();
Command needleCommand();
Command patchCommand();
Command planCommand();
Command preferCommand();
Command pullCommand();
Command scoreCommand();
Command tokenizeCommand();
Command traceCommand();

} // namespace lamella::cli
