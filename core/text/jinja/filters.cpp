#include "text/jinja/builtins.h"
#include "text/jinja/operators.h"
#include "text/jinja/printing.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace lamella::jinja {
namespace {

/// Follows a path such as `function.name`; an absent path leaves the item as it is.
Value attributeOf(Value item, const Value& path) {
    if (!path.is(Value::Type::String)) {
        return path.isGiven() ? itemOf(item, path) : item;
    }
    const Value names = callMethod("split", path, {{Value::string(".")}});
    for (const Value& name : names.list()) {
        item = itemOf(item, name);
    }
    return item;
}

Value takeFirst(Arguments& arguments) {
    if (arguments.positional.empty()) {
        fail("a filter lacks an argument");
    }
    Value first = arguments.positional.front();
    arguments.positional.erase(arguments.positional.begin());
    return first;
}

Value selectItems(const Value& input, Arguments arguments, bool keep, bool byAttribute) {
    const Value path = byAttribute ? takeFirst(arguments) : Value();
    const Value test = arguments.positional.empty() ? Value() : takeFirst(arguments);
    List items = input.isTrue() ? itemsOf(input) : List();
    std::erase_if(items, [&](const Value& item) {
        const Value subject = attributeOf(item, path);
        return keep !=
               (test.isDefined() ? applyTest(test.text().view(), subject, arguments) : subject.isTrue());
    });
    return items;
}

Value mapItems(const Value& input, Arguments arguments) {
    const Value filter = arguments.positional.empty() ? Value() : takeFirst(arguments);
    const List given = filter.isDefined() ? List() : arguments.bind({"attribute", "default"});
    List items = input.isTrue() ? itemsOf(input) : List();
    std::size_t weight = 0;
    for (Value& item : items) {
        item = filter.isDefined() ? applyFilter(filter.text().view(), item, arguments)
                                  : attributeOf(item, given[0]);
        if (!item.isDefined() && !given.empty() && given[1].isGiven()) {
            item = given[1];
        }
        requireBytes(weight += item.weight());
    }
    return items;
}

Value sortItems(const Value& input, const Arguments& arguments) {
    const List given = arguments.bind({"reverse", "case_sensitive", "attribute"});
    Dict keyed;
    for (const Value& item : itemsOf(input)) {
        const Value key = attributeOf(item, given[2]);
        keyed.emplace_back(
            key.is(Value::Type::String) && !given[1].isTrue() ? callMethod("lower", key, {}) : key, item);
    }
    std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
        return given[0].isTrue() ? isLess(b.first, a.first) : isLess(a.first, b.first);
    });
    return callMethod("values", keyed, {});
}

Value joinItems(const Value& input, const Arguments& arguments) {
    const List given = arguments.bind({"d", "attribute"});
    List items = itemsOf(input);
    for (Value& item : items) {
        item = toText(attributeOf(item, given[1]));
    }
    return callMethod("join", toText(given[0]), {List(1, items)});
}

Value indentLines(const Value& input, const Arguments& arguments) {
    const List given = arguments.bind({"width", "first", "blank"});
    const Text margin = given[0].isDefined() ? indentation(given[0]) : Text("    ");
    const Value lines = callMethod("split", input.text(), {{Value::string("\n")}});
    Text result;
    for (const Value& line : lines.list()) {
        const bool first = &line == lines.list().data();
        result += first ? "" : "\n";
        if (first ? given[1].isTrue() : line.isTrue() || given[2].isTrue()) {
            result += margin;
        }
        result += line.text();
    }
    return result;
}

Value toNumber(const Value& input, const Arguments& arguments, bool whole) {
    const Value otherwise = arguments.bind({"default"})[0];
    double number = 0;
    bool valid = input.isNumber();
    if (input.is(Value::Type::String)) {
        const Value stripped = callMethod("strip", input, {});
        const std::string_view digits = stripped.text().view();
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
        valid = error == std::errc{} && end == digits.data() + digits.size();
    } else if (valid || !input.isDefined()) {
        number = input.number();
    }
    if (!valid) {
        return otherwise.isDefined() ? otherwise : whole ? Value::count(0) : Value(0.0);
    }
    if (whole && !(std::abs(number) < 0x1p53)) {
        fail("the number {} is out of range", number);
    }
    return whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

/// Jinja's `title` starts a word only after a space, a hyphen or a bracket, unlike Python's.
Value titleCase(const Value& input) {
    Text result;
    bool start = true;
    for (const Value& character : itemsOf(toText(input))) {
        result += callMethod(start ? "upper" : "lower", character, {}).text();
        start = character.text().view().find_first_of("-({[< \t\n\r") == 0;
    }
    return result;
}

Value applyPlainFilter(std::string_view name, const Value& input) {
    if (name == "length" || name == "count") {
        return Value::count(lengthOf(input));
    }
    if (name == "string" || name == "safe") {
        return toText(input);
    }
    if (name == "list") {
        return itemsOf(input);
    }
    if (name == "first" || name == "last") {
        return itemOf(itemsOf(input), std::int64_t{name == "first" ? 0 : -1});
    }
    if (name == "reverse") {
        return sliceOf(input.is(Value::Type::String) ? input : itemsOf(input), {}, {}, std::int64_t{-1});
    }
    if (name == "items") {
        return input.isDefined() ? callMethod("items", input, {}) : List();
    }
    if (name == "dictsort") {
        return sortItems(callMethod("items", input, {}), {{false, false, Value::count(0)}});
    }
    if (name == "min" || name == "max") {
        return itemOf(sortItems(input, {{name == "max"}}), Value::count(0));
    }
    if (name == "abs") {
        return applyOperator(input.number() < 0 ? "-" : "+", Value::count(0), input);
    }
    if (name == "title") {
        return titleCase(input);
    }
    fail("the filter '{}' is not supported", name);
}

} // namespace

Value applyFilter(std::string_view name, const Value& input, const Arguments& arguments) {
    if (name == "trim" || name == "upper" || name == "lower" || name == "capitalize" || name == "replace") {
        return callMethod(name == "trim" ? "strip" : name, toText(input), arguments);
    }
    if (name == "select" || name == "reject" || name == "selectattr" || name == "rejectattr") {
        return selectItems(input, arguments, name.starts_with("select"), name.ends_with("attr"));
    }
    if (name == "default" || name == "d") {
        const List given = arguments.bind({"default_value", "boolean"});
        const bool keep = given[1].isTrue() ? input.isTrue() : input.isDefined();
        return keep ? input : given[0].isDefined() ? given[0] : Text();
    }
    if (name == "int" || name == "float") {
        return toNumber(input, arguments, name == "int");
    }
    if (name == "map") {
        return mapItems(input, arguments);
    }
    static const std::map<std::string_view, Value (*)(const Value&, const Arguments&)> others{
        {"tojson", toJson}, {"join", joinItems}, {"sort", sortItems}, {"indent", indentLines}};
    if (const auto other = others.find(name); other != others.end()) {
        return other->second(input, arguments);
    }
    Value result = applyPlainFilter(name, input);
    arguments.bind({});
    return result;
}

} // namespace lamella::jinja
