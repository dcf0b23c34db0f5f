#include "analysis/model_pair.h"

#include "base/units.h"
#include "base/wording.h"
#include "session/placement.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

constexpr std::size_t pairWritingRoom = 128;

/// Empty for an id that only pads the embedding, which a GGUF file names "[PAD151665]".
std::string_view meaningOf(const Tokenizer& tokenizer, TokenId id) {
    const std::string_view piece = tokenizer.piece(id);
    return piece.starts_with("[PAD") && piece == fmt::format("[PAD{}]", id) ? std::string_view() : piece;
}

std::uint32_t contextLimitOf(const ModelSetup& setup) {
    return setup.options.context != 0 ? setup.options.context : setup.model->spec.trainedContext;
}

std::uint32_t sharedContext(const BySide<ModelSetup>& setups, std::size_t tokens) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(
        {tokens + pairWritingRoom, contextLimitOf(setups.first), contextLimitOf(setups.second)}));
}

Placement placementOf(ModelSetup setup, std::uint32_t context, const std::vector<DeviceInfo>& devices) {
    setup.options.context = context;
    return place(setup.model->spec, setup.model->weights, setup.options, devices);
}

} // namespace

SessionOptions withCacheType(SessionOptions options, DType type) {
    options.kvType = type;
    options.exact = options.exact && type == DType::F32;
    return options;
}

void requireSameVocabulary(const Model& first, const Model& second) {
    const auto refuse = [&](const std::string& reason) {
        throw Error(
            Core::tr("{} and {} have different vocabularies: {}. The same ids would be different "
                     "text to each, so their probabilities cannot be compared.",
                     first.name, second.name, reason),
            Core::tr(
                "Choose two models that share a tokenizer, such as a base model and its Instruct version."));
    };
    const bool sameSize = first.spec.vocab == second.spec.vocab;
    const std::string sizes = Core::tr("one has {} tokens and the other {}", formatCount(first.spec.vocab),
                                       formatCount(second.spec.vocab));
    if (!first.hasTokenizer() || !second.hasTokenizer()) {
        return sameSize ? void() : refuse(sizes);
    }
    const std::uint32_t shared = std::min(first.spec.vocab, second.spec.vocab);
    for (TokenId id = 0; id < std::max(first.spec.vocab, second.spec.vocab); ++id) {
        const std::string_view meaning = meaningOf(first.tokenizer, id);
        if (meaning != meaningOf(second.tokenizer, id)) {
            refuse(Core::tr("{}id {} is \"{}\" in one and \"{}\" in the other",
                            sameSize ? "" : Core::tr("{}, and ", sizes), id, first.tokenizer.displayPiece(id),
                            second.tokenizer.displayPiece(id)));
        }
        if (id >= shared && !meaning.empty()) {
            refuse(sizes);
        }
    }
}

Loading loadingFor(const BySide<ModelSetup>& setups, std::size_t tokens, std::uint32_t heldTokens) {
    const bool needsNoGpu =
        namesProcessor(setups.first.options.device) && namesProcessor(setups.second.options.device);
    std::vector<DeviceInfo> devices = needsNoGpu ? std::vector{processorDevice()} : listDevices();
    const std::uint32_t context = sharedContext(setups, tokens);
    try {
        ModelSetup second = setups.second;
        const PlacedPart alone = placementOf(second, context, devices).parts.back();
        const Placement first =
            placementOf(setups.first, std::min(context + heldTokens, maxContext), devices);
        for (const PlacedPart& part : first.parts) {
            const std::uint64_t bytes = part.plan.totalBytes();
            for (DeviceInfo& device : devices) {
                // Only a discrete GPU has memory of its own.
                const bool holdsIt = device.kind == DeviceKind::Processor
                                         ? part.device.kind != DeviceKind::Discrete
                                         : device.id == part.device.id;
                device.takenBytes += holdsIt ? bytes : 0;
            }
            if (auto& cap = second.options.gpuBytes; cap && part.device.kind != DeviceKind::Processor) {
                *cap -= std::min(*cap, bytes);
            }
        }
        const PlacedPart beside = placementOf(second, context, devices).parts.back();
        return beside.layers == alone.layers && beside.device.id == alone.device.id ? Loading::Together
                                                                                    : Loading::InTurn;
    } catch (const Error&) {
        // If one does not fit even alone, loading it says why.
        return Loading::InTurn;
    }
}

ModelPair::ModelPair(BySide<ModelSetup> setups, std::size_t tokens, Loading loading, Session* lent)
    : setups_(std::move(setups)), loading_(loading), lent_(lent), context_(sharedContext(setups_, tokens)) {
    requireSameVocabulary(model(Side::First), model(Side::Second));
    for (const Side side : bothSides) {
        if (const std::uint32_t limit = contextLimitOf(setups_[side]); tokens > limit) {
            throw Error(Core::tr("The input is {} tokens, and the context of {} holds {}.",
                                 formatCount(tokens), model(side).name, formatCount(limit)),
                        Core::tr("Shorten it, or enlarge the context (--context on the command line)."));
        }
    }
    if (lent_ != nullptr) {
        context_ = std::min(context_, lent_->context());
    }
    for (const Side side : bothSides) {
        slots_[side].sequence = Sequence().edited(setups_[side].edits);
    }
}

ModelPair::Loaded ModelPair::use(Side side, const Progress& progress) {
    if (onPause) {
        onPause();
    }
    return {load(side, {.stop = progress.stop}), slots_[side].sequence};
}

void ModelPair::preload(const Progress& progress) {
    load(Side::First, progress);
    if (loading_ == Loading::Together) {
        load(Side::Second, progress);
    }
}

Session& ModelPair::load(Side side, const Progress& progress) {
    if (side == Side::First && lent_ != nullptr) {
        return *lent_;
    }
    if (loading_ == Loading::InTurn) {
        Slot& other = slots_[side == Side::First ? Side::Second : Side::First];
        other.sequence.rewind(0);
        other.session.reset();
    }
    std::unique_ptr<Session>& session = slots_[side].session;
    if (!session) {
        SessionOptions options = setups_[side].options;
        options.context = context_;
        session = std::make_unique<Session>(setups_[side].model, options, progress);
    }
    return *session;
}

Progress partOf(const Progress& progress, std::uint64_t before, std::uint64_t total) {
    return {.onAdvance = [&progress, before, total](std::uint64_t done,
                                                    std::uint64_t) { progress.report(before + done, total); },
            .stop = progress.stop};
}

} // namespace lamella
