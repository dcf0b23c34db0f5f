#include "analysis/best_of.h"

#include "base/units.h"
#include "base/wording.h"

#include <algorithm>
#include <list>
#include <map>
#include <numeric>

namespace lamella {
namespace {

/// An answer that is being written. Its Generation refers to its Sequence, so it stays where it was made.
struct AnswerWriter {
    AnswerWriter(Session& session, Sequence prefix, const Tokens& prompt, const GenerationOptions& options,
                 SampledAnswer& into)
        : sequence(std::move(prefix)), generation(session, sequence, prompt, options), answer(into) {}

    void write(std::span<const float> logits) {
        const WrittenToken token = generation.write(logits);
        answer.tokens.push_back(token.id);
        answer.text += token.text;
        answer.logProbabilities.push_back(logits[token.id] - logSumExp(logits));
        answer.stopReason = generation.stopReason();
    }

    Sequence sequence;
    Generation generation;
    SampledAnswer& answer;
};

void checkSampling(Session& session, Sequence& sequence, const Tokens& prompt, std::uint32_t count,
                   const GenerationOptions& options) {
    if (count == 0 || count > mostAnswers) {
        throw Error(Core::tr("{} answers are out of range.", formatCount(count)),
                    Core::tr("Ask for 1 to {}.", formatCount(mostAnswers)));
    }
    if (const auto reason = Generation(session, sequence, prompt, options).stopReason()) {
        throw Error(Core::tr("There is no room for an answer."),
                    reason == StopReason::Length
                        ? Core::tr("Allow at least one token.")
                        : Core::tr("The prompt fills the context: shorten it, or enlarge the context."));
    }
}

} // namespace

double SampledAnswer::logProbability() const {
    return std::accumulate(logProbabilities.begin(), logProbabilities.end(), 0.0);
}

SampledAnswers sampleAnswers(Session& session, Sequence& sequence, const Tokens& prompt, std::uint32_t count,
                             const GenerationOptions& options, const Progress& progress,
                             const std::function<void(const SampledAnswers&)>& onStep) {
    checkSampling(session, sequence, prompt, count, options);
    const std::span<const float> predicted = session.predict(sequence, prompt, progress);
    const std::vector<float> firstLogits(predicted.begin(), predicted.end());
    const std::uint64_t longest =
        std::min<std::uint64_t>(options.maxTokens, session.context() - prompt.size());

    SampledAnswers answers(count);
    std::list<AnswerWriter> writers;
    const auto dropFinished = [&] {
        writers.remove_if([](const AnswerWriter& writer) { return writer.answer.stopReason.has_value(); });
    };
    for (std::uint32_t begun = 0; begun < count || !writers.empty();) {
        progress.throwIfCancelled();
        // An answer that ends gives its place, and its pages, to one that has not begun.
        for (; begun < count && writers.size() < Session::batchRows; ++begun) {
            GenerationOptions own = options;
            own.sampling.seed += begun;
            writers.emplace_back(session, sequence, prompt, own, answers[begun]).write(firstLogits);
            dropFinished();
        }
        std::vector<AnswerWriter*> rows;
        std::vector<Sequence*> sequences;
        Tokens latest;
        for (AnswerWriter& writer : writers) {
            rows.push_back(&writer);
            sequences.push_back(&writer.sequence);
            latest.push_back(writer.answer.tokens.back());
        }
        session.decode(
            sequences, latest,
            [&](std::uint32_t row, std::span<const float> logits) { rows[row]->write(logits); }, progress);
        dropFinished();

        std::uint64_t done = 0;
        for (const SampledAnswer& answer : answers) {
            done += answer.stopReason ? longest : answer.tokens.size();
        }
        progress.report(done, longest * count);
        if (onStep) {
            onStep(answers);
        }
    }
    return answers;
}

std::vector<std::uint32_t> firstCopies(std::span<const SampledAnswer> answers) {
    std::map<Tokens, std::uint32_t> seen;
    std::vector<std::uint32_t> firsts(answers.size());
    for (std::uint32_t index = 0; index < answers.size(); ++index) {
        firsts[index] = seen.try_emplace(answers[index].tokens, index).first->second;
    }
    return firsts;
}

std::size_t contextFor(const Tokens& prompt, std::span<const SampledAnswer> answers) {
    std::size_t longest = 0;
    for (const SampledAnswer& answer : answers) {
        longest = std::max(longest, answer.tokens.size());
    }
    return prompt.size() + longest;
}

std::vector<AnswerScore> readAnswers(Session& session, Sequence& sequence, const Tokens& prompt,
                                     std::span<const SampledAnswer> answers, const Progress& progress) {
    std::vector<Tokens> different;
    for (const SampledAnswer& answer : answers) {
        if (std::ranges::find(different, answer.tokens) == different.end()) {
            different.push_back(answer.tokens);
        }
    }
    const std::vector<AnswerScore> read = scoreAnswers(session, sequence, prompt, different, progress);
    std::vector<AnswerScore> scores;
    scores.reserve(answers.size());
    for (const SampledAnswer& answer : answers) {
        scores.push_back(*std::ranges::find(read, answer.tokens, &AnswerScore::tokens));
    }
    return scores;
}

void setLogRatios(SampledAnswers& answers, const BySide<std::vector<AnswerScore>>& scores) {
    for (std::size_t index = 0; index < answers.size(); ++index) {
        answers[index].logRatios = logRatiosOf({scores.first.at(index), scores.second.at(index)});
    }
}

} // namespace lamella
