#include "session/variant_sweep.h"

#include "base/wording.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

// Below its first edit, and before its first edited position, a variant is the unedited run. So each starts
// from that run's residual, takes its edited layers alone, and then shares passes with others, since from
// there on all of them run the same program.
namespace lamella {
namespace {

/// What a variant's edits touch.
struct VariantReach {
    std::uint32_t index = 0;
    Range layers;
    std::uint32_t firstPosition = 0;
};

VariantReach reachOf(std::uint32_t index, const std::vector<Probe>& edits, const ModelSpec& spec,
                     std::uint32_t lastPosition) {
    VariantReach reach{index, {spec.layers - 1, edits.empty() ? spec.layers : 0}, lastPosition};
    for (const Probe& edit : edits) {
        if (edit.kind == ProbeKind::Capture || edit.at.tap >= Tap::FinalNorm) {
            throw Error(Core::tr("A sweep cannot change {} in that way.", nameOf(edit.at)),
                        Core::tr("Edit the embedding, or a place inside a block."));
        }
        const std::uint32_t after = std::min(layerAfter(edit.at, spec), spec.layers);
        reach.layers = {std::min(reach.layers.begin, after - 1), std::max(reach.layers.end, after)};
        reach.firstPosition = std::min(reach.firstPosition, edit.positions.begin);
    }
    return reach;
}

/// The tokens from some position on, part of the way through the layers.
struct SweepBranch {
    std::uint32_t variant = 0;
    /// Holds the tokens before them.
    Sequence sequence;
    /// A row for each; empty before the first layer.
    std::vector<float> residuals;
};

class VariantSweep {
public:
    VariantSweep(PassRunner& runner, const Sequence& sequence, std::span<const TokenId> tokens,
                 const std::stop_token& stop, const RowVisitor& visit)
        : runner_(runner), spec_(runner.spec()), sequence_(sequence), tokens_(tokens), stop_(stop),
          visit_(visit), mostRows_(runner.prefillRows()) {}

    void run(std::span<const std::vector<Probe>> variants) {
        std::vector<VariantReach> order;
        order.reserve(variants.size());
        for (std::uint32_t index = 0; index < variants.size(); ++index) {
            order.push_back(reachOf(index, variants[index], spec_, tokens_.size() - 1));
        }
        std::ranges::stable_sort(order, {}, [](const VariantReach& reach) {
            return std::pair(reach.layers.begin, reach.layers.end);
        });
        SweepBranch unedited =
            branchAt(std::ranges::min(order, {}, &VariantReach::firstPosition).firstPosition);
        std::uint32_t uneditedLayer = 0;
        for (const VariantReach& reach : order) {
            SweepBranch branch = branchAt(reach.firstPosition);
            if (reach.layers.end < waitingLayer_ || waiting_.size() == Session::batchRows ||
                waitingRows_ + rowsOf(branch) > mostRows_) {
                finishWaiting();
            }
            advance({&unedited, 1}, {std::exchange(uneditedLayer, reach.layers.begin), reach.layers.begin});
            branch.variant = reach.index;
            if (reach.layers.begin > 0) {
                const auto own = std::span(unedited.residuals).last(rowsOf(branch) * spec_.hidden);
                branch.residuals.assign(own.begin(), own.end());
            }
            advance({&branch, 1}, reach.layers, variants[reach.index]);
            advance(waiting_, {std::exchange(waitingLayer_, reach.layers.end), reach.layers.end});
            waitingRows_ += rowsOf(branch);
            waiting_.push_back(std::move(branch));
        }
        finishWaiting();
    }

private:
    SweepBranch branchAt(std::uint32_t position) const {
        SweepBranch branch{.sequence = sequence_};
        branch.sequence.rewind(position);
        return branch;
    }

    std::size_t rowsOf(const SweepBranch& branch) const { return tokens_.size() - branch.sequence.size(); }

