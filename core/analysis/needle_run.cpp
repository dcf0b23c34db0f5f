#include "analysis/needle_run.h"

#include "base/shared_length.h"
#include "base/timing.h"
#include "session/generation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamella {
namespace {

/// Prefill's largest pass.
constexpr std::uint32_t needlePieceTokens = 512;

std::vector<NeedleHead> headsOnFacts(const ModelSpec& spec, const Trace& trace,
                                     std::span<const Range> facts) {
    std::vector<NeedleHead> heads;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        for (std::uint32_t head = 0; head < spec.heads; ++head) {
            const std::span<const float> pattern = trace.at(Tap::Pattern, layer).row(head);
            NeedleHead ranked{.layer = layer, .head = head, .favourite = facts.front().begin};
            for (const Range fact : facts) {
                const std::span<const float> weights = pattern.subspan(fact.begin, fact.end - fact.begin);
                ranked.share +=
                    ranked.shares.emplace_back(std::accumulate(weights.begin(), weights.end(), 0.0));
                if (const auto most = std::ranges::max_element(weights); *most > pattern[ranked.favourite]) {
                    ranked.favourite = fact.begin + static_cast<std::uint32_t>(most - weights.begin());
                }
            }
            heads.push_back(std::move(ranked));
        }
    }
    std::ranges::stable_sort(heads, std::greater(), &NeedleHead::share);
    heads.resize(std::min(heads.size(), rankedNeedleHeads));
    for (NeedleHead& ranked : heads) {
        const std::span<const float> pattern = trace.at(Tap::Pattern, ranked.layer).row(ranked.head);
        ranked.profile.resize(needleBands);
        for (std::size_t position = 0; position < pattern.size(); ++position) {
            ranked.profile[position * needleBands / pattern.size()] += pattern[position];
        }
    }
    return heads;
}

double probabilityOfAnswer(Session& session, Sequence& sequence, const NeedlePrompt& prompt,
                           const Progress& progress) {
    double logProbability = 0;
    Tokens tokens = prompt.ids;
    for (const TokenId id : prompt.answer) {
        const std::span<const float> logits = session.predict(sequence, tokens, progress);
        logProbability += logits[id] - logSumExp(logits);
        tokens.push_back(id);
    }
    return std::exp(logProbability);
}

/// `sequence` holds all of the prompt but its last token.
NeedleResult askNeedle(Session& session, Sequence& sequence, const NeedlePrompt& prompt,
                       const Progress& progress) {
    const auto length = static_cast<std::uint32_t>(prompt.ids.size());
    NeedleResult result{.story = prompt.story, .promptTokens = length, .facts = prompt.facts};
    result.heads = headsOnFacts(
        session.model().spec, session.inspect(sequence, prompt.ids, length - 1, {}, progress), prompt.facts);
    result.probability = probabilityOfAnswer(session, sequence, prompt, progress);
    Generation reply(session, sequence, prompt.ids,
                     {.sampling = {.temperature = 0}, .maxTokens = needleReplyTokens, .alternatives = 1});
    while (!reply.stopReason() && reply.text().find_first_of(".\n") == std::string::npos) {
        const WrittenToken token = reply.next(progress).value();
        result.replyTokens.push_back({token.id, token.probability});
    }
    result.reply = reply.text();
    result.found = prompt.story.isAnsweredBy(result.reply);
    return result;
}

} // namespace

void runNeedles(Session& session, Sequence& sequence, const NeedlePlan& plan, const NeedleWatch& watch) {
    const ModelSpec& spec = session.model().spec;
    const Progress silent{.stop = watch.progress.stop};
    const std::uint64_t total = plan.cost().work;
    std::uint64_t done = 0;
    for (std::size_t index = 0; index < plan.size(); ++index) {
        const NeedlePrompt prompt = plan.promptAt(index);
        session.checkPrompt(prompt.ids);
        const std::span<const TokenId> before = std::span(prompt.ids).first(prompt.ids.size() - 1);
        const auto shared = static_cast<std::uint32_t>(sharedLength(before, sequence.tokens()));
        for (std::uint32_t read = shared; read < before.size();) {
            if (watch.pause) {
                watch.pause();
            }
            done -= readingWork(spec, read);
            read = std::min(read + needlePieceTokens, static_cast<std::uint32_t>(before.size()));
            session.prefill(sequence, before.first(read), silent);
            done += readingWork(spec, read);
            watch.progress.report(std::min(done, total), total);
        }
        NeedleResult result = askNeedle(session, sequence, prompt, silent);
        result.asked = plan.caseAt(index);
        result.readTokens = result.promptTokens - shared;
        watch.onResult(std::move(result));
    }
}

double measureNeedleSeconds(Session& session, Sequence& sequence, const NeedlePlan& plan,
                            const Progress& progress) {
    constexpr double longEnough = 0.5;
    const ModelSpec& spec = session.model().spec;
    const Tokens ids = plan.promptAt(0).ids;
    const auto start = [&ids](std::uint32_t tokens) { return std::span(ids).first(tokens); };
    // The first passes also bring the weights from the disk.
    session.predict(sequence, start(2), progress);
    const double step = secondsFor([&] { session.decode(sequence, ids[2], progress); });
    double reading = 0;
    double perWork = 0;
    for (std::uint32_t piece = 32; reading < longEnough && sequence.size() + 1 < ids.size(); piece *= 2) {
        const auto to =
            static_cast<std::uint32_t>(std::min<std::size_t>(sequence.size() + piece, ids.size() - 1));
        reading += secondsFor([&] { session.prefill(sequence, start(to), progress); });
        perWork = reading / static_cast<double>(readingWork(spec, to) - readingWork(spec, 3));
    }
    const NeedleCost cost = plan.cost();
    return perWork * static_cast<double>(cost.work) + step * static_cast<double>(cost.decodeSteps);
}

} // namespace lamella
