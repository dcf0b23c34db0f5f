#include "text/jinja/expression_parser.h"

#include <array>
#include <charconv>

namespace lamella::jinja {
namespace {

using NodeKind = Node::Kind;

/// From the loosest binding to the tightest. `not` and comparisons come after `and`.
constexpr std::array<std::array<std::string_view, 4>, 6> binaryLevels{
    {{"or"}, {"and"}, {"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}};
constexpr std::size_t sumLevel = 2;

} // namespace

const Lexeme& ExpressionParser::peek(std::size_t ahead) const {
    return lexemes_[std::min(position_ + ahead, lexemes_.size() - 1)];
}

const Lexeme& ExpressionParser::next() {
    const Lexeme& lexeme = peek();
    ++position_;
    return lexeme;
}

bool ExpressionParser::sees(std::string_view word, std::size_t ahead) const {
    const Lexeme& lexeme = peek(ahead);
    return (lexeme.kind == Lexeme::Kind::Name || lexeme.kind == Lexeme::Kind::Symbol) && lexeme.text == word;
}

bool ExpressionParser::accept(std::string_view word) {
    const bool seen = sees(word);
    position_ += seen ? 1 : 0;
    return seen;
}

void ExpressionParser::expect(std::string_view word) {
    if (!accept(word)) {
        failExpecting(word);
    }
}

std::string ExpressionParser::expect(Lexeme::Kind kind, std::string_view description) {
    if (peek().kind != kind) {
        failExpecting(description);
    }
    return next().text;
}

void ExpressionParser::failExpecting(std::string_view wanted) const {
    failAt(peek().line, "expected {} but found {}", wanted, peek().text);
}

void ExpressionParser::listUpTo(std::string_view closer, const std::function<void()>& item) {
    while (!accept(closer)) {
        item();
        if (!sees(closer)) {
            expect(",");
        }
    }
}

Node ExpressionParser::tupleOf(Node (ExpressionParser::*element)()) {
    Node first = (this->*element)();
    if (!sees(",")) {
        return first;
    }
    Node tuple = branch(NodeKind::TupleOf, "", std::move(first));
    while (accept(",") && !sees(")") && peek().kind != Lexeme::Kind::Close) {
        tuple.add((this->*element)());
    }
    return tuple;
}

Node ExpressionParser::expression() {
    const DepthGuard guard = descend();
    Node node = disjunction();
    while (accept("if")) {
        Node condition = disjunction();
        node = branch(NodeKind::Conditional, "", std::move(condition), std::move(node),
                      accept("else") ? expression() : Node{});
    }
    return node;
}

Node ExpressionParser::binary(std::size_t level) {
    const DepthGuard guard = descend();
    const auto operand = [&] {
        return level + 1 == sumLevel              ? negation()
               : level + 1 == binaryLevels.size() ? filtered()
                                                  : binary(level + 1);
    };
    Node node = operand();
    while (std::ranges::any_of(binaryLevels[level], [&](std::string_view word) { return sees(word); })) {
        const std::string& symbol = next().text;
        const NodeKind kind = symbol == "or"    ? NodeKind::Or
                              : symbol == "and" ? NodeKind::And
                                                : NodeKind::Operator;
        node = branch(kind, symbol, std::move(node), operand());
    }
    return node;
}

Node ExpressionParser::negation() {
    const DepthGuard guard = descend();
    return accept("not") ? branch(NodeKind::Not, "", negation()) : comparison();
}

Node ExpressionParser::comparison() {
    constexpr std::array symbols{"==", "!=", "<", "<=", ">", ">=", "in"};
    Node chain = branch(NodeKind::Comparison, "", binary(sumLevel));
    while (true) {
        const bool negated = sees("in", 1) && accept("not");
        if (std::ranges::none_of(symbols, [&](const char* word) { return sees(word); })) {
            return std::move(chain.children.size() > 1 ? chain : chain.children.front());
        }
        const std::string symbol = (negated ? "not " : "") + next().text;
        chain.add(branch(NodeKind::Keyword, symbol, binary(sumLevel)));
    }
}

Node ExpressionParser::filtered() {
    Node node = withSign();
    while (sees("|") || sees("is")) {
        node = next().text == "|" ? filter(std::move(node)) : test(std::move(node));
    }
    return node;
}

Node ExpressionParser::withSign() {
    const DepthGuard guard = descend();
    if (sees("-") || sees("+")) {
        const std::string& sign = next().text;
        return branch(NodeKind::Operator, sign, literal(Value::count(0)), withSign());
    }
    return postfixed();
}

Node ExpressionParser::postfixed() {
    Node node = primary();
    while (true) {
        if (sees("(")) {
            node = withArguments(branch(NodeKind::Call, "", std::move(node)));
        } else if (accept("[")) {
            node = subscript(std::move(node));
        } else if (!accept(".")) {
            return node;
        } else if (peek().kind == Lexeme::Kind::Number) {
            node = branch(NodeKind::Item, "", std::move(node), number());
        } else if (sees("(", 1)) {
            node = withArguments(branch(NodeKind::Method, name(), std::move(node)));
        } else {
            node = branch(NodeKind::Item, "", std::move(node), literal(Value::string(name())));
        }
    }
}

Node ExpressionParser::primary() {
    if (peek().kind == Lexeme::Kind::Number) {
        return number();
    }
    if (peek().kind == Lexeme::Kind::String) {
        Text text;
        while (peek().kind == Lexeme::Kind::String) {
            text += next().text;
        }
        return literal(std::move(text));
    }
    if (accept("(")) {
        Node node = sees(")") ? branch(NodeKind::TupleOf, "") : tupleOf(&ExpressionParser::expression);
        expect(")");
        return node;
    }
    if (sees("[") || sees("{")) {
        const bool dict = next().text == "{";
        Node node{dict ? NodeKind::DictOf : NodeKind::ListOf};
        listUpTo(dict ? "}" : "]", [&] {
            node.add(expression());
            if (dict) {
                expect(":");
                node.add(expression());
            }
        });
        return node;
    }
    const std::string word = expect(Lexeme::Kind::Name, "a value");
    if (word == "true" || word == "True" || word == "false" || word == "False") {
        return literal(word.ends_with("rue"));
    }
    return word == "none" || word == "None" ? literal(nullptr) : branch(NodeKind::Variable, word);
}

Node ExpressionParser::number() {
    const std::string& digits = next().text;
    const auto read = [&](auto value) {
        if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
            fail("the number {} is out of range", digits);
        }
        return literal(value);
    };
    return digits.find_first_of(".e") == std::string::npos ? read(std::int64_t{}) : read(0.0);
}

Node ExpressionParser::subscript(Node object) {
    Node node = branch(NodeKind::Item, "", std::move(object), sees(":") ? Node{} : expression());
    if (sees(":")) {
        node.kind = NodeKind::Slice;
        while (node.children.size() < 4) {
            node.add(accept(":") && !sees(":") && !sees("]") ? expression() : Node{});
        }
    }
    expect("]");
    return node;
}

Node ExpressionParser::filter(Node input) {
    return withArguments(branch(NodeKind::Filter, name(), std::move(input)));
}

Node ExpressionParser::test(Node input) {
    constexpr std::array followers{"else", "or", "and", "if", "is"};
    const bool negated = accept("not");
    Node node = branch(NodeKind::Test, name(), std::move(input));
    const Lexeme::Kind kind = peek().kind;
    const bool bareArgument =
        kind == Lexeme::Kind::Name
            ? std::ranges::none_of(followers, [&](const char* word) { return sees(word); })
            : kind == Lexeme::Kind::String || kind == Lexeme::Kind::Number || sees("[") || sees("{");
    if (bareArgument) {
        node.add(postfixed());
    }
    node = withArguments(std::move(node));
    return negated ? branch(NodeKind::Not, "", std::move(node)) : std::move(node);
}

Node ExpressionParser::withArguments(Node call) {
    if (accept("(")) {
        listUpTo(")", [&] {
            if (call.children.size() > mostArguments) {
                failAt(peek().line, "a call has more than {} arguments", mostArguments);
            }
            if (sees("=", 1)) {
                const std::string keyword = name();
                expect("=");
                call.add(branch(NodeKind::Keyword, keyword, expression()));
            } else {
                call.add(expression());
            }
        });
    }
    return call;
}

} // namespace lamella::jinja
