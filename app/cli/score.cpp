#include "analysis/scoring.h"
#include "base/units.h"
#include "base/whole_file.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"
#include "io/safetensors.h"

#include <array>
#include <cmath>

namespace lamella::cli {
namespace {

void printScore(const Score& score, const Tokens& tokens, const Tokenizer& tokenizer) {
    std::vector<Row> rows{{"Position", "Log-probability", "Probability", "Token"},
                          {"0", "", "", quotedPiece(tokenizer.displayPiece(tokens.front()))}};
    for (std::size_t position = 1; position < tokens.size(); ++position) {
        const double logProbability = score.logProbabilities[position - 1];
        rows.push_back({std::to_string(position), fmt::format("{:.4f}", logProbability),
                        formatPercent(std::exp(logProbability)),
                        quotedPiece(tokenizer.displayPiece(tokens[position]))});
    }
    printTable(">>><", rows);
    print(score.perplexity ? fmt::format("\nPerplexity {:.4f}\n", *score.perplexity)
                           : "\nA perplexity needs at least two tokens.\n");
}

/// A long text's logits are far larger than its model, so each row goes straight to the file.
Score scoreIntoFile(Session& session, Sequence& sequence, const Tokens& tokens, const std::string& path,
                    const Progress& progress) {
    Score score;
    writeWholeFile(path, [&](std::ostream& file) {
        writeSafetensorsHeader(
            file, std::array{NamedTensor{"logits", {tokens.size(), session.model().spec.vocab}}});
        score = scoreTokens(session, sequence, tokens, progress,
                            [&](std::uint32_t, std::span<const float> logits) { writeFloats(file, logits); });
    });
    return score;
}

void runScore(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const ModelEdits edits = readEdits(arguments);
    const auto logitsFile = arguments.text("--logits");
    const Input input(arguments);

    const auto model = openModel(arguments, input.tokenizerNeed());
    const Tokens tokens = input.idsFor(*model);
    Session session = startSession(model, deviceSettings, tokens.size());
    Sequence sequence = editedSequence(session, edits);
    Task task("Scoring", formatCount);
    const Score score = logitsFile ? scoreIntoFile(session, sequence, tokens, *logitsFile, task.progress())
                                   : scoreTokens(session, sequence, tokens, task.progress());
    task.hideBar();

    if (wantsJson(arguments)) {
        printJson({{"ids", tokens},
                   {"logprobs", score.logProbabilities},
                   {"perplexity", jsonOrNull(score.perplexity)}});
    } else {
        printScore(score, tokens, model->tokenizer);
    }
}

} // namespace

Command scoreCommand() {
    const Options own{outputOption("--logits", "Also write the logits at every position, as safetensors")};
    return {"score",
            "Show how likely the model finds each token of an input",
            {modelOption(), inputOptions(), own, editOptions(), deviceOptions(), jsonOption()},
            runScore};
}

} // namespace lamella::cli
