#pragma once

#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"

// What the commands that explain one token have in common.
namespace lamella::cli {

/// MODEL, INPUT, `--token`, then `own`, `--csv`, and the options for edits, devices and JSON.
std::vector<Options> replayOptions(const Options& own, const std::string& csvHelp);

/// The options have been checked, and the model's files opened, but no weights have been loaded.
struct TokenQuestion {
    explicit TokenQuestion(const Arguments& arguments);

    /// An option that names a token by its id. Throws an Error for one that the model lacks.
    std::optional<TokenId> token(const Arguments& arguments, const std::string& name) const;
    std::string quoted(TokenId id) const;
    std::uint32_t position() const { return static_cast<std::uint32_t>(tokens.size()) - 1; }

    SessionOptions deviceSettings;
    ModelEdits edits;
    std::shared_ptr<const Model> model;
    /// They end at the one that is asked about.
    Tokens tokens;
};

/// The model has read the tokens, with the edits, and replayed the last.
struct ReplayedToken {
    explicit ReplayedToken(const TokenQuestion& question);

    Session session;
    Sequence sequence;
    Trace trace;
    double replayMilliseconds = 0;
};

} // namespace lamella::cli
