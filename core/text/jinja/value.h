#pragma once

#include "text/jinja/fault.h"
#include "text/jinja/text.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <variant>

namespace lamella::jinja {

class Value;
struct Arguments;
using List = std::vector<Value>;
using Dict = std::vector<std::pair<Value, Value>>;
using Variables = std::map<std::string, Value, std::less<>>;
using Function = std::function<Value(const Arguments&)>;

/// A Python value. Immutable and cheap to copy; only a namespace, which the evaluator owns, can change.
class Value {
public:
    enum class Type {
        Undefined,
        None,
        Boolean,
        Integer,
        Float,
        String,
        List,
        Tuple,
        Dict,
        Namespace,
        Function
    };

    Value() = default;
    Value(std::nullptr_t) : type_(Type::None) {}
    Value(bool value) : type_(Type::Boolean), data_(std::int64_t{value}) {}
    Value(std::int64_t value) : type_(Type::Integer), data_(value) {}
    Value(double value) : type_(Type::Float), data_(value) {}
    Value(Text text);
    Value(const char*) = delete;
    Value(List items, Type type = Type::List);
    /// Loops over a dictionary with an `origin` are reported with the output.
    Value(Dict entries, std::optional<std::size_t> origin = {});
    explicit Value(Variables* space) : type_(Type::Namespace), data_(space) {}
    explicit Value(Function function);

    static Value string(std::string_view bytes) { return Text(bytes); }
    static Value count(std::size_t number) { return static_cast<std::int64_t>(number); }
    /// Remembers the name, for the message when it is used.
    static Value undefined(std::string_view name);

    Type type() const { return type_; }
    bool is(Type type) const { return type_ == type; }
    bool isDefined() const { return type_ != Type::Undefined; }
    /// Neither undefined nor none.
    bool isGiven() const { return isDefined() && type_ != Type::None; }
    bool isWhole() const { return is(Type::Boolean) || is(Type::Integer); }
    bool isNumber() const { return isWhole() || is(Type::Float); }
    bool isSequence() const { return is(Type::List) || is(Type::Tuple); }
    bool isTrue() const;

    // Each throws a Fault for a value of another type.
    std::int64_t integer() const;
    double number() const;
    const Text& text() const;
    const List& list() const;
    const Dict& dict() const;
    Variables& space() const;
    const Function& function() const;
    [[noreturn]] void failAs(std::string_view wanted) const;

    std::optional<std::size_t> origin() const;
    /// The memory it would take if nothing in it were shared.
    std::size_t weight() const { return weight_; }

    bool operator==(const Value& other) const;

private:
    struct Mapping;
    void include(const Value& item);

    Type type_ = Type::Undefined;
    int depth_ = 0;
    std::size_t weight_ = 0;
    std::variant<std::int64_t, double, std::shared_ptr<const Text>, std::shared_ptr<const List>,
                 std::shared_ptr<const Mapping>, Variables*, std::shared_ptr<const Function>>
        data_;
};

struct Arguments {
    List positional;
    std::vector<std::pair<std::string, Value>> named;

    /// One value for each parameter, undefined where none was passed. Refuses any that are left over.
    List bind(const std::vector<std::string_view>& parameters) const;
};

/// The entry's value, or null.
const Value* findEntry(const Dict& dict, const Value& key);

} // namespace lamella::jinja
