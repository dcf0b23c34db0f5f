#include "conversation/edit_file.h"

#include "base/wording.h"
#include "conversation/chat_file.h"
#include "conversation/stored_values.h"

#include <array>

namespace lamella {
namespace {

using nlohmann::ordered_json;

/// A window is stored apart from a range of hidden positions, as people think of it.
std::string kindNameOf(const ModelEdit& edit) {
    constexpr std::array names{"head", "neuron", "ffn", "layer", "steer", "hide"};
    return edit.isWindow() ? "window" : names.at(static_cast<std::size_t>(edit.kind));
}

ordered_json storedEdit(const ModelEdit& edit) {
    ordered_json json{{"kind", kindNameOf(edit)}};
    if (edit.isWindow()) {
        json["size"] = edit.reach;
        json["keep_first"] = edit.positions.begin;
        return json;
    }
    if (edit.kind == EditKind::Hiding) {
        json["begin"] = edit.positions.begin;
        json["end"] = edit.positions.end;
        return json;
    }
    json["layer"] = edit.layer;
    if (edit.kind == EditKind::Head || edit.kind == EditKind::Neuron) {
        json[kindNameOf(edit)] = edit.unit;
    } else if (edit.kind == EditKind::Steering) {
        json["towards"] = edit.towards;
        json["away_from"] = edit.awayFrom;
    }
    json["factor"] = shortestDouble(edit.factor);
    return json;
}

ModelEdit knownPartOf(const ordered_json& json) {
    const std::string kind = json.at("kind");
    const auto count = [&](const char* key) { return countIn(json.at(key)); };
    const auto factor = [&] {
        expectSound(json.at("factor").is_number(), "a factor is not a number");
        return floatIn(json["factor"]);
    };
    if (kind == "head") {
        return headEdit(count("layer"), count("head"), factor());
    }
    if (kind == "neuron") {
        return neuronEdit(count("layer"), count("neuron"), factor());
    }
    if (kind == "ffn") {
        return feedForwardEdit(count("layer"), factor());
    }
    if (kind == "layer") {
        return layerEdit(count("layer"), factor());
    }
    if (kind == "steer") {
        return steeringEdit(count("layer"), json.at("towards"), json.at("away_from"), factor());
    }
    if (kind == "hide") {
        expectSound(count("end") != Range{}.end, "hidden positions end out of range");
        return hidingEdit({count("begin"), count("end")});
    }
    if (kind == "window") {
        return windowEdit(count("size"), count("keep_first"));
    }
    throw UnknownEdit(Core::tr("an edit of the kind {}", json["kind"].dump()));
}

} // namespace

ordered_json storedEdits(const ModelEdits& edits) {
    ordered_json list = ordered_json::array();
    for (const ModelEdit& edit : edits) {
        list.push_back(storedEdit(edit));
    }
    return list;
}

ModelEdits editsIn(const ordered_json& list) {
    expectSound(list.is_array(), "the edits are not a list");
    expectSound(list.size() <= mostEdits, fmt::format("there are more than {} edits", mostEdits));
    ModelEdits edits;
    for (const ordered_json& json : list) {
        const ordered_json known = storedEdit(edits.emplace_back(knownPartOf(json)));
        for (const auto& field : json.items()) {
            if (!known.contains(field.key())) {
                throw UnknownEdit(Core::tr("an edit with the field {}", ordered_json(field.key()).dump()));
            }
        }
    }
    return edits;
}

ModelEdits parseEdits(std::string_view bytes, const std::filesystem::path& file) {
    if (isStoredChat(bytes)) {
        ChatRecord record = parseChat(bytes, file);
        if (!record.unsupported.empty()) {
            throw Error(file, "cannot be used.", record.unsupported);
        }
        return std::move(record.edits);
    }
    const char* advice = R"(Give a list such as [{"kind": "head", "layer": 23, "head": 8, "factor": 0}].)";
    try {
        return editsIn(parseStored(bytes));
    } catch (const UnknownEdit& unknown) {
        throw Error(file, fmt::format("has {}, which Lamella does not know.", unknown.what()), advice);
    } catch (const std::exception& error) {
        throw Error(file, fmt::format("is not a list of edits ({}).", faultIn(error)), advice);
    }
}

std::string serialiseEdits(const ModelEdits& edits) {
    return storedEdits(edits).dump(2) + '\n';
}

} // namespace lamella
