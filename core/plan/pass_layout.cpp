#include "plan/pass_layout.h"

#include "base/arithmetic.h"
#include "plan/processor_inputs.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

constexpr std::uint64_t tensorAlignment = 64;
constexpr std::size_t neverRead = SIZE_MAX;

/// Lends out ranges of memory, each until a given operation has run.
class ScratchLender {
public:
    explicit ScratchLender(std::uint64_t start) : start_(start), peak_(start) {}

    std::uint64_t lend(std::uint64_t bytes, std::size_t now, std::size_t until) {
        std::erase_if(loans_, [&](const Loan& loan) { return loan.until < now; });
        std::uint64_t offset = start_;
        auto next = loans_.begin();
        for (; next != loans_.end() && next->begin < offset + bytes; ++next) {
            offset = next->end;
        }
        loans_.insert(next, {offset, offset + bytes, until});
        peak_ = std::max(peak_, offset + bytes);
        return offset;
    }

    std::uint64_t peak() const { return peak_; }

private:
    struct Loan {
        std::uint64_t begin;
        std::uint64_t end;
        std::size_t until;
    };
    std::uint64_t start_;
    std::uint64_t peak_;
    std::vector<Loan> loans_;
};

std::uint64_t append(std::uint64_t& end, std::uint64_t bytes) {
    return std::exchange(end, end + roundUp(bytes, tensorAlignment));
}

std::uint64_t tensorBytes(const TensorShape& shape, const PassLimits& limits) {
    const std::uint64_t rowValues =
        shape.perPosition ? std::uint64_t{shape.columns} * limits.capturedPositions : strideOf(shape.columns);
    return roundUp(limits.rows * rowValues * sizeof(float), tensorAlignment);
}

std::uint32_t partialCount(const Program& program, const PassLimits& limits, const DeviceTraits& traits) {
    const std::uint32_t fewestSlices = ceilDiv(limits.context, traits.attentionSpan);
    if (program.kind == PassKind::Prefill) {
        return std::max(limits.rows, fewestSlices);
    }
    constexpr std::uint32_t shortestSlice = 64;
    constexpr std::uint32_t mostWorthMerging = 64;
    const std::uint32_t busySlices = std::min({ceilDiv(traits.parallelGroups, program.headShape.kvHeads),
                                               ceilDiv(limits.context, shortestSlice), mostWorthMerging});
    return limits.rows * std::max(fewestSlices, busySlices);
}

bool onlyPredicts(const Program& program, const PassLimits& limits) {
    return program.kind == PassKind::Decode && limits.rows == 1 && program.captures.size() == 1 &&
           program.captures.front().at.tap == Tap::Logits;
}

void placeInputs(const Program& program, std::uint32_t pageTokens, const DeviceTraits& traits,
                 PassLayout& layout) {
    const PassLimits& limits = layout.limits;
    std::uint64_t& end = layout.inputBytes;
    append(end, limits.rows * rowRecordBytes);
    layout.rotaryOffset = append(end, std::uint64_t{limits.rows} * program.headShape.headDim * sizeof(float));
    layout.pagesPerTable = ceilDiv(limits.context, pageTokens);
    layout.tablesOffset = append(end, pageEntryBytes * limits.sequences * layout.pagesPerTable);
    layout.constantsOffset = append(end, program.constants.size() * sizeof(std::uint32_t));
    if (!traits.isProcessor && onlyPredicts(program, limits)) {
        const std::uint32_t vocab = program.tensors[program.captures.front().tensor].columns;
        layout.drawOffset = append(end, drawSettingsBytes + ceilDiv(vocab, 32) * sizeof(std::uint32_t));
    }
    layout.suppliedOffset = end;
    for (const Operation& operation : program.operations) {
        if (const auto* supply = std::get_if<op::Supply>(&operation)) {
            append(end, tensorBytes(program.tensors[supply->out], limits));
        }
    }
}

std::uint32_t widestProductInput(const Program& program) {
    std::uint32_t widest = 0;
    for (const Operation& operation : program.operations) {
        const auto* fused = std::get_if<op::Projection>(&operation);
        if (const auto* product =
                fused != nullptr ? &fused->products.front() : std::get_if<op::MatMul>(&operation)) {
            widest = std::max(widest, program.tensors[product->in].columns);
        }
    }
    return widest;
}

