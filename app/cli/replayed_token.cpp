#include "cli/replayed_token.h"

#include "base/timing.h"
#include "base/units.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {

std::vector<Options> replayOptions(const Options& own, const std::string& csvHelp) {
    return {modelOption(),
            inputOptions(),
            {{"--token", "N", "The position that is read, from 0 (default: the last)"}},
            own,
            {outputOption("--csv", csvHelp)},
            editOptions(),
            deviceOptions(),
            jsonOption()};
}

TokenQuestion::TokenQuestion(const Arguments& arguments)
    : deviceSettings(readDeviceOptions(arguments)), edits(readEdits(arguments)) {
    const auto asked = arguments.count("--token");
    const Input input(arguments);
    model = openModel(arguments, input.tokenizerNeed());
    checkEdits(edits, model->spec);
    tokens = input.idsFor(*model);
    requireIndex("token at position", asked.value_or(0), tokens.size());
    tokens.resize(asked.value_or(position()) + std::size_t{1});
}

std::optional<TokenId> TokenQuestion::token(const Arguments& arguments, const std::string& name) const {
    const std::optional<TokenId> id = arguments.count(name);
    requireIndex("token", id.value_or(0), model->spec.vocab);
    return id;
}

std::string TokenQuestion::quoted(TokenId id) const {
    return quotedPiece(model->tokenizer.displayPiece(id));
}

ReplayedToken::ReplayedToken(const TokenQuestion& question)
    : session(startSession(question.model, question.deviceSettings, question.tokens.size())) {
    Task task("Reading", formatCount);
    sequence = editedSequence(session, question.edits, task.progress());
    session.prefill(sequence, std::span(question.tokens).first(question.position()), task.progress());
    replayMilliseconds = millisecondsFor([&] {
        trace = session.inspect(sequence, question.tokens, question.position(), {}, task.progress());
    });
}

} // namespace lamella::cli
