#include "text/jinja/builtins.h"

#include "text/jinja/operators.h"
#include "text/jinja/printing.h"
#include "text/text_stream.h"

#include <fmt/chrono.h>

#include <ctime>
#include <iomanip>
#include <sstream>

namespace lamella::jinja {
namespace {

Value makeRange(const Arguments& arguments) {
    const List given = arguments.bind({"start", "stop", "step"});
    const std::int64_t stop = given[given[1].isDefined() ? 1 : 0].integer();
    const Value step = given[2].isDefined() ? given[2] : Value::count(1);
    if (step.integer() == 0) {
        fail("it makes a range with a step of zero");
    }
    List numbers;
    for (Value number = given[1].isDefined() ? given[0] : Value::count(0);
         step.integer() > 0 ? number.integer() < stop : number.integer() > stop;
         number = applyOperator("+", number, step)) {
        numbers.push_back(number);
        requireItems(numbers.size());
    }
    return numbers;
}

Value makeDict(const Arguments& arguments) {
    Arguments{arguments.positional}.bind({});
    Dict entries;
    for (const auto& [name, value] : arguments.named) {
        entries.emplace_back(Value::string(name), value);
    }
    return entries;
}

Value raiseException(const Arguments& arguments) {
    throw Refusal(std::string(toText(arguments.bind({"message"})[0]).view()));
}

Value formatTimeNow(const Arguments& arguments) {
    const std::string format(arguments.bind({"format"})[0].text().view());
    const std::tm local = fmt::localtime(std::time(nullptr));
    // A stream, because strftime would follow the user's locale and the model knows English month names.
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream << std::put_time(&local, format.c_str());
    return Value::string(TextStream().push(stream.str()));
}

} // namespace

bool applyTest(std::string_view name, const Value& input, const Arguments& arguments) {
    using Type = Value::Type;
    static const std::map<std::string_view, std::string_view> comparisons{
        {"==", "=="},         {"eq", "=="},      {"equalto", "=="}, {"!=", "!="}, {"ne", "!="}, {"<", "<"},
        {"lt", "<"},          {"lessthan", "<"}, {"<=", "<="},      {"le", "<="}, {">", ">"},   {"gt", ">"},
        {"greaterthan", ">"}, {">=", ">="},      {"ge", ">="},      {"in", "in"}};
    static const std::map<std::string_view, Type> types{
        {"undefined", Type::Undefined}, {"none", Type::None},   {"boolean", Type::Boolean},
        {"integer", Type::Integer},     {"float", Type::Float}, {"string", Type::String},
        {"mapping", Type::Dict}};
    const Value other = arguments.bind({"other"})[0];
    if (const auto comparison = comparisons.find(name); comparison != comparisons.end()) {
        return applyOperator(comparison->second, input, other).isTrue();
    }
    if (const auto type = types.find(name); type != types.end()) {
        return input.is(type->second);
    }
    if (name == "defined" || name == "number") {
        return name == "defined" ? input.isDefined() : input.isNumber();
    }
    if (name == "true" || name == "false") {
        return input.is(Type::Boolean) && input.isTrue() == (name == "true");
    }
    if (name == "iterable" || name == "sequence") {
        return input.isSequence() || input.is(Type::String) || input.is(Type::Dict) || !input.isDefined();
    }
    if (name == "even" || name == "odd" || name == "divisibleby") {
        return applyOperator("%", input, name == "divisibleby" ? other : Value::count(2)) ==
               Value(name == "odd");
    }
    if (name == "sameas" && (other.is(Type::Boolean) || other.is(Type::None))) {
        return input.is(other.type()) && input == other;
    }
    fail("the test '{}' is not supported", name);
}

Value loopState(const List& items, std::size_t index) {
    const std::size_t left = items.size() - index;
    return Dict{{Value::string("index0"), Value::count(index)},
                {Value::string("index"), Value::count(index + 1)},
                {Value::string("revindex0"), Value::count(left - 1)},
                {Value::string("revindex"), Value::count(left)},
                {Value::string("first"), index == 0},
                {Value::string("last"), left == 1},
                {Value::string("length"), Value::count(items.size())},
                {Value::string("previtem"), index > 0 ? items[index - 1] : Value()},
                {Value::string("nextitem"), left > 1 ? items[index + 1] : Value()},
                {Value::string("depth0"), Value::count(0)},
                {Value::string("depth"), Value::count(1)}};
}

Variables builtinFunctions() {
    return {{"range", Value(Function(makeRange))},
            {"dict", Value(Function(makeDict))},
            {"raise_exception", Value(Function(raiseException))},
            {"strftime_now", Value(Function(formatTimeNow))}};
}

} // namespace lamella::jinja