    /// Several branches have to fit one pass. A single one may take as many as it needs.
    void advance(std::span<SweepBranch> branches, Range layers, std::span<const Probe> edits = {}) {
        if (branches.empty() || layers.begin == layers.end) {
            return;
        }
        std::vector<float> before;
        std::vector<std::uint32_t> starts;
        for (const SweepBranch& branch : branches) {
            before.insert(before.end(), branch.residuals.begin(), branch.residuals.end());
            starts.push_back(branch.sequence.size());
        }
        const TapId leaving{Tap::ResidualOut, layers.end - 1};
        const std::uint32_t sequences = branches.size() == 1 ? 1 : Session::batchRows;
        std::vector<float> after;
        while (rowsOf(branches.front()) > 0) {
            std::vector<Extension> extensions;
            std::size_t rows = 0;
            for (SweepBranch& branch : branches) {
                const std::size_t count = std::min<std::size_t>(rowsOf(branch), mostRows_);
                extensions.push_back({&branch.sequence, tokens_.subspan(branch.sequence.size(), count)});
                rows += count;
            }
            const std::uint32_t first = branches.front().sequence.size();
            runner_.extend(
                {capturing(PassKind::Prefill, {&leaving, 1},
                           editsAmong({first, first + static_cast<std::uint32_t>(rows)}, edits), layers),
                 {std::bit_ceil(static_cast<std::uint32_t>(rows)), sequences},
                 before.empty() ? std::span<const float>()
                                : std::span(before).subspan(after.size(), rows * spec_.hidden),
                 stop_},
                extensions);
            runner_.appendCaptured(leaving, after);
        }
        auto next = after.begin();
        for (std::size_t index = 0; index < branches.size(); ++index) {
            SweepBranch& branch = branches[index];
            // The later layers read none of the rows that these wrote.
            branch.sequence.rewind(starts[index]);
            branch.residuals.assign(next, next + rowsOf(branch) * spec_.hidden);
            next += branch.residuals.size();
        }
    }

    /// The sequence's own, and those of `edits` that matter at `positions`: each costs a copy of its tensor.
    std::vector<Probe> editsAmong(Range positions, std::span<const Probe> edits) const {
        std::vector<Probe> kept = sequence_.edits();
        std::ranges::copy_if(edits, std::back_inserter(kept), [&](const Probe& edit) {
            return edit.kind == ProbeKind::Hide ||
                   (edit.positions.begin < positions.end && positions.begin < edit.positions.end);
        });
        return kept;
    }

    void finishWaiting() {
        if (waiting_.empty()) {
            return;
        }
        advance(waiting_, {waitingLayer_, spec_.layers});
        std::vector<float> lastRows;
        for (const SweepBranch& branch : waiting_) {
            lastRows.insert(lastRows.end(), branch.residuals.end() - spec_.hidden, branch.residuals.end());
        }
        runner_.unembed(PassKind::Prefill, lastRows, sequence_.edits(), tokens_.size() - 1, stop_);
        runner_.visitCaptured({Tap::Logits}, [&](std::uint32_t row, std::span<const float> logits) {
            visit_(waiting_[row].variant, logits);
        });
        waiting_.clear();
        waitingRows_ = 0;
    }

    PassRunner& runner_;
    const ModelSpec& spec_;
    const Sequence& sequence_;
    std::span<const TokenId> tokens_;
    const std::stop_token& stop_;
    const RowVisitor& visit_;
    std::uint32_t mostRows_;
    /// Branches that are past their edits, and all at one layer. They move up to meet each that joins them.
    std::vector<SweepBranch> waiting_;
    std::uint32_t waitingLayer_ = 0;
    std::size_t waitingRows_ = 0;
};

} // namespace

void sweepVariants(PassRunner& runner, const Sequence& sequence, std::span<const TokenId> tokens,
                   std::span<const std::vector<Probe>> variants, const std::stop_token& stop,
                   const RowVisitor& visit) {
    if (!variants.empty()) {
        const std::shared_ptr<void> reuse = runner.reusePages();
        VariantSweep(runner, sequence, tokens, stop, visit).run(variants);
    }
}

} // namespace lamella
