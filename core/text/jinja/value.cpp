#include "text/jinja/value.h"

#include <algorithm>
#include <array>

namespace lamella::jinja {

struct Value::Mapping {
    Dict entries;
    std::optional<std::size_t> origin;
};

Value::Value(Text text)
    : type_(Type::String), weight_(text.memoryBytes()), data_(std::make_shared<const Text>(std::move(text))) {
}

Value::Value(List items, Type type) : type_(type) {
    requireItems(items.size());
    for (const Value& item : items) {
        include(item);
    }
    data_ = std::make_shared<const List>(std::move(items));
}

Value::Value(Dict entries, std::optional<std::size_t> origin) : type_(Type::Dict) {
    for (const auto& [key, value] : entries) {
        include(key);
        include(value);
    }
    data_ = std::make_shared<const Mapping>(Mapping{std::move(entries), origin});
}

Value::Value(Function function)
    : type_(Type::Function), data_(std::make_shared<const Function>(std::move(function))) {}

Value Value::undefined(std::string_view name) {
    Value value = string(name);
    value.type_ = Type::Undefined;
    return value;
}

void Value::include(const Value& item) {
    depth_ = std::max(depth_, item.depth_ + 1);
    weight_ += sizeof(Value) + item.weight_;
    DepthGuard::requireDepth(depth_);
    requireBytes(weight_);
}

bool Value::isTrue() const {
    switch (type_) {
    case Type::String:
        return text().size() > 0;
    case Type::List:
    case Type::Tuple:
        return !list().empty();
    case Type::Dict:
        return !dict().empty();
    default:
        return isNumber() ? number() != 0 : isGiven();
    }
}

void Value::failAs(std::string_view wanted) const {
    constexpr std::array names{"an undefined value", "none",   "a boolean", "an integer",   "a float",
                               "a string",           "a list", "a tuple",   "a dictionary", "a namespace",
                               "a function"};
    if (const auto* name = std::get_if<std::shared_ptr<const Text>>(&data_);
        name != nullptr && !isDefined()) {
        fail("'{}' is undefined", (*name)->view());
    }
    fail("it uses {} as {}", names[static_cast<std::size_t>(type_)], wanted);
}

std::int64_t Value::integer() const {
    if (!isWhole()) {
        failAs("an integer");
    }
    return std::get<std::int64_t>(data_);
}

double Value::number() const {
    if (!isNumber()) {
        failAs("a number");
    }
    return isWhole() ? static_cast<double>(integer()) : std::get<double>(data_);
}

const Text& Value::text() const {
    if (!is(Type::String)) {
        failAs("a string");
    }
    return *std::get<std::shared_ptr<const Text>>(data_);
}

const List& Value::list() const {
    if (!isSequence()) {
        failAs("a list");
    }
    return *std::get<std::shared_ptr<const List>>(data_);
}

const Dict& Value::dict() const {
    if (!is(Type::Dict)) {
        failAs("a dictionary");
    }
    return std::get<std::shared_ptr<const Mapping>>(data_)->entries;
}

Variables& Value::space() const {
    if (!is(Type::Namespace)) {
        failAs("a namespace");
    }
    return *std::get<Variables*>(data_);
}

const Function& Value::function() const {
    if (!is(Type::Function)) {
        failAs("a function");
    }
    return *std::get<std::shared_ptr<const Function>>(data_);
}

std::optional<std::size_t> Value::origin() const {
    return is(Type::Dict) ? std::get<std::shared_ptr<const Mapping>>(data_)->origin : std::nullopt;
}

bool Value::operator==(const Value& other) const {
    if (isNumber() && other.isNumber()) {
        return isWhole() && other.isWhole() ? integer() == other.integer() : number() == other.number();
    }
    if (type_ != other.type_) {
        return false;
    }
    switch (type_) {
    case Type::String:
        return text().view() == other.text().view();
    case Type::List:
    case Type::Tuple:
        return list() == other.list();
    case Type::Dict:
        return dict().size() == other.dict().size() && std::ranges::all_of(dict(), [&](const auto& entry) {
                   const Value* theirs = findEntry(other.dict(), entry.first);
                   return theirs != nullptr && *theirs == entry.second;
               });
    default:
        return !isGiven() || data_ == other.data_;
    }
}

List Arguments::bind(const std::vector<std::string_view>& parameters) const {
    if (positional.size() > parameters.size()) {
        fail("it passes {} arguments where at most {} are supported", positional.size(), parameters.size());
    }
    List values = positional;
    for (std::size_t i = values.size(); i < parameters.size(); ++i) {
        values.push_back(Value::undefined(parameters[i]));
    }
    for (const auto& [name, value] : named) {
        const auto parameter = std::ranges::find(parameters, name);
        if (parameter == parameters.end()) {
            fail("the argument '{}' is not supported", name);
        }
        values[parameter - parameters.begin()] = value;
    }
    return values;
}

const Value* findEntry(const Dict& dict, const Value& key) {
    const auto entry =
        std::ranges::find_if(dict, [&](const auto& candidate) { return candidate.first == key; });
    return entry == dict.end() ? nullptr : &entry->second;
}

} // namespace lamella::jinja
