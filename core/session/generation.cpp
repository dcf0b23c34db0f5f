#include "session/generation.h"

#include "base/error.h"
#include "base/wording.h"
#include "text/reply_start.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// Rows past the tokenizer's last token only pad the matrix.
std::uint32_t candidatesOf(const Model& model) {
    return std::min<std::size_t>(model.spec.vocab, model.hasTokenizer() ? model.tokenizer.size() : SIZE_MAX);
}

} // namespace

Generation::Generation(Session& session, Sequence& sequence, Tokens prompt, const GenerationOptions& options)
    : session_(session), sequence_(sequence), options_(options), sampler_(options.sampling),
      tokens_(std::move(prompt)), promptLength_(tokens_.size()), stops_(session.model().stopStrings) {
    if (const Model& model = session.model(); !model.unsupportedSampler.empty()) {
        throw Error(
            model.folder,
            Core::tr("samples with \"{}\", which Lamella does not have.", model.unsupportedSampler),
            Core::tr("Take that out of its generation_config.json, GGUF metadata or Ollama parameters."));
    }
    session.checkPrompt(tokens_);
    checkRoom();
}

std::optional<WrittenToken> Generation::next(const Progress& progress) {
    if (stopReason_) {
        return std::nullopt;
    }
    return write(session_.predict(sequence_, tokens_, progress, upcomingDraws()));
}

WrittenToken Generation::write(std::span<const float> logits) {
    const Model& model = session_.model();
    logits_ = logits;
    WrittenToken token{.id = sampler_.choose(logits.first(candidatesOf(model)), tokens_)};
    if (options_.alternatives > 0) {
        token.alternatives = likeliest(logits, options_.alternatives);
        const Candidate& best = token.alternatives.front();
        token.probability = best.probability * std::exp(logits[token.id] - logits[best.id]);
    }

    tokens_.push_back(token.id);
    if (std::ranges::find(model.endTokens, token.id) != model.endTokens.end()) {
        stopReason_ = StopReason::EndToken;
    } else {
        const auto prompt = std::span(tokens_).first(promptLength_);
        token.text = stops_.push(stream_.push(
            written().size() == 1 ? firstWrittenPiece(token.id, prompt, model.tokenizer, model.chatTemplate)
                                  : model.tokenizer.piece(token.id)));
        checkRoom();
    }
    if (stopReason_) {
        token.text += stops_.push(stream_.finish());
        token.text += stops_.finish();
    }
    if (stops_.stopped()) {
        stopReason_ = StopReason::EndToken;
    }
    text_ += token.text;
    return token;
}

std::vector<Draw> Generation::upcomingDraws() const {
    const Sampling& sampling = options_.sampling;
    std::vector<Draw> draws;
    for (std::uint32_t later = 0; later < 2 && written().size() + later < options_.maxTokens; ++later) {
        draws.push_back({candidatesOf(session_.model()), sampling.repetitionPenalty, sampling.temperature,
                         sampling.topK, sampling.topP, sampling.minP,
                         static_cast<float>(sampler_.upcomingPoint(later))});
    }
    return draws;
}

void Generation::checkRoom() {
    if (written().size() >= options_.maxTokens) {
        stopReason_ = StopReason::Length;
    } else if (tokens_.size() >= session_.context()) {
        stopReason_ = StopReason::Context;
    }
}

} // namespace lamella
