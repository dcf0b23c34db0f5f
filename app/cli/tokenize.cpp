#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <fmt/ranges.h>

namespace lamella::cli {
namespace {

/// By id, for those in `ids`. A book has millions of tokens, and few that differ.
std::vector<std::string> spelledPieces(const Tokenizer& tokenizer, const Tokens& ids,
                                       const std::function<std::string(const std::string&)>& spell) {
    std::vector<std::string> pieces(tokenizer.size());
    for (const TokenId id : ids) {
        if (pieces.at(id).empty()) {
            pieces[id] = spell(tokenizer.displayPiece(id));
        }
    }
    return pieces;
}

/// Joined as text, since a `Json` of them takes a hundred bytes a token.
void printTokensAsJson(const Tokenizer& tokenizer, const EncodedInput& encoded) {
    const std::vector<std::string> pieces = spelledPieces(tokenizer, encoded.ids, jsonText);
    std::string list;
    for (const TokenId id : encoded.ids) {
        list.append(list.empty() ? "" : ",").append(pieces[id]);
    }
    print(fmt::format(R"({{"ids":[{}],"pieces":[)", fmt::join(encoded.ids, ",")));
    print(list);
    print(R"(],"text":)" + jsonText(encoded.text) + "}\n");
}

void printTokenTable(const Tokenizer& tokenizer, const Tokens& ids) {
    const std::vector<std::string> pieces = spelledPieces(tokenizer, ids, quotedPiece);
    printTable(">><", ids.size() + 1, [&](std::size_t row) {
        return row == 0 ? Row{"Position", "Id", "Token"}
                        : Row{std::to_string(row - 1), std::to_string(ids[row - 1]), pieces[ids[row - 1]]};
    });
}

void runTokenize(const Arguments& arguments) {
    const Input input(arguments);
    const Bos bos = arguments.has("--no-bos") ? Bos::Omitted : Bos::Added;
    if (bos == Bos::Omitted && !input.isRawText()) {
        throw UsageError("--no-bos goes with --prompt or --file: no BOS is added to any other input.");
    }
    const auto source = openModelSource(arguments, ModelFiles::WithoutWeights);
    const Tokenizer tokenizer = source->tokenizer();
    const EncodedInput encoded =
        input.encode(tokenizer, input.isChat() ? source->chatTemplate() : std::nullopt,
                     source->systemPrompt(), tokenizer.size(), bos);

    wantsJson(arguments) ? printTokensAsJson(tokenizer, encoded) : printTokenTable(tokenizer, encoded.ids);
}

} // namespace

Command tokenizeCommand() {
    const Options own{{"--no-bos", "", "Add no BOS token to raw text"}};
    return {"tokenize",
            "Split an input into tokens; needs no weights",
            {modelOption(), inputOptions(), own, jsonOption()},
            runTokenize};
}

} // namespace lamella::cli
