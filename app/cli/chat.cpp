#include "base/platform.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/replier.h"
#include "cli/reply.h"
#include "cli/terminal.h"

#include <iostream>
#include <utility>

namespace lamella::cli {
namespace {

constexpr std::string_view fullContextAdvice =
    "Nothing was dropped. Type /new to start again, or run with a larger --context.";

class TerminalChat {
public:
    TerminalChat(Replier& replier, const GenerationOptions& options, ContentMarkup markup,
                 std::vector<Message> opening)
        : replier_(replier), options_(options), markup_(markup), opening_(std::move(opening)),
          messages_(opening_) {}

    void restart() { messages_ = opening_; }

    /// If it throws an Error before any of the reply is written, the conversation is as it was.
    void send(const std::string& text) {
        std::vector<Message> messages = messages_;
        messages.push_back({"user", text});
        const Tokens prompt = replier_.model().chatPrompt(messages, true, markup_).ids;
        if (prompt.size() >= replier_.context()) {
            throw Error(
                fmt::format("That message was not sent: with it the chat is {} tokens, and the context "
                            "of {} has no room for a reply.",
                            formatCount(prompt.size()), formatCount(replier_.context())),
                std::string(fullContextAdvice));
        }
        Generation generation = replier_.begin(prompt, options_);
        const auto keep = [&] {
            messages.push_back({"assistant", generation.text()});
            messages_ = std::move(messages);
            // One seed for every turn would repeat the same draws.
            ++options_.sampling.seed;
        };
        try {
            showReply(generation);
        } catch (const Error&) {
            if (!generation.text().empty()) {
                keep();
            }
            throw;
        }
        keep();
    }

private:
    void showReply(Generation& generation) {
        try {
            replier_.write(generation, Echo::On);
            replier_.noteRecovery();
            if (generation.stopReason() == StopReason::Context) {
                note(fmt::format("The reply stopped because the context of {} tokens is full. {}",
                                 formatCount(replier_.context()), fullContextAdvice));
            }
        } catch (const Cancelled&) {
            print(generation.text().empty() ? "\n" : "");
            note("Stopped. The reply so far stays in the chat.");
        }
    }

    Replier& replier_;
    GenerationOptions options_;
    ContentMarkup markup_;
    std::vector<Message> opening_;
    std::vector<Message> messages_;
};

void greet(const Session& session) {
    const Model& model = session.model();
    note(fmt::format("{} on {}", model.name, whereItRuns(session)));
    if (!model.description.empty()) {
        note(model.description);
    }
    for (const std::string& prompt : model.suggestedPrompts) {
        note("  Try: " + prompt);
    }
    note("/new starts again, /quit leaves, and Ctrl+C stops a reply.");
}

std::optional<std::string> readChatLine(bool atTerminal) {
    if (atTerminal) {
        std::fputs("\n> ", stderr);
    }
    // CRLF gives an empty line too, which is passed over.
    std::string line;
    for (char letter = 0; std::cin.get(letter) && letter != '\n' && letter != '\r';) {
        line += letter;
    }
    return std::cin || !line.empty() ? std::optional(line) : std::nullopt;
}

void runChat(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    checkSamplingOptions(arguments);
    std::vector<Message> opening;
    if (const auto system = arguments.text("--system")) {
        opening.push_back({"system", normalisedText(*system, "--system")});
    }
    const auto model = openModel(arguments, TokenizerNeed::Required);
    if (!model->chatTemplate) {
        throw Error(fmt::format("{} has no chat template.", model->name),
                    "Give it plain text to continue, with `lamella-cli generate --prompt`.");
    }
    Replier replier(model, deviceSettings);
    TerminalChat chat(replier, readSamplingOptions(arguments, *model), readContentMarkup(arguments),
                      std::move(opening));

    const bool atTerminal = isTerminal(stdin);
    if (atTerminal) {
        greet(*replier.session());
    }
    while (const auto line = readChatLine(atTerminal)) {
        try {
            std::string text = normalisedText(*line, "The message");
            text.erase(text.find_last_not_of(" \t") + 1);
            if (text == "/quit") {
                return;
            }
            if (text == "/new") {
                chat.restart();
            } else if (!text.empty()) {
                chat.send(text);
            }
        } catch (const Error& error) {
            // A script cannot react, and its later messages would be answered without this one.
            if (!atTerminal || std::ferror(stdout) != 0) {
                throw;
            }
            note(error.what());
        }
    }
}

} // namespace

Command chatCommand() {
    const Options own{{"--system", "TEXT", "The system message"}};
    return {"chat",
            "Talk to a model, one line a message",
            {modelOption(), own, parseSpecialOption(), samplingOptions(), deviceOptions()},
            runChat};
}

} // namespace lamella::cli
