#include "analysis/best_of_export.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/pair_options.h"
#include "cli/reply.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lamella::cli {
namespace {

constexpr std::uint32_t usualAnswers = 8;

std::vector<std::uint32_t> readPicks(const Arguments& arguments, std::uint32_t count) {
    if (!arguments.has("--picks")) {
        return {};
    }
    std::vector<std::uint32_t> picks;
    for (const std::string& field : fieldsOf(*arguments.text("--picks"))) {
        const auto pick = parseCount(field);
        if (!pick || *pick >= count) {
            refuseValue("--picks", field, fmt::format("answers from 0 to {} between commas", count - 1));
        }
        picks.push_back(*pick);
    }
    if (!arguments.has("--seed")) {
        throw UsageError("--picks needs the --seed of the run that they were picked from.");
    }
    return picks;
}

Judge readJudge(const Arguments& arguments) {
    const bool hasPicks = arguments.has("--picks");
    const bool hasReference = arguments.has("--reference");
    const auto judge = arguments.choice("--judge", allJudges);
    if (!judge) {
        return hasPicks ? Judge::Hand : hasReference ? Judge::Reward : Judge::Likelihood;
    }
    if ((*judge == Judge::Reward && !hasReference) || (*judge == Judge::Hand && !hasPicks)) {
        throw UsageError(fmt::format("--judge {} needs {}.", nameOf(*judge),
                                     *judge == Judge::Hand ? "--picks" : "--reference"));
    }
    return *judge;
}

/// All that the command has worked out.
struct JudgedAnswers {
    const Model& model;
    const Tokens& prompt;
    std::uint64_t seed;
    const SampledAnswers& answers;
    std::vector<AnswerRanking> rankings;
    const AnswerRanking& chosen;
};

Json jsonOf(const JudgedAnswers& judged) {
    const std::vector<std::uint32_t> firsts = firstCopies(judged.answers);
    Json candidates = Json::array();
    for (std::uint32_t index = 0; index < judged.answers.size(); ++index) {
        const SampledAnswer& answer = judged.answers[index];
        candidates.push_back({{"ids", answer.tokens},
                              {"text", judged.model.hasTokenizer() ? Json(answer.text) : Json()},
                              {"logprob", answer.logProbability()},
                              {"stop_reason", jsonNameOf(answer.stopReason.value())},
                              {"seed", judged.seed + index},
                              {"duplicate_of", firsts[index] == index ? Json() : Json(firsts[index])}});
    }
    Json judges = Json::object();
    for (const AnswerRanking& ranking : judged.rankings) {
        judges[std::string(nameOf(ranking.judge))] = {
            {"winner", ranking.winner ? Json(*ranking.winner) : Json()},
            {"scores", ranking.scores},
            {"places", ranking.places},
            {"length_correlation", jsonOrNull(ranking.lengthCorrelation)}};
    }
    return {{"prompt_ids", judged.prompt},
            {"seed", judged.seed},
            {"candidates", candidates},
            {"judge", nameOf(judged.chosen.judge)},
            {"winner", judged.chosen.winner ? Json(*judged.chosen.winner) : Json()},
            {"judges", judges}};
}

void printJudged(const JudgedAnswers& judged) {
    const std::vector<std::uint32_t> firsts = firstCopies(judged.answers);
    std::vector<Row> rows{{"Answer", "Copies", "Tokens"}};
    for (const std::uint32_t index : judged.chosen.order) {
        const SampledAnswer& answer = judged.answers[index];
        print(fmt::format("#{}{}\n{}\n\n", index, answer.isCutOff() ? ", cut off" : "",
                          judged.model.hasTokenizer() ? answer.text
                                                      : fmt::format("{}", fmt::join(answer.tokens, ","))));
        rows.push_back({fmt::format("#{}", index), formatCount(std::ranges::count(firsts, index)),
                        formatCount(answer.tokens.size())});
    }
    rows.push_back({"Winner", "", ""});
    rows.push_back({"Correlation with length", "", ""});
    for (const AnswerRanking& ranking : judged.rankings) {
        auto row = rows.begin();
        (row++)->emplace_back(nameOf(ranking.judge));
        for (const std::uint32_t index : judged.chosen.order) {
            (row++)->push_back(fmt::format("{:.3f}", ranking.scores[index]));
        }
        (row++)->push_back(ranking.winner ? fmt::format("#{}", *ranking.winner) : "a tie");
        row->push_back(ranking.lengthCorrelation ? fmt::format("{:+.2f}", *ranking.lengthCorrelation)
                                                 : "none");
    }
    printTable("<" + std::string(rows.front().size() - 1, '>'), rows);
    print(fmt::format("\nIn order of {}. To sample these again, pass --seed {}.\n",
                      nameOf(judged.chosen.judge), judged.seed));
}

std::vector<AnswerScore> readWithBar(Session& session, Sequence& sequence, const Tokens& prompt,
                                     const SampledAnswers& answers) {
    const Task task("Scoring", formatCount);
    return readAnswers(session, sequence, prompt, answers, task.progress());
}

void runBestOf(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const ModelEdits edits = readEdits(arguments);
    checkSamplingOptions(arguments);
    const std::uint32_t count = arguments.count("--n", 1, mostAnswers).value_or(usualAnswers);
    const Judging judging{readBeta(arguments), readPicks(arguments, count)};
    const Judge judge = readJudge(arguments);
    const Input input(arguments);

    const bool needsText = arguments.has("--pairs") || arguments.has("--reference");
    const auto model = openModel(arguments, needsText ? TokenizerNeed::Required : input.tokenizerNeed());
    const auto reference = arguments.has("--reference") ? openModelNamed(arguments, "--reference") : nullptr;
    if (reference) {
        requireSameVocabulary(*model, *reference);
    }
    GenerationOptions options = readSamplingOptions(arguments, *model);
    if (options.sampling.temperature == 0 && !arguments.has("--temperature")) {
        // A greedy model would write one answer N times.
        options.sampling.temperature = 1;
    }
    const Tokens prompt = input.idsFor(*model);

    SampledAnswers answers;
    BySide<std::vector<AnswerScore>> scores;
    {
        Session session = startSession(model, deviceSettings, prompt.size());
        Sequence sequence = editedSequence(session, edits);
        answers =
            sampleAnswers(session, sequence, prompt, count, options, Task("Writing", formatCount).progress());
        if (reference) {
            scores.first = readWithBar(session, sequence, prompt, answers);
        }
    }
    if (reference) {
        Session session = startSession(reference, deviceSettings, contextFor(prompt, answers));
        Sequence sequence;
        scores.second = readWithBar(session, sequence, prompt, answers);
        setLogRatios(answers, scores);
    }

    const AnswerRanking ranking = rankAnswers(judge, answers, judging);
    const JudgedAnswers judged{
        *model, prompt, options.sampling.seed, answers, rankByEachJudge(answers, judging), ranking};
    // Before the files, since there may be no pairs to write.
    wantsJson(arguments) ? printJson(jsonOf(judged)) : printJudged(judged);
    if (const auto path = arguments.text("--csv")) {
        answerTable(answers, judged.seed, judging).save(*path);
    }
    if (const auto path = arguments.text("--pairs")) {
        const PairPrompt asked = input.isChat()
                                     ? chatAsSeen(*model, input.messages())
                                     : input.encode(model->tokenizer, {}, {}, model->spec.vocab).text;
        savePairs(preferencePairs(asked, answers, ranking), *path);
    }
}

} // namespace

Command bestOfCommand() {
    const Options own{
        {"--n", "N", fmt::format("How many answers to sample (default: {})", usualAnswers)},
        {"--judge", "NAME",
         "likelihood, per-token, reward or hand (default: hand with --picks, reward with --reference)"},
        {"--reference", "MODEL", "The model that the DPO reward is measured against"},
        {"--picks", "3,0", "Your own ranking, the best first, of an earlier run's answers. Needs its --seed"},
        outputOption("--pairs", "Also write the winner against each other answer, as JSON Lines for TRL"),
        outputOption("--csv", "Also write a row for each answer, as CSV")};
    return {"best-of",
            "Sample several answers as one batch, and rank them",
            {modelOption(), inputOptions(), own, betaOption(), samplingOptions(), editOptions(),
             deviceOptions(), jsonOption()},
            runBestOf};
}

} // namespace lamella::cli
