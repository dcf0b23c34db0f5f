#include "analysis/patching.h"

#include "base/shared_length.h"
#include "base/units.h"
#include "base/wording.h"
#include "text/logits.h"
#include "text/unicode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace lamella {
namespace {

/// Below this, rounding decides the recovery.
constexpr float leastGapChange = 0.01F;
/// Between two visits, so that a long prompt's map fills in and other work gets its turn.
constexpr std::size_t patchesAtOnce = 32;
constexpr std::uint64_t mostCleanBytes = 64 * mebibyte;

Tap patchedTap(PatchPart part) {
    constexpr std::array taps{Tap::ResidualIn, Tap::AttentionOut, Tap::FeedForwardOut, Tap::Mixed};
    return taps.at(static_cast<std::size_t>(part));
}

std::uint32_t firstPatchedRow(const PatchTask& task, const PatchCell& cell) {
    return cell.part == PatchPart::Heads ? task.firstDifference() : cell.column;
}

bool changesAnything(const PatchTask& task, const PatchCell& cell) {
    return firstPatchedRow(task, cell) >= task.firstDifference();
}

/// The rows that run again for one patch, times their layers.
std::uint64_t patchRowLayers(const PatchTask& task, const PatchCell& cell, const ModelSpec& spec) {
    const std::uint32_t first = firstPatchedRow(task, cell);
    return changesAnything(task, cell) ? (task.corrupt.size() - first) * (spec.layers - cell.layer) : 0;
}

std::vector<float> lastLogits(Session& session, Sequence& sequence, const Tokens& tokens,
                              const Progress& progress) {
    std::vector<float> kept;
    // On the patches' own kernels, so that a patch which changes nothing recovers nothing.
    session.visitVariants(
        sequence, tokens, std::array<std::vector<Probe>, 1>{},
        [&](std::uint32_t, std::span<const float> logits) { kept.assign(logits.begin(), logits.end()); },
        progress);
    return kept;
}

} // namespace

std::string_view nameOf(PatchPart part) {
    constexpr std::array names{"residual", "attention", "ffn", "heads"};
    return names.at(static_cast<std::size_t>(part));
}

std::uint32_t PatchTask::firstDifference() const {
    return static_cast<std::uint32_t>(sharedLength(std::span(clean), std::span(corrupt)));
}

Tokens patchTokens(const Tokenizer& tokenizer, std::string_view text) {
    Tokens ids = tokenizer.encode(text);
    if (const auto leading = tokenizer.leadingToken()) {
        ids.insert(ids.begin(), *leading);
    }
    return ids;
}

std::optional<TokenId> answerToken(const Tokenizer& tokenizer, const std::string& prompt,
                                   std::string answer) {
    if (answer.size() > 2 && answer.front() == '"' && answer.back() == '"') {
        answer = answer.substr(1, answer.size() - 2);
    } else if (leadingBytes(answer, isWordCharacter) > 0 && !prompt.ends_with(' ') &&
               !prompt.ends_with('\n')) {
        answer.insert(0, " ");
    }
    if (answer.empty()) {
        return std::nullopt;
    }
    const Tokens before = tokenizer.encode(prompt);
    const Tokens whole = tokenizer.encode(prompt + answer);
    if (const auto ends = std::ranges::mismatch(before, whole);
        ends.in1 == before.end() && ends.in2 != whole.end()) {
        return *ends.in2;
    }
    // The two run together into one token, which the model can no longer write.
    return tokenizer.find(answer).value_or(tokenizer.encode(answer).at(0));
}

void checkPatchTask(const PatchTask& task, const ModelSpec& spec) {
    if (task.clean.size() != task.corrupt.size()) {
        throw Error(Core::tr("The clean prompt has {} tokens and the corrupted one {}.",
                             formatCount(task.clean.size()), formatCount(task.corrupt.size())),
                    Core::tr("Swap in words of the same length, so that their positions match."));
    }
    if (task.clean == task.corrupt) {
        throw Error(Core::tr("The two prompts are the same."),
                    Core::tr("Change a word that decides the answer."));
    }
    for (const std::optional<TokenId> answer : {task.target, task.against}) {
        if (answer >= spec.vocab) {
            throw Error(Core::tr("The model has no token {}.", *answer),
                        Core::tr("Its ids run from 0 to {}.", spec.vocab - 1));
        }
    }
    if (task.target && task.target == task.against) {
        throw Error(Core::tr("The right answer and the wrong one are the same token."),
                    Core::tr("Name two that differ."));
    }
}

std::uint32_t patchColumns(const PatchTask& task, PatchPart part, const ModelSpec& spec) {
    return part == PatchPart::Heads ? spec.heads : static_cast<std::uint32_t>(task.corrupt.size());
}

std::uint64_t patchWork(const PatchTask& task, PatchPart part, const ModelSpec& spec) {
    std::uint64_t rowLayers = 0;
    for (PatchCell cell{.part = part}; cell.layer < spec.layers; ++cell.layer) {
        for (cell.column = 0; cell.column < patchColumns(task, part, spec); ++cell.column) {
            rowLayers += patchRowLayers(task, cell, spec);
        }
    }
    return rowLayers / spec.layers;
}

