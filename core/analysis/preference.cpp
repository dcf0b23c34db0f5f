#include "analysis/preference.h"

#include "base/wording.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace lamella {

double AnswerScore::total() const {
    return std::accumulate(logProbabilities.begin(), logProbabilities.end(), 0.0);
}

TokenId endOfTurnToken(const Model& model) {
    const Tokens& ends = model.endTokens;
    if (ends.empty()) {
        throw Error(model.folder, Core::tr("names no end token, so an answer cannot be closed."),
                    Core::tr("Give it an eos_token_id, or choose another model."));
    }
    if (model.chatTemplate) {
        const ChatPrompt chat =
            model.chatPrompt(std::vector<Message>{{"user", "a"}, {"assistant", "b"}}, false);
        const auto after = std::span(chat.ids).subspan(chat.turns.back().contentEnd);
        if (const auto end = std::ranges::find_first_of(after, ends); end != after.end()) {
            return *end;
        }
    }
    return ends.front();
}

Tokens answerTokens(const Model& model, std::string_view text) {
    Tokens tokens = model.tokenizer.encodeWithOffsets(text, {}, {{ByteRange{0, text.size()}}}).ids;
    tokens.push_back(endOfTurnToken(model));
    return tokens;
}

std::vector<AnswerScore> scoreAnswers(Session& session, Sequence& sequence, std::span<const TokenId> prompt,
                                      std::span<const Tokens> answers, const Progress& progress) {
    session.checkPrompt(prompt);
    std::uint64_t total = prompt.size();
    for (const Tokens& answer : answers) {
        total += answer.size();
    }
    const auto last = static_cast<std::uint32_t>(prompt.size() - 1);
    session.prefill(sequence, prompt.first(last), partOf(progress, 0, total));
    std::uint64_t done = prompt.size();
    std::vector<AnswerScore> scores;
    for (const Tokens& answer : answers) {
        AnswerScore& score = scores.emplace_back(AnswerScore{answer});
        Tokens whole(prompt.begin(), prompt.end());
        whole.insert(whole.end(), answer.begin(), answer.end());
        session.checkPrompt(whole);
        const auto read = [&](std::uint32_t position, std::span<const float> logits) {
            score.logProbabilities.push_back(logits[whole[position + 1]] - logSumExp(logits));
            progress.report(++done, total);
        };
        session.visitLogits(sequence, std::span(whole).first(whole.size() - 1), read, {.stop = progress.stop},
                            last);
    }
    return scores;
}

std::size_t PreferenceInput::length() const {
    return prompt.size() + std::max(chosen.size(), rejected.size());
}

DpoTerms Preference::terms(double beta) const {
    return dpoTerms({chosen.first.total(), rejected.first.total()},
                    {chosen.second.total(), rejected.second.total()}, beta);
}

Preference scorePreference(ModelPair& pair, const PreferenceInput& input, const Progress& progress) {
    const std::uint64_t each = input.prompt.size() + input.chosen.size() + input.rejected.size();
    Preference preference;
    for (const Side side : bothSides) {
        const ModelPair::Loaded loaded = pair.use(side, progress);
        const std::vector<AnswerScore> scores = scoreAnswers(
            loaded.session, loaded.sequence, input.prompt, std::array{input.chosen, input.rejected},
            partOf(progress, side == Side::First ? 0 : each, 2 * each));
        preference.chosen[side] = scores.front();
        preference.rejected[side] = scores.back();
    }
    return preference;
}

std::vector<double> logRatiosOf(const BySide<AnswerScore>& answer) {
    std::vector<double> ratios(answer.first.tokens.size());
    std::ranges::transform(answer.first.logProbabilities, answer.second.logProbabilities, ratios.begin(),
                           std::minus());
    return ratios;
}

CsvTable tableOf(const Preference& preference, const Tokenizer& tokenizer) {
    CsvTable table({"answer", "index", "id", "token", "policy_logprob", "reference_logprob", "log_ratio"});
    const auto add = [&](const char* name, const BySide<AnswerScore>& answer) {
        const std::vector<double> ratios = logRatiosOf(answer);
        for (std::size_t index = 0; index < ratios.size(); ++index) {
            const TokenId id = answer.first.tokens[index];
            table.add({name, index, id, tokenizer.displayPiece(id), answer.first.logProbabilities[index],
                       answer.second.logProbabilities[index], ratios[index]});
        }
    };
    add("chosen", preference.chosen);
    add("rejected", preference.rejected);
    return table;
}

} // namespace lamella
