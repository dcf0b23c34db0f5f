#include "text/jinja/builtins.h"
#include "text/jinja/operators.h"
#include "text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <limits>

namespace lamella::jinja {
namespace {

std::size_t limitOf(const Value& count) {
    return count.isDefined() && count.integer() >= 0 ? count.integer()
                                                     : std::numeric_limits<std::size_t>::max();
}

Text stripText(const Text& text, const Value& characters, bool left, bool right) {
    const auto goes = [&](char32_t code) {
        return characters.isGiven() ? characters.text().view().find(toUtf8(code)) != std::string_view::npos
                                    : isPythonSpace(code);
    };
    const std::size_t begin = left ? leadingBytes(text.view(), goes) : 0;
    return text.slice(begin, text.size() - (right ? trailingBytes(text.view().substr(begin), goes) : 0));
}

List splitAtSpace(const Text& text, std::size_t limit) {
    const auto skip = [&](std::size_t at, bool space) {
        return at + leadingBytes(text.view().substr(at),
                                 [&](char32_t code) { return isPythonSpace(code) == space; });
    };
    List parts;
    for (std::size_t begin = skip(0, true); begin < text.size();) {
        const std::size_t end = parts.size() < limit ? skip(begin, false) : text.size();
        parts.emplace_back(text.slice(begin, end));
        requireItems(parts.size());
        begin = skip(end, true);
    }
    return parts;
}

List splitAt(const Text& text, std::string_view separator, std::size_t limit) {
    if (separator.empty()) {
        fail("it searches for an empty string");
    }
    List parts;
    std::size_t begin = 0;
    for (std::size_t end = text.view().find(separator); end != std::string_view::npos && parts.size() < limit;
         end = text.view().find(separator, begin)) {
        parts.emplace_back(text.slice(begin, end));
        requireItems(parts.size());
        begin = end + separator.size();
    }
    parts.emplace_back(text.slice(begin, text.size()));
    return parts;
}

Text joinTexts(const List& parts, const Text& separator) {
    Text joined;
    for (const Value& part : parts) {
        if (&part != parts.data()) {
            joined += separator;
        }
        joined += part.text();
    }
    return joined;
}

/// For `upper`, `lower`, `capitalize` and `title`.
Text changeCase(const Text& text, std::string_view style) {
    bool raise = style != "lower";
    return text.mapCharacters([&](char32_t character) {
        const auto code = static_cast<utf8proc_int32_t>(character);
        const auto changed = raise ? utf8proc_toupper(code) : utf8proc_tolower(code);
        raise = style == "upper" || (style == "title" && utf8proc_toupper(code) == utf8proc_tolower(code));
        return toUtf8(static_cast<char32_t>(changed));
    });
}

bool hasAffix(std::string_view text, const Value& affixes, bool atStart) {
    return std::ranges::any_of(
        affixes.isSequence() ? affixes.list() : List(1, affixes), [&](const Value& affix) {
            return atStart ? text.starts_with(affix.text().view()) : text.ends_with(affix.text().view());
        });
}

Value callStringMethod(std::string_view name, const Text& text, const Arguments& arguments) {
    if (name == "strip" || name == "lstrip" || name == "rstrip") {
        return stripText(text, arguments.bind({"chars"})[0], name != "rstrip", name != "lstrip");
    }
    if (name == "startswith" || name == "endswith") {
        return hasAffix(text.view(), arguments.bind({"affix"})[0], name == "startswith");
    }
    if (name == "upper" || name == "lower" || name == "capitalize" || name == "title") {
        arguments.bind({});
        return changeCase(text, name);
    }
    if (name == "split") {
        const List given = arguments.bind({"sep", "maxsplit"});
        return given[0].isGiven() ? splitAt(text, given[0].text().view(), limitOf(given[1]))
                                  : splitAtSpace(text, limitOf(given[1]));
    }
    if (name == "replace") {
        const List given = arguments.bind({"old", "new", "count"});
        return joinTexts(splitAt(text, given[0].text().view(), limitOf(given[2])), given[1].text());
    }
    if (name == "join") {
        return joinTexts(itemsOf(arguments.bind({"items"})[0]), text);
    }
    if (name == "find" || name == "rfind") {
        const Value wanted = arguments.bind({"sub"})[0];
        const std::string_view part = wanted.text().view();
        const std::size_t at = name == "find" ? text.view().find(part) : text.view().rfind(part);
        return at == std::string_view::npos ? std::int64_t{-1} : Value::count(lengthOf(text.slice(0, at)));
    }
    fail("the string method '{}' is not supported", name);
}

Value callDictMethod(std::string_view name, const Dict& dict, const Arguments& arguments) {
    if (name == "get") {
        const List given = arguments.bind({"key", "default"});
        const Value* found = findEntry(dict, given[0]);
        return found != nullptr ? *found : given[1].isDefined() ? given[1] : nullptr;
    }
    if (name != "items" && name != "keys" && name != "values") {
        fail("the dictionary method '{}' is not supported", name);
    }
    arguments.bind({});
    List items;
    for (const auto& [key, value] : dict) {
        items.push_back(name == "keys"     ? key
                        : name == "values" ? value
                                           : Value(List{key, value}, Value::Type::Tuple));
    }
    return items;
}

} // namespace

Value callMethod(std::string_view name, const Value& object, const Arguments& arguments) {
    if (object.is(Value::Type::String)) {
        return callStringMethod(name, object.text(), arguments);
    }
    if (object.is(Value::Type::Dict)) {
        return callDictMethod(name, object.dict(), arguments);
    }
    object.failAs(fmt::format("something with the method '{}'", name));
}

} // namespace lamella::jinja
