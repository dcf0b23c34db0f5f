#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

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

    std::vector<std::string> pieces;
    for (const TokenId id : encoded.ids) {
        pieces.push_back(tokenizer.displayPiece(id));
    }
    if (wantsJson(arguments)) {
        printJson({{"ids", encoded.ids}, {"pieces", pieces}, {"text", encoded.text}});
        return;
    }
    std::vector<Row> rows{{"Position", "Id", "Token"}};
    for (std::size_t position = 0; position < pieces.size(); ++position) {
        rows.push_back(
            {std::to_string(position), std::to_string(encoded.ids[position]), quotedPiece(pieces[position])});
    }
    printTable(">><", rows);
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
