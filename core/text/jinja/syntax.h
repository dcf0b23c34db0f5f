#pragma once

#include "text/jinja/value.h"

#include <algorithm>

namespace lamella::jinja {

/// An expression or a statement. Each kind's comment lists its children.
struct Node {
    enum class Kind {
        Literal,
        Variable,
        ListOf,      ///< items
        TupleOf,     ///< items
        DictOf,      ///< key, value, key, value...
        Item,        ///< object, key
        Slice,       ///< object, start, stop, step
        Call,        ///< function, arguments
        Method,      ///< object, arguments
        Filter,      ///< input, arguments
        Test,        ///< input, arguments
        Keyword,     ///< the value of a named argument
        Operator,    ///< left, right
        Comparison,  ///< left, then a Keyword for each operator and its right side
        Not,         ///< operand
        And,         ///< left, right
        Or,          ///< left, right
        Conditional, ///< condition, then, otherwise
        Capture,     ///< a body, whose output is the value

        Body,   ///< statements
        Output, ///< expression
        If,     ///< condition, body, condition, body...
        For,    ///< target, items, condition, body, body for no items
        Set,    ///< target, value
        Macro,  ///< a Keyword with the default of each parameter, then a capture
        Break,
        Continue,
    };

    Kind kind = Kind::Literal;
    /// Of a variable, method, filter, test, argument, operator or macro.
    std::string name;
    Value value;
    std::vector<Node> children;
    int line = 0;
    int height = 0;

    Node& add(Node child) {
        height = std::max(height, child.height + 1);
        DepthGuard::requireDepth(height);
        children.push_back(std::move(child));
        return *this;
    }
};

inline Node literal(Value value) {
    return {.value = std::move(value)};
}

template <typename... Children>
Node branch(Node::Kind kind, std::string_view name, Children... children) {
    Node node{kind, std::string(name)};
    (node.add(std::move(children)), ...);
    return node;
}

/// Throws a Fault.
Node parse(std::string_view source);

} // namespace lamella::jinja
