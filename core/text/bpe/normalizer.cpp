#include "text/bpe/normalizer.h"

#include "text/bpe/tokenizer_file.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace lamella {
namespace {

/// In steps, because `utf8proc_NFC` stops at a NUL and orders a run of marks in quadratic time.
std::string toNfc(std::string_view text) {
    std::vector<utf8proc_int32_t> codes;
    while (!text.empty()) {
        const Character character = firstCharacter(text);
        std::array<utf8proc_int32_t, 8> parts{};
        const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(character.code),
                                                   parts.data(), parts.size(), UTF8PROC_COMPOSE, nullptr);
        codes.insert(codes.end(), parts.begin(), parts.begin() + count);
        text.remove_prefix(character.length);
    }
    const auto markClass = [](utf8proc_int32_t code) { return utf8proc_get_property(code)->combining_class; };
    for (auto run = codes.begin(); run != codes.end();) {
        run = std::find_if(run, codes.end(), markClass);
        const auto end = std::find_if_not(run, codes.end(), markClass);
        std::stable_sort(run, end, [&](auto a, auto b) { return markClass(a) < markClass(b); });
        run = end;
    }
    const auto count = static_cast<utf8proc_ssize_t>(codes.size());
    // Room for the terminator that it writes.
    codes.push_back(0);
    const auto length = utf8proc_reencode(codes.data(), count,
                                          static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE));
    return {reinterpret_cast<const char*>(codes.data()), static_cast<std::size_t>(length)};
}

/// Text can be cut before any other character. utf8proc 2.8 would swallow U+11A7 after a Hangul syllable.
bool mayJoinLeft(char32_t code) {
    return code >= 0x80 && code != 0x11a7;
}

/// The reverse of what the file asks for, to the same effect: afterwards, spaces and marks are one character.
NormalizedText unmarkSpaces(std::string_view text, bool prepend) {
    NormalizedText result;
    if (prepend && !text.empty()) {
        result.text.push_back(' ');
        result.edits.push_back({{0, 0}, {0, 1}});
    }
    std::size_t done = 0;
    for (std::size_t at = text.find(spaceMark); at != std::string_view::npos;
         at = text.find(spaceMark, done)) {
        result.text.append(text.substr(done, at - done)).push_back(' ');
        done = at + spaceMark.size();
        result.edits.push_back({{at, done}, {result.text.size() - 1, result.text.size()}});
    }
    result.text += text.substr(done);
    return result;
}

} // namespace

std::size_t NormalizedText::originalOffset(std::size_t offset) const {
    const auto next =
        std::ranges::partition_point(edits, [&](const Edit& e) { return e.normalized.begin < offset; });
    if (next == edits.begin()) {
        return offset;
    }
    const Edit& edit = *std::prev(next);
    return offset >= edit.normalized.end
               ? edit.original.end + (offset - edit.normalized.end)
               : std::min(edit.original.end, edit.original.begin + (offset - edit.normalized.begin));
}

Normalizer::Normalizer(const nlohmann::json& description) {
    if (!description.is_null()) {
        addStep(description);
    }
    if (prependsSpace_ && !marksSpaces_) {
        refuseTokenizerPart("the normalizer Prepend without Replace");
    }
    if (compose_ && marksSpaces_) {
        refuseTokenizerPart("the normalizers NFC and Replace together");
    }
}

void Normalizer::addStep(const nlohmann::json& step) {
    const std::string type = step.at("type");
    if (type == "Sequence") {
        for (const auto& inner : step.at("normalizers")) {
            addStep(inner);
        }
    } else if (type == "NFC") {
        compose_ = true;
    } else if (type == "Prepend" && step.at("prepend").get<std::string>() == spaceMark && !prependsSpace_) {
        prependsSpace_ = true;
    } else if (type == "Replace" && optionalField(step.at("pattern"), "String") == " " &&
               step.at("content").get<std::string>() == spaceMark) {
        marksSpaces_ = true;
    } else {
        refuseTokenizerPart("the normalizer " + type);
    }
}

NormalizedText Normalizer::apply(std::string_view text) const {
    if (marksSpaces_) {
        return unmarkSpaces(text, prependsSpace_);
    }
    if (!compose_) {
        return {std::string(text)};
    }
    NormalizedText result;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        end = begin + firstCharacter(text.substr(begin)).length;
        end += leadingBytes(text.substr(end), mayJoinLeft);
        if (end == begin + 1) {
            result.text += text[begin];
            continue;
        }
        const std::string_view stretch = text.substr(begin, end - begin);
        const std::string composed = toNfc(stretch);
        if (composed != stretch) {
            result.edits.push_back(
                {{begin, end}, {result.text.size(), result.text.size() + composed.size()}});
        }
        result.text += composed;
    }
    return result;
}

} // namespace lamella
