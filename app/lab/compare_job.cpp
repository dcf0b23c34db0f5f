#include "lab/compare_job.h"

#include "conversation/transcript.h"

#include <algorithm>

namespace lamella {

ComparedText comparedChat(const Transcript& transcript) {
    ComparedText text{transcript.tokens, std::vector<bool>(transcript.tokens.size())};
    for (const Turn& turn : transcript.turns) {
        // The token after the content ends the turn, and is the model's choice too.
        const std::size_t end = std::min(turn.contentEnd + 1, turn.end);
        for (std::size_t token = std::max<std::size_t>(turn.contentBegin, 1); isReply(turn) && token < end;
             ++token) {
            text.inReply[token - 1] = true;
        }
    }
    if (std::ranges::count(text.inReply, true) == 0) {
        text.inReply.clear();
    }
    return text;
}

ComparedText comparedQuestion(const Model& model, const std::string& question) {
    return {.tokens = model.chatTemplate ? model.chatPrompt(std::vector<Message>{{"user", question}}).ids
                                         : comparedPlainText(model, question).tokens,
            .isQuestion = true};
}

ComparedText comparedPlainText(const Model& model, const std::string& text) {
    Tokens tokens = model.tokenizer.encode(text);
    if (const auto leading = model.tokenizer.leadingToken()) {
        tokens.insert(tokens.begin(), *leading);
    }
    return {tokens};
}

CloseLook lookClosely(ModelPair& pair, const Tokens& tokens, std::uint32_t position,
                      const Progress& progress) {
    CloseLook look{position};
    const auto goOn = [&](Side side) {
        look.continuation[side] =
            greedyContinuation(pair, side, std::span(tokens).first(position + 1), closeLookTokens, progress);
    };
    // In this order, models that run in turn change places only once.
    goOn(Side::Second);
    look.drift = driftAt(pair, tokens, position, progress);
    goOn(Side::First);
    return look;
}

CompareResult compareOn(ModelPair& pair, ComparedText text, const Progress& progress) {
    if (text.isQuestion) {
        const Tokens answer =
            greedyContinuation(pair, Side::First, text.tokens, longestComparedAnswer, progress);
        if (!answer.empty()) {
            text.inReply.resize(text.tokens.size() - 1);
            text.inReply.insert(text.inReply.end(), answer.size(), true);
            text.inReply.push_back(false);
            text.tokens.insert(text.tokens.end(), answer.begin(), answer.end());
        }
    }
    CompareResult result{pair.setups(), pair.loading(), settingsOf(pair.setups()),
                         compareModels(pair, text.tokens, progress), text.inReply};
    const ComparisonSummary summary = summaryOf(result.comparison, result.inReply);
    result.firstLook = lookClosely(pair, text.tokens, summary.firstDifference.value_or(summary.highestKlAt),
                                   {.stop = progress.stop});
    return result;
}

} // namespace lamella
