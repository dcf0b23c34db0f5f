#include "text/jinja/printing.h"

#include "text/jinja/operators.h"
#include "text/unicode.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

namespace lamella::jinja {
namespace {

std::string escapeForJson(char32_t character, bool asciiOnly) {
    constexpr std::u32string_view named = U"\"\\\n\r\t\b\f";
    const std::uint32_t code = character;
    if (const std::size_t index = named.find(character); index != named.npos) {
        return {'\\', "\"\\nrtbf"[index]};
    }
    if (asciiOnly && code > 0xffff) {
        return fmt::format("\\u{:04x}\\u{:04x}", 0xd7c0 + (code >> 10U), 0xdc00 + (code & 0x3ffU));
    }
    return code < 0x20 || (asciiOnly && code > 0x7e) ? fmt::format("\\u{:04x}", code) : toUtf8(character);
}

std::string escapeForPython(char32_t character, char32_t quote) {
    const std::uint32_t code = character;
    if (character == quote) {
        return "\\" + toUtf8(quote);
    }
    if (std::u32string_view(U"\\\n\r\t").find(character) != std::u32string_view::npos) {
        return escapeForJson(character, false);
    }
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
    if (code == ' ' || (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS)) {
        return toUtf8(character);
    }
    return code <= 0xff     ? fmt::format("\\x{:02x}", code)
           : code <= 0xffff ? fmt::format("\\u{:04x}", code)
                            : fmt::format("\\U{:08x}", code);
}

/// Writes JSON or Python's `repr`, which differ only in their atoms.
struct Printer {
    bool json = false;
    bool asciiOnly = false;
    bool sortKeys = false;
    std::optional<Text> indent;
    Text comma{", "};
    Text colon{": "};
    Text out;

    void print(const Value& value, int depth) {
        if (value.isSequence()) {
            const List& items = value.list();
            const bool tuple = !json && value.is(Value::Type::Tuple);
            out += tuple ? "(" : "[";
            printItems(items.size(), depth, [&](std::size_t i) { print(items[i], depth + 1); });
            out += !tuple ? "]" : items.size() == 1 ? ",)" : ")";
        } else if (value.is(Value::Type::Dict)) {
            printDict(value.dict(), depth);
        } else if (value.is(Value::Type::String)) {
            printString(value.text());
        } else {
            out += atom(value);
        }
    }

    void printDict(Dict entries, int depth) {
        if (sortKeys) {
            std::ranges::stable_sort(entries, isLess, [](const auto& entry) { return entry.first; });
        }
        out += "{";
        printItems(entries.size(), depth, [&](std::size_t i) {
            const Value& key = entries[i].first;
            print(json && !key.is(Value::Type::String) ? Value::string(atom(key)) : key, depth + 1);
            out += colon;
            print(entries[i].second, depth + 1);
        });
        out += "}";
    }

    void printItems(std::size_t count, int depth, const std::function<void(std::size_t)>& printItem) {
        for (std::size_t i = 0; i < count; ++i) {
            if (i > 0) {
                out += comma;
            }
            breakLine(depth + 1);
            printItem(i);
        }
        if (count > 0) {
            breakLine(depth);
        }
    }

    void breakLine(int depth) {
        if (indent) {
            out += "\n";
            out += repeat(*indent, depth).text();
        }
    }

    void printString(const Text& text) {
        const auto has = [&](char c) { return text.view().find(c) != std::string_view::npos; };
        const char32_t quote = json || (has('\'') && !has('"')) ? '"' : '\'';
        out += toUtf8(quote);
        out += text.mapCharacters([&](char32_t code) {
            return json ? escapeForJson(code, asciiOnly) : escapeForPython(code, quote);
        });
        out += toUtf8(quote);
    }

    std::string atom(const Value& value) const {
        switch (value.type()) {
        case Value::Type::None:
            return json ? "null" : "None";
        case Value::Type::Boolean:
            return value.isTrue() ? (json ? "true" : "True") : (json ? "false" : "False");
        case Value::Type::Integer:
            return std::to_string(value.integer());
        case Value::Type::Float: {
            const std::string digits = fmt::format("{}", value.number());
            return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
        }
        default:
            value.failAs("something to print");
        }
    }
};

} // namespace

Text toText(const Value& value) {
    if (value.is(Value::Type::String)) {
        return value.text();
    }
    Printer printer;
    if (value.isDefined()) {
        printer.print(value, 0);
    }
    return std::move(printer.out);
}

Value toJson(const Value& value, const Arguments& arguments) {
    const List options = arguments.bind({"ensure_ascii", "indent", "separators", "sort_keys"});
    Printer printer{.json = true, .asciiOnly = options[0].isTrue(), .sortKeys = options[3].isTrue()};
    if (const Value& indent = options[1]; indent.isGiven()) {
        printer.indent = indentation(indent);
        printer.comma = Text(",");
    }
    if (const Value& separators = options[2]; separators.isGiven()) {
        printer.comma = itemOf(separators, Value::count(0)).text();
        printer.colon = itemOf(separators, Value::count(1)).text();
    }
    printer.print(value, 0);
    return std::move(printer.out);
}

Text indentation(const Value& width) {
    if (width.isWhole() && width.integer() > widestIndent) {
        fail("it indents by more than {} spaces", widestIndent);
    }
    return (width.isWhole() ? repeat(Value::string(" "), width.integer()) : width).text();
}

} // namespace lamella::jinja
