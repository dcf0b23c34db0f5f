#include "analysis/needle_plan.h"

#include "base/error.h"
#include "base/units.h"
#include "base/wording.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace lamella {
namespace {

/// With the model's template, cut off after the lead so that the reply is still open.
void spellAsChat(const Model& model, NeedlePrompt& prompt) {
    ChatPrompt chat = model.chatPrompt(prompt.messages, false);
    const auto reply = std::ranges::find(chat.turns, std::optional<std::size_t>(1), &Turn::message);
    if (reply == chat.turns.end() || reply->contentBegin == reply->contentEnd) {
        throw Error(Core::tr("The chat template of {} leaves out a reply that is given to it.", model.name));
    }
    reply->end = reply->contentEnd;
    chat.ids.resize(reply->end);
    prompt.ids = std::move(chat.ids);
    prompt.turns.assign(chat.turns.begin(), reply + 1);
}

void spellAsCompletion(const Tokenizer& tokenizer, NeedlePrompt& prompt) {
    // A base model would otherwise go on as any text might, with "opens the door", and not look the fact up.
    std::string& text = prompt.messages[0].content;
    text.replace(text.size() - prompt.story.question.size() - 1, 1, "\n\nQuestion: ");
    prompt.messages[1].content.insert(0, prompt.story.rooms.empty() ? "\nAnswer: The text says: \""
                                                                    : "\nAnswer: ");
    const Encoding encoding = tokenizer.encodeWithOffsets(text + prompt.messages[1].content);
    prompt.ids = tokenizer.leadingToken() ? Tokens{*tokenizer.leadingToken()} : Tokens{};
    const std::size_t first = prompt.ids.size();
    prompt.ids.insert(prompt.ids.end(), encoding.ids.begin(), encoding.ids.end());
    const std::size_t lead =
        first + (std::ranges::upper_bound(encoding.ends, text.size()) - encoding.ends.begin());
    prompt.turns = {{"user", 0, lead, first, lead, 0},
                    {"assistant", lead, prompt.ids.size(), lead, prompt.ids.size(), 1}};
}

std::vector<Range> positionsOfFacts(const Tokenizer& tokenizer, const NeedlePrompt& prompt) {
    std::string bytes;
    std::vector<std::size_t> ends;
    for (const TokenId id : prompt.ids) {
        ends.push_back((bytes += tokenizer.piece(id)).size());
    }
    const auto holding = [&ends](std::size_t byte) {
        return static_cast<std::uint32_t>(std::ranges::upper_bound(ends, byte) - ends.begin());
    };
    std::vector<Range> positions;
    for (const std::string& fact : prompt.story.facts) {
        const std::size_t start = bytes.find(fact);
        if (start == std::string::npos) {
            throw Error(Core::tr("The model's template or tokenizer changes the sentence \"{}\"", fact));
        }
        positions.push_back({holding(start), holding(start + fact.size() - 1) + 1});
    }
    return positions;
}

/// A word alone may be split otherwise than in a sentence.
Tokens tokensAfter(const Tokenizer& tokenizer, const std::string& lead, const std::string& word) {
    const Tokens before = tokenizer.encode(lead);
    const Tokens whole = tokenizer.encode(lead + ' ' + word);
    return {std::ranges::mismatch(before, whole).in2, whole.end()};
}

} // namespace

std::uint64_t readingWork(const ModelSpec& spec, std::uint32_t tokens) {
    const double queryWidth = static_cast<double>(spec.heads) * spec.headDim;
    const double products =
        2.0 * spec.hidden * (queryWidth + spec.kvHeads * spec.headDim) + 3.0 * spec.hidden * spec.ffn;
    double pairs = 0;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        const double reach = std::min(tokens, spec.windowOf(layer) == 0 ? tokens : spec.windowOf(layer));
        pairs += reach * (tokens - reach / 2) / spec.layers;
    }
    return tokens + static_cast<std::uint64_t>(pairs * 2 * queryWidth / products);
}