/// The processor runs a fused operation's parts in turn, so what passes between them needs a place. Only a
/// product that a sum or a gate finishes stays in its tile.
bool staysInTile(const Operation& operation, TensorId tensor) {
    const auto* fused = std::get_if<op::Projection>(&operation);
    return fused != nullptr &&
           (std::holds_alternative<op::Add>(fused->finish) ||
            std::holds_alternative<op::SwiGlu>(fused->finish)) &&
           std::ranges::find(fused->products, tensor, &op::MatMul::out) != fused->products.end();
}

} // namespace

std::uint32_t strideOf(std::uint32_t columns) {
    return roundUp(columns, rowAlignment);
}

PassLayout layOut(const Program& program, const PassLimits& limits, std::uint32_t pageTokens,
                  const DeviceTraits& traits) {
    using Region = TensorPlace::Region;
    PassLayout layout{.limits = limits, .tensors = std::vector<TensorPlace>(program.tensors.size())};
    placeInputs(program, pageTokens, traits, layout);

    std::uint64_t fixedEnd = layout.inputBytes;
    layout.partials = partialCount(program, limits, traits);
    // A partial result is a head's weighted sum, then its largest score and its sum of weights, padded to
    // fours.
    const std::uint64_t partialBytes =
        (roundUp(program.headShape.headDim, 4) + 4) * sizeof(float) * program.headShape.heads;
    layout.partialsOffset = append(fixedEnd, layout.partials * partialBytes);
    const std::uint32_t columns = widestProductInput(program);
    if (traits.isProcessor) {
        layout.quantisedInputOffset = append(fixedEnd, quantisedInputBytes(limits.rows, columns));
        layout.packedInputOffset = append(fixedEnd, packedInputBytes(limits.rows, columns));
    } else {
        layout.arrivalsBytes = sizeof(std::uint32_t) * limits.rows * program.headShape.heads;
        layout.arrivalsOffset = append(fixedEnd, layout.arrivalsBytes);
        layout.guessOffset = append(fixedEnd, sizeof(std::uint32_t));
        // Halves take more room than bytes with their steps.
        const std::uint64_t roundedRows = program.kind == PassKind::Prefill ? limits.rows : 0;
        layout.roundedInputOffset = append(fixedEnd, roundedRows * packedRowBytes(DType::F16, columns));
    }

    for (const Capture& capture : program.captures) {
        TensorPlace& place = layout.tensors[capture.tensor];
        if (place.region == Region::Nowhere) {
            place = {Region::Results,
                     append(layout.resultBytes, tensorBytes(program.tensors[capture.tensor], limits))};
        }
    }

    std::vector<std::vector<TensorId>> writes;
    std::vector<std::size_t> lastRead(program.tensors.size(), neverRead);
    for (const Operation& operation : program.operations) {
        Uses uses = usesOf(operation);
        const auto* attend = std::get_if<op::Attend>(&operation);
        if (attend != nullptr && layout.tensors[attend->pattern].region == Region::Results) {
            // The pattern is made from the stored scores.
            uses.reads.push_back(attend->scores);
        }
        for (const TensorId tensor : uses.writes) {
            if (traits.isProcessor && !program.tensors[tensor].perPosition &&
                !staysInTile(operation, tensor)) {
                lastRead[tensor] = writes.size();
            }
        }
        for (const TensorId tensor : uses.reads) {
            lastRead[tensor] = writes.size();
        }
        writes.push_back(std::move(uses.writes));
    }

    ScratchLender scratch(fixedEnd);
    for (std::size_t now = 0; now < writes.size(); ++now) {
        for (const TensorId tensor : writes[now]) {
            TensorPlace& place = layout.tensors[tensor];
            if (place.region == Region::Nowhere && lastRead[tensor] != neverRead) {
                place = {Region::Scratch,
                         scratch.lend(tensorBytes(program.tensors[tensor], limits), now, lastRead[tensor])};
            }
        }
    }
    layout.scratchBytes = scratch.peak();
    return layout;
}

} // namespace lamella
