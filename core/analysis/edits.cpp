#include "analysis/edits.h"

#include "analysis/steering.h"

#include <algorithm>

namespace lamella {
namespace {

/// A branch is scaled where it enters its last product, so that its output is still the sum of its heads' or
/// its neurons' parts.
Probe scalingProbe(const ModelEdit& edit, Tap tap, std::optional<std::uint32_t> unit = {}) {
    return {.kind = edit.factor == 0 ? ProbeKind::Zero : ProbeKind::Scale,
            .at = {tap, edit.layer},
            .unit = unit,
            .factor = edit.factor};
}

} // namespace

std::vector<Probe> probesOf(Session& session, const ModelEdits& edits, const Progress& progress) {
    const ModelSpec& spec = session.model().spec;
    checkEdits(edits, spec);
    std::vector<Probe> probes;
    for (const ModelEdit& edit : edits) {
        switch (edit.kind) {
        case EditKind::Head:
            probes.push_back(scalingProbe(edit, Tap::Mixed, edit.unit));
            break;
        case EditKind::Neuron:
            probes.push_back(scalingProbe(edit, Tap::Activation, edit.unit));
            break;
        case EditKind::Layer:
            probes.push_back(scalingProbe(edit, Tap::Mixed));
            [[fallthrough]];
        case EditKind::FeedForward:
            probes.push_back(scalingProbe(edit, Tap::Activation));
            break;
        case EditKind::Steering:
            probes.push_back(steeringProbe(session, edit, progress));
            break;
        case EditKind::Hiding:
            for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
                probes.push_back({.kind = ProbeKind::Hide,
                                  .at = {Tap::Scores, layer},
                                  .positions = edit.positions,
                                  .reach = edit.reach});
            }
        }
    }
    return probes;
}

Sequence editedSequence(Session& session, const ModelEdits& edits, const Progress& progress) {
    return Sequence().edited(probesOf(session, edits, progress));
}

HidingSaving savingOf(const ModelEdits& edits, const CacheShape& cache, std::uint32_t length) {
    std::vector<Range> ranges;
    for (const ModelEdit& edit : edits) {
        if (edit.kind == EditKind::Hiding && edit.reach <= length) {
            // The next token stands at `length`.
            ranges.push_back({edit.positions.begin, std::min(edit.positions.end, length + 1 - edit.reach)});
        }
    }
    std::ranges::sort(ranges, {}, &Range::begin);
    HidingSaving saving;
    for (std::uint32_t covered = 0; Range range : ranges) {
        range.begin = std::max(range.begin, covered);
        if (range.begin < range.end) {
            saving.unseen.push_back(range);
            saving.positions += range.end - range.begin;
            covered = range.end;
        }
    }
    const std::uint64_t tokenBytes = cache.rowBytes() * 2 * cache.layers * cache.kvHeads;
    saving.bytes = saving.positions * tokenBytes;
    saving.wholeBytes = length * tokenBytes;
    return saving;
}

} // namespace lamella