NeedlePlan::NeedlePlan(std::shared_ptr<const Model> model, std::span<const NeedleCase> cases,
                       std::uint64_t seed)
    : model_(std::move(model)), seed_(seed) {
    for (const NeedleCase& asked : cases) {
        longest_ = std::max(longest_, asked.length);
    }
    writeFiller();
    const auto layoutOf = [this](const NeedleCase& asked, std::uint32_t sentences) {
        const NeedleStory story = needleStory(asked.facts, asked.trial, seed_);
        const auto at = [&](double depth) {
            return static_cast<std::uint32_t>(std::lround(depth * sentences));
        };
        Layout layout{asked, {{at(asked.depth), story.facts.front()}}};
        if (!story.rooms.empty()) {
            // Half the filler away, whichever end the first fact is near.
            const bool isLater = asked.depth <= 0.5;
            layout.inserts.insert(isLater ? layout.inserts.end() : layout.inserts.begin(),
                                  {at(asked.depth + (isLater ? 0.5 : -0.5)), story.rooms});
        }
        layout.inserts.push_back({sentences, story.question});
        return layout;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> storyTokens;
    for (const NeedleCase& asked : cases) {
        std::uint32_t& own = storyTokens[{asked.facts, asked.trial}];
        if (own == 0) {
            own = static_cast<std::uint32_t>(promptOf(layoutOf(asked, 0)).ids.size());
        }
        if (own + needleReplyTokens > asked.length) {
            throw Error(Core::tr("A length of {} is too short: with no filler, the test takes {} tokens.",
                                 formatCount(asked.length), own + needleReplyTokens),
                        Core::tr("Choose longer lengths."));
        }
        const auto tooMany = std::ranges::upper_bound(fillerTokens_, asked.length - own - needleReplyTokens);
        layouts_.push_back(layoutOf(asked, static_cast<std::uint32_t>(tooMany - fillerTokens_.begin() - 1)));
        layouts_.back().storyTokens = own;
    }
    std::ranges::stable_sort(layouts_, {}, &Layout::inserts);
}

void NeedlePlan::writeFiller() {
    std::mt19937_64 random(seed_);
    std::map<std::string, std::size_t> tokensOfWord;
    while (fillerTokens_.back() < longest_) {
        const std::string sentence = fillerSentence(random);
        std::size_t tokens = 0;
        // No tokenizer joins across a space, and so few words are quicker to count than a long text.
        for (std::size_t start = 0; start < sentence.size();) {
            const std::string word = sentence.substr(start, sentence.find(' ', start) - start);
            std::size_t& known = tokensOfWord[word];
            known = known != 0 ? known : tokensAfter(model_->tokenizer, "the", word).size();
            tokens += known;
            start += word.size() + 1;
        }
        fillerBytes_.push_back((filler_ += ' ' + sentence).size());
        fillerTokens_.push_back(fillerTokens_.back() + static_cast<std::uint32_t>(tokens));
    }
}

NeedlePrompt NeedlePlan::promptOf(const Layout& layout) const {
    std::string text;
    std::size_t used = 0;
    for (const Insert& insert : layout.inserts) {
        text += filler_.substr(used, fillerBytes_[insert.after] - used) + ' ' + insert.text;
        used = fillerBytes_[insert.after];
    }
    NeedlePrompt prompt{.story = needleStory(layout.asked.facts, layout.asked.trial, seed_)};
    prompt.messages = {{"user", text.substr(1)}, {"assistant", prompt.story.lead}};
    const Tokenizer& tokenizer = model_->tokenizer;
    model_->chatTemplate ? spellAsChat(*model_, prompt) : spellAsCompletion(tokenizer, prompt);
    prompt.facts = positionsOfFacts(tokenizer, prompt);
    prompt.answer = tokensAfter(tokenizer, prompt.story.lead, prompt.story.answer);
    return prompt;
}

NeedlePrompt NeedlePlan::promptAt(std::size_t index) const {
    return promptOf(layouts_.at(index));
}

NeedleCost NeedlePlan::cost() const {
    // The inspection, the answer and a short reply.
    constexpr std::uint64_t stepsOfCase = 6;
    NeedleCost cost{.decodeSteps = stepsOfCase * size()};
    for (std::size_t index = 0; index < size(); ++index) {
        const std::vector<Insert>& inserts = layouts_[index].inserts;
        std::uint32_t shared = 0;
        if (index > 0) {
            const auto parting = std::ranges::mismatch(layouts_[index - 1].inserts, inserts);
            shared = fillerTokens_[parting.in2 == inserts.end() ? inserts.back().after : parting.in1->after];
        }
        const std::uint32_t tokens = fillerTokens_[inserts.back().after] + layouts_[index].storyTokens;
        cost.promptTokens += tokens;
        cost.readTokens += tokens - shared;
        cost.work += readingWork(model_->spec, tokens) - readingWork(model_->spec, shared);
    }
    return cost;
}

} // namespace lamella
