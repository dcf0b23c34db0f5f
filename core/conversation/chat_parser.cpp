#include "conversation/chat_file.h"

#include "base/error.h"
#include "base/wording.h"
#include "conversation/chat_schema.h"
#include "conversation/edit_file.h"
#include "conversation/stored_values.h"

#include <algorithm>

namespace lamella {
namespace {

using nlohmann::ordered_json;

const ordered_json& listIn(const ordered_json& object, const char* key) {
    expectSound(object.at(key).is_array(), Core::tr("\"{}\" is not a list", key));
    return object[key];
}

std::int64_t timeIn(const ordered_json& value) {
    // To the year 36,000, which every calendar can show.
    expectSound(value.is_number() && std::abs(value.get<double>()) < 0x1p40,
                "a time is not a number in range");
    return value.get<std::int64_t>();
}

Sampling readSampling(const ordered_json& json) {
    return {.repetitionPenalty = floatIn(json.at("repetition_penalty")),
            .temperature = floatIn(json.at("temperature")),
            .topK = countIn(json.at("top_k")),
            .topP = floatIn(json.at("top_p")),
            .minP = floatIn(json.at("min_p")),
            .seed = optionalCount(json, "seed").value_or(0)};
}

std::string lackOf(std::string_view feature) {
    return Core::tr("This chat uses {}, which this Lamella lacks. Update Lamella to go on with it.", feature);
}

ModelEdits editsOf(const ordered_json& holder, ChatRecord& record) {
    try {
        return holder.contains("edits") ? editsIn(holder["edits"]) : ModelEdits();
    } catch (const UnknownEdit& unknown) {
        record.unsupported = record.unsupported.empty() ? lackOf(unknown.what()) : record.unsupported;
        return {};
    }
}

Writing readWriting(const ordered_json& json, ChatRecord& record) {
    const auto* ending = std::ranges::find(endingNames, json.at("ending").get<std::string>());
    expectSound(ending != endingNames.end(), "a reply's ending is unknown");
    return {readSampling(json.at("sampling")), static_cast<Ending>(ending - endingNames.begin()),
            floatIn(json.at("tokens_per_second")), editsOf(json, record)};
}

TokenChange readTokenChange(const ordered_json& json) {
    TokenChange change{.keptTokens = countIn(json.at("kept_tokens")),
                       .keptTurns = countIn(json.at("kept_turns"))};
    for (const ordered_json& id : listIn(json, "ids")) {
        change.ids.push_back(countIn(id));
    }
    for (const ordered_json& probability : listIn(json, "probabilities")) {
        change.written.push_back(probability.is_null() ? std::nullopt : std::optional(floatIn(probability)));
    }
    for (const ordered_json& turn : listIn(json, "turns")) {
        const ordered_json& bounds = listIn(turn, "bounds");
        change.turns.push_back({.role = turn.at("role"),
                                .begin = countIn(bounds.at(0)),
                                .end = countIn(bounds.at(3)),
                                .contentBegin = countIn(bounds.at(1)),
                                .contentEnd = countIn(bounds.at(2)),
                                .message = optionalCount(turn, "message")});
    }
    return change;
}

/// Checks that every branch gives a Transcript whose indices are all in range.
class TreeCheck {
public:
    explicit TreeCheck(const std::vector<StoredMessage>& messages) : messages_(messages) {
        std::vector<bool> hasChild(messages.size());
        for (MessageId id = 0; id < messages.size(); ++id) {
            const std::optional<MessageId> parent = messages[id].parent;
            expectSound(parent < id, "a message follows one that is not before it");
            depths_.push_back(parent ? depths_[*parent] + 1 : 0);
            holders_.push_back(messages[id].tokens ? id : holderOf(parent));
            if (parent) {
                hasChild[*parent] = true;
            }
            if (messages[id].tokens) {
                check(*messages[id].tokens, holderOf(parent), depths_[id]);
            }
        }
        for (MessageId id = 0; id < messages.size(); ++id) {
            expectSound(hasChild[id] || messages[id].tokens, "a branch ends without tokens");
        }
    }

private:
    /// The nearest message, from `id` back, that has tokens.
    std::optional<MessageId> holderOf(std::optional<MessageId> id) const {
        return id ? holders_[*id] : std::nullopt;
    }

