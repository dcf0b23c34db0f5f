#include "conversation/chat_file.h"

#include "base/error.h"
#include "conversation/chat_schema.h"
#include "conversation/edit_file.h"
#include "conversation/stored_values.h"

namespace lamella {
namespace {

using nlohmann::ordered_json;

ordered_json stored(float value) {
    return shortestDouble(value);
}

ordered_json stored(std::uint64_t value) {
    return value;
}

ordered_json stored(const Writing& writing);
ordered_json stored(const TokenChange& change);
ordered_json stored(const StoredMessage& message);
ordered_json stored(const Turn& turn);

template <typename Value>
ordered_json stored(const std::optional<Value>& value) {
    return value ? stored(*value) : ordered_json();
}

template <typename Value>
ordered_json stored(const std::vector<Value>& values) {
    ordered_json list = ordered_json::array();
    for (const Value& value : values) {
        list.push_back(stored(value));
    }
    return list;
}

ordered_json stored(const Sampling& sampling, std::optional<std::uint64_t> seed) {
    return {{"temperature", stored(sampling.temperature)},
            {"top_k", sampling.topK},
            {"top_p", stored(sampling.topP)},
            {"min_p", stored(sampling.minP)},
            {"repetition_penalty", stored(sampling.repetitionPenalty)},
            {"seed", stored(seed)}};
}

ordered_json stored(const Writing& writing) {
    ordered_json json{{"sampling", stored(writing.sampling, writing.sampling.seed)},
                      {"ending", endingNames.at(static_cast<std::size_t>(writing.ending))},
                      {"tokens_per_second", stored(writing.tokensPerSecond)}};
    if (!writing.edits.empty()) {
        json["edits"] = storedEdits(writing.edits);
    }
    return json;
}

ordered_json stored(const Turn& turn) {
    return {{"role", turn.role},
            {"message", stored(turn.message)},
            {"bounds", {turn.begin, turn.contentBegin, turn.contentEnd, turn.end}}};
}

ordered_json stored(const TokenChange& change) {
    return {{"kept_tokens", change.keptTokens},
            {"ids", change.ids},
            {"probabilities", stored(change.written)},
            {"kept_turns", change.keptTurns},
            {"turns", stored(change.turns)}};
}

ordered_json stored(const StoredMessage& message) {
    return {{"parent", stored(message.parent)},
            {"role", message.message.role},
            {"content", message.message.content},
            {"writing", stored(message.writing)},
            {"tokens", stored(message.tokens)}};
}

/// Every known field but the edits is always written, so what `known` lacks is a later release's.
void keepUnknownFields(ordered_json& known, const ordered_json& original) {
    if (known.is_object() && original.is_object()) {
        for (const auto& field : original.items()) {
            if (field.key() == "edits") {
                continue;
            }
            if (known.contains(field.key())) {
                keepUnknownFields(known[field.key()], field.value());
            } else {
                known[field.key()] = field.value();
            }
        }
    } else if (known.is_array() && original.is_array()) {
        for (std::size_t index = 0; index < std::min(known.size(), original.size()); ++index) {
            keepUnknownFields(known[index], original[index]);
        }
    }
}

} // namespace

std::string serialiseChat(const ChatRecord& record) {
    if (!record.unsupported.empty()) {
        throw Error(record.unsupported);
    }
    ordered_json file{{"format", chatFormatName},
                      {"version", chatFormatVersion},
                      {"requires", ordered_json::array()},
                      {"title", record.title},
                      {"created", record.created},
                      {"updated", record.updated},
                      {"model",
                       {{"name", record.model.name},
                        {"format", record.model.format},
                        {"path", record.model.path},
                        {"fingerprint", record.model.fingerprint}}},
                      {"mode", record.isCompletion ? "completion" : "chat"},
                      {"settings",
                       {{"system", record.settings.system},
                        {"sampling", stored(record.settings.sampling, record.settings.seed)}}},
                      {"current", stored(record.current)},
                      {"messages", stored(record.messages)}};
    if (!record.edits.empty()) {
        file["requires"].push_back(editsFeature);
        file["edits"] = storedEdits(record.edits);
    }
    if (record.original) {
        keepUnknownFields(file, *record.original);
    }
    // A path need not be UTF-8.
    return file.dump(-1, ' ', false, ordered_json::error_handler_t::replace) + '\n';
}

} // namespace lamella
