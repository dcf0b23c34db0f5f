#include "analysis/preference.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/pair_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"
#include "text/unicode.h"

namespace lamella::cli {
namespace {

Json answerJson(const BySide<AnswerScore>& answer) {
    return {{"ids", answer.first.tokens},
            {"policy", answer.first.logProbabilities},
            {"reference", answer.second.logProbabilities}};
}

void printAnswer(const std::string& name, const BySide<AnswerScore>& answer, double ratio,
                 const Tokenizer& tokenizer) {
    const auto rowOf = [](const std::string& label, double policy, double reference, double logRatio) {
        return Row{label, fmt::format("{:.4f}", policy), fmt::format("{:.4f}", reference),
                   fmt::format("{:+.4f}", logRatio)};
    };
    const std::vector<double> ratios = logRatiosOf(answer);
    std::vector<Row> rows{{name, "Policy", "Reference", "Log ratio"}};
    for (std::size_t index = 0; index < ratios.size(); ++index) {
        rows.push_back(rowOf(quotedPiece(tokenizer.displayPiece(answer.first.tokens[index])),
                             answer.first.logProbabilities[index], answer.second.logProbabilities[index],
                             ratios[index]));
    }
    rows.push_back(rowOf("Whole answer", answer.first.total(), answer.second.total(), ratio));
    printTable("<>>>", rows);
    print("\n");
}

void runPrefer(const Arguments& arguments) {
    const SessionOptions options = readDeviceOptions(arguments);
    const double beta = readBeta(arguments);
    const Input input(arguments);
    for (const char* answer : {"--chosen", "--rejected"}) {
        requireUtf8(*arguments.text(answer), answer);
    }

    const BySide<ModelSetup> setups{{openModelNamed(arguments, "POLICY"), options},
                                    {openModelNamed(arguments, "REFERENCE"), options}};
    const Model& policy = *setups.first.model;
    const PreferenceInput tokens{input.idsFor(policy), answerTokens(policy, *arguments.text("--chosen")),
                                 answerTokens(policy, *arguments.text("--rejected"))};
    ModelPair pair = startPair(arguments, setups, tokens.length());
    Task task("Scoring", formatCount);
    const Preference preference = scorePreference(pair, tokens, task.progress());
    task.hideBar();

    if (const auto path = arguments.text("--csv")) {
        tableOf(preference, policy.tokenizer).save(*path);
    }
    const DpoTerms terms = preference.terms(beta);
    if (wantsJson(arguments)) {
        printJson(
            {{"policy", {{"chosen", terms.policy.chosen}, {"rejected", terms.policy.rejected}}},
             {"reference", {{"chosen", terms.reference.chosen}, {"rejected", terms.reference.rejected}}},
             {"delta", terms.delta},
             {"beta", terms.beta},
             {"margin", terms.margin},
             {"loss", terms.loss},
             {"prompt_ids", tokens.prompt},
             {"tokens",
              {{"chosen", answerJson(preference.chosen)}, {"rejected", answerJson(preference.rejected)}}}});
        return;
    }
    printAnswer("Chosen", preference.chosen, terms.ratio.chosen, policy.tokenizer);
    printAnswer("Rejected", preference.rejected, terms.ratio.rejected, policy.tokenizer);
    printTable("<>", {{"Delta, the chosen log ratio less the rejected", fmt::format("{:+.4f}", terms.delta)},
                      {fmt::format("Margin, {} times delta", beta), fmt::format("{:+.4f}", terms.margin)},
                      {"Loss", fmt::format("{:.4f}", terms.loss)},
                      {"Loss of the reference itself", fmt::format("{:.4f}", dpoLoss(0))}});
}

} // namespace

Command preferCommand() {
    const Options own{{"--chosen", "TEXT", "The preferred answer", Presence::Required},
                      {"--rejected", "TEXT", "The other answer", Presence::Required}};
    return {"prefer",
            "Work out DPO's margin and loss for a prompt and two answers",
            {twoModelOptions({"POLICY", "The tuned model, whose tokenizer and template make the tokens"},
                             {"REFERENCE", "The model that it is measured against"}),
             inputOptions(), own, betaOption(), csvOption(), inTurnOption(), deviceOptions(), jsonOption()},
            runPrefer};
}

} // namespace lamella::cli