Patcher::Patcher(Session& session, PatchTask task, const Progress& progress)
    : session_(session), task_(std::move(task)) {
    const ModelSpec& spec = session.model().spec;
    checkPatchTask(task_, spec);
    const Progress quiet{.stop = progress.stop};
    const std::vector<float> cleanLogits = lastLogits(session, cleanSequence_, task_.clean, quiet);
    const std::vector<float> corruptLogits = lastLogits(session, corruptSequence_, task_.corrupt, quiet);
    task_.target = task_.target.value_or(bestIds(cleanLogits, 1).front());
    const Tokens wrong = bestIds(corruptLogits, 2);
    task_.against = task_.against.value_or(wrong.front() == task_.target ? wrong.back() : wrong.front());
    checkPatchTask(task_, spec);

    clean_ = outcomeOf(cleanLogits);
    corrupt_ = outcomeOf(corruptLogits);
    clean_.recovery = 1;
    if (std::abs(clean_.gap - corrupt_.gap) < leastGapChange) {
        throw Error(Core::tr("There is nothing to recover: the right answer leads the wrong one by {:.3f} "
                             "after the clean prompt, and by {:.3f} after the corrupted one.",
                             clean_.gap, corrupt_.gap),
                    Core::tr("Corrupt a word that decides between the two answers."));
    }
}

void Patcher::sweep(std::span<const PatchPart> parts, const Visitor& visit, const Progress& progress) {
    const ModelSpec& spec = session_.model().spec;
    std::uint64_t total = 0;
    for (const PatchPart part : parts) {
        total += patchWork(task_, part, spec);
    }
    std::uint64_t rowLayers = 0;
    const auto count = [&](std::vector<PatchCell> cells) {
        for (const PatchCell& cell : cells) {
            rowLayers += patchRowLayers(task_, cell, spec);
        }
        progress.report(std::min(rowLayers / spec.layers, total), total);
        visit(std::move(cells));
    };
    for (const PatchPart part : parts) {
        sweepPart(part, count, {.stop = progress.stop});
    }
}

void Patcher::sweepPart(PatchPart part, const Visitor& visit, const Progress& progress) {
    const ModelSpec& spec = session_.model().spec;
    const std::uint64_t layerBytes =
        task_.clean.size() * std::max(spec.hidden, spec.heads * spec.headDim) * sizeof(float);
    const auto layersHeld =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(mostCleanBytes / layerBytes, 1, spec.layers));
    const std::uint32_t columns = patchColumns(task_, part, spec);
    for (Range layers{spec.layers, spec.layers}; layers.begin > 0;) {
        layers = {layers.begin - std::min(layersHeld, layers.begin), layers.begin};
        const CleanLayers held = cleanRows(patchedTap(part), layers, progress);
        // A short prompt's layer has too few patches to be worth reading the weights for.
        std::vector<PatchCell> cells;
        std::size_t toRun = 0;
        for (std::uint32_t layer = layers.end; layer-- > layers.begin;) {
            for (std::uint32_t column = 0; column < columns; ++column) {
                cells.push_back({part, layer, column, corrupt_});
                toRun += changesAnything(task_, cells.back()) ? 1 : 0;
                if (toRun == patchesAtOnce || (layer == layers.begin && column + 1 == columns)) {
                    run(cells, held, progress);
                    visit(std::exchange(cells, {}));
                    toRun = 0;
                }
            }
        }
    }
}

PatchOutcome Patcher::outcomeOf(std::span<const float> logits) const {
    const double logTotal = logSumExp(logits);
    const auto candidate = [&](TokenId id) {
        return Candidate{id, static_cast<float>(std::exp(logits[id] - logTotal))};
    };
    return {.gap = logits[*task_.target] - logits[*task_.against],
            .target = candidate(*task_.target),
            .against = candidate(*task_.against),
            .likeliest = candidate(bestIds(logits, 1).front())};
}

Patcher::CleanLayers Patcher::cleanRows(Tap tap, Range layers, const Progress& progress) {
    std::vector<TapId> taps;
    for (std::uint32_t layer = layers.begin; layer < layers.end; ++layer) {
        taps.push_back({tap, layer});
    }
    CleanLayers rows;
    const auto keep = [&](const Trace& trace) {
        for (const TapId at : taps) {
            const std::span<const float> values = trace.at(tap, at.layer).values;
            rows[at.layer].emplace_back(values.begin(), values.end());
        }
    };
    const Range positions{task_.firstDifference(), static_cast<std::uint32_t>(task_.clean.size())};
    session_.visitTaps(cleanSequence_, task_.clean, taps, positions, keep, progress);
    return rows;
}

std::vector<Probe> Patcher::patchOf(const PatchCell& cell, const CleanRows& rows) const {
    const std::uint32_t first = task_.firstDifference();
    Probe probe{.kind = ProbeKind::Replace, .at = {patchedTap(cell.part), cell.layer}};
    if (cell.part != PatchPart::Heads) {
        probe.positions = {cell.column, cell.column + 1};
        probe.values = rows[cell.column - first];
        return {probe};
    }
    const std::size_t width = session_.model().spec.headDim;
    probe.unit = cell.column;
    std::vector<Probe> probes;
    for (std::uint32_t position = first; position < task_.clean.size(); ++position) {
        const auto values = std::span(rows[position - first]).subspan(cell.column * width, width);
        probe.positions = {position, position + 1};
        probe.values.assign(values.begin(), values.end());
        probes.push_back(probe);
    }
    return probes;
}

void Patcher::run(std::span<PatchCell> cells, const CleanLayers& held, const Progress& progress) {
    std::vector<std::vector<Probe>> variants;
    std::vector<PatchOutcome*> outcomes;
    for (PatchCell& cell : cells) {
        if (changesAnything(task_, cell)) {
            variants.push_back(patchOf(cell, held.at(cell.layer)));
            outcomes.push_back(&cell.outcome);
        }
    }
    const auto take = [&](std::uint32_t index, std::span<const float> logits) {
        PatchOutcome& outcome = *outcomes[index] = outcomeOf(logits);
        outcome.recovery = (outcome.gap - corrupt_.gap) / (clean_.gap - corrupt_.gap);
    };
    session_.visitVariants(corruptSequence_, task_.corrupt, variants, take, progress);
}

} // namespace lamella