    std::size_t endOfTurns(std::optional<MessageId> holder, std::size_t count) const {
        for (; holder && count > 0; holder = holderOf(messages_[*holder].parent)) {
            const TokenChange& change = *messages_[*holder].tokens;
            if (count > change.keptTurns) {
                return change.turns.at(count - change.keptTurns - 1).end;
            }
        }
        expectSound(count == 0, "more turns are kept than there are");
        return 0;
    }

    void check(const TokenChange& change, std::optional<MessageId> before, std::size_t depth) const {
        expectSound(change.keptTokens <= (before ? messages_[*before].tokens->turns.back().end : 0),
                    "more tokens are kept than there are");
        expectSound(change.written.size() == change.ids.size(), "ids and probabilities differ in number");
        std::size_t end = endOfTurns(before, change.keptTurns);
        for (const Turn& turn : change.turns) {
            expectSound(turn.begin == end && end <= turn.contentBegin &&
                            turn.contentBegin <= turn.contentEnd && turn.contentEnd <= turn.end &&
                            turn.message <= depth,
                        "a turn is out of place");
            end = turn.end;
        }
        expectSound(!change.turns.empty() && change.turns.back().message == depth &&
                        end == change.keptTokens + change.ids.size(),
                    "the turns do not cover the tokens");
    }

    const std::vector<StoredMessage>& messages_;
    std::vector<std::size_t> depths_;
    std::vector<std::optional<MessageId>> holders_;
};

void readRecord(const ordered_json& json, ChatRecord& record) {
    record.title = json.at("title");
    record.created = timeIn(json.at("created"));
    record.updated = timeIn(json.at("updated"));
    const ordered_json& model = json.at("model");
    record.model = {model.at("name"), model.at("format"), model.at("path"), model.at("fingerprint")};
    record.isCompletion = json.at("mode") == "completion";
    expectSound(record.isCompletion || json.at("mode") == "chat", "the mode is unknown");
    const ordered_json& settings = json.at("settings");
    record.settings = {settings.at("system"), readSampling(settings.at("sampling")),
                       optionalCount(settings.at("sampling"), "seed")};
    record.edits = editsOf(json, record);
    for (const ordered_json& entry : listIn(json, "messages")) {
        StoredMessage& stored = record.messages.emplace_back();
        stored.parent = optionalCount(entry, "parent");
        stored.message = {entry.at("role"), entry.at("content")};
        if (entry.contains("writing") && !entry["writing"].is_null()) {
            stored.writing = readWriting(entry["writing"], record);
        }
        if (entry.contains("tokens") && !entry["tokens"].is_null()) {
            stored.tokens = readTokenChange(entry["tokens"]);
        }
    }
    const TreeCheck check(record.messages);
    record.current = countIn(json.at("current"));
    expectSound(record.current < record.messages.size() &&
                    record.newestAfter(*record.current) == record.current,
                "the current message does not end a branch");
}

std::string whyUnsupported(const ordered_json& json) {
    if (const std::uint32_t version = countIn(json.at("version")); version > chatFormatVersion) {
        return Core::tr("A newer Lamella saved this chat, in format {}. Update Lamella to go on with it.",
                        version);
    }
    for (const ordered_json& feature :
         json.contains("requires") ? listIn(json, "requires") : ordered_json()) {
        if (feature != editsFeature) {
            return lackOf(feature.dump());
        }
    }
    return {};
}

} // namespace

bool isStoredChat(std::string_view bytes) {
    const nlohmann::json json = nlohmann::json::parse(bytes, nullptr, false);
    return json.contains("format") && json["format"].is_string() &&
           json["format"].get<std::string>() == chatFormatName;
}

ChatRecord parseChat(std::string_view bytes, const std::filesystem::path& file) {
    ChatRecord record;
    try {
        const auto json = std::make_shared<const ordered_json>(parseStored(bytes));
        expectSound(json->is_object() && json->value("format", "") == chatFormatName,
                    Core::tr("it is not a Lamella chat"));
        record.unsupported = whyUnsupported(*json);
        record.original = json;
        readRecord(*json, record);
    } catch (const std::exception& error) {
        if (!record.unsupported.empty()) {
            throw Error(file, Core::tr("cannot be shown."), record.unsupported);
        }
        throw Error(file, Core::tr("is damaged ({}).", faultIn(error)),
                    Core::tr("It is left as it is. Mend it in a text editor, or restore it from a backup."));
    }
    return record;
}

} // namespace lamella
