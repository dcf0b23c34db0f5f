#include "cli/command.h"
#include "cli/task.h"
#include "cli/terminal.h"

#include <CLI/CLI.hpp>

#include <new>
#include <set>
#include <span>

namespace lamella::cli {
namespace {

void declareCommand(CLI::App& program, const Command& command) {
    CLI::App* parser = program.add_subcommand(command.name, command.summary);
    for (const Options& group : command.optionGroups) {
        for (const Option& option : group) {
            CLI::Option* declared = option.value.empty()
                                        ? parser->add_flag(option.name)->disable_flag_override()
                                        : parser->add_option(option.name);
            declared->description(option.help)->type_name(option.value);
            declared->required(option.presence == Presence::Required);
            if (option.presence == Presence::Repeatable) {
                declared->take_all();
            }
        }
    }
}

Arguments argumentsOf(const CLI::App& parser) {
    Arguments arguments;
    for (const CLI::Option* option : parser.parse_order()) {
        arguments.values[option->get_name()] = option->results();
    }
    return arguments;
}

/// Last word first, as CLI11 takes them. It would give `--prompt=` the next word as its value.
std::vector<std::string> wordsToParse(std::span<char*> typed, const std::vector<Command>& commands) {
    std::set<std::string> takesValue;
    for (const Command& command : commands) {
        for (const Options& group : command.optionGroups) {
            for (const Option& option : group) {
                if (option.name.starts_with("--") && !option.value.empty()) {
                    takesValue.insert(option.name);
                }
            }
        }
    }
    std::vector<std::string> words;
    bool isValue = false;
    for (const std::string word : typed) {
        if (!isValue && word.ends_with('=') && takesValue.contains(word.substr(0, word.size() - 1))) {
            words.insert(words.end(), {word.substr(0, word.size() - 1), ""});
        } else {
            words.push_back(word);
        }
        isValue = !isValue && takesValue.contains(word);
    }
    return {words.rbegin(), words.rend()};
}

void runCommandLine(int argc, char** argv) {
    const std::vector<Command> commands{
        devicesCommand(), infoCommand(),  tokenizeCommand(), generateCommand(),  chatCommand(),
        traceCommand(),   scoreCommand(), lensCommand(),     attributeCommand(), flowCommand(),
        headsCommand(),   patchCommand(), compareCommand(),  preferCommand(),    bestOfCommand(),
        needleCommand(),  planCommand(),  benchCommand(),    pullCommand(),      modelsCommand()};
    CLI::App program("Run a Llama-family model, look inside it, and plan its memory.", "lamella-cli");
    program.set_version_flag("--version", "Lamella " LAMELLA_VERSION);
    program.require_subcommand(0, 1);
    for (const Command& command : commands) {
        declareCommand(program, command);
    }
    try {
        program.parse(wordsToParse(std::span(argv, argc).subspan(1), commands));
    } catch (const CLI::CallForVersion& version) {
        print(std::string(version.what()) + "\n");
        return;
    } catch (const CLI::Success&) {
        print(program.help());
        return;
    } catch (const CLI::ParseError& error) {
        throw UsageError(std::string(error.what()) + ".");
    }
    for (const Command& command : commands) {
        if (program.got_subcommand(command.name)) {
            const Arguments arguments = argumentsOf(*program.get_subcommand(command.name));
            checkOutputs(command, arguments);
            command.run(arguments);
            return;
        }
    }
    throw UsageError("Give a command, for example: lamella-cli chat sample.");
}

} // namespace
} // namespace lamella::cli

int main(int argc, char** argv) {
    namespace cli = lamella::cli;
    try {
        cli::handleSignals();
        cli::runCommandLine(argc, argv);
        return 0;
    } catch (const cli::UsageError& error) {
        cli::note(std::string(error.what()) + " Add --help to see the commands and their options.");
        return 2;
    } catch (const std::bad_alloc&) {
        cli::note("There is not enough memory. Use a smaller model or a shorter input.");
    } catch (const std::exception& error) {
        cli::note(error.what());
    }
    return 1;
}
