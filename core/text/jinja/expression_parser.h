#pragma once

#include "text/jinja/lexer.h"
#include "text/jinja/syntax.h"

namespace lamella::jinja {

/// A position among the lexemes, and the grammar of expressions.
class ExpressionParser {
public:
    explicit ExpressionParser(std::string_view source) : lexemes_(lex(source)) {}

    const Lexeme& peek(std::size_t ahead = 0) const;
    const Lexeme& next();
    /// Whether that keyword or symbol comes next.
    bool sees(std::string_view word, std::size_t ahead = 0) const;
    bool accept(std::string_view word);
    void expect(std::string_view word);
    std::string expect(Lexeme::Kind kind, std::string_view description);
    std::string name() { return expect(Lexeme::Kind::Name, "a name"); }
    /// Calls `item` for each in a list with commas, and takes `closer`.
    void listUpTo(std::string_view closer, const std::function<void()>& item);
    DepthGuard descend() { return DepthGuard(depth_); }

    Node expression();
    /// Stops before an `if`.
    Node disjunction() { return binary(0); }
    /// One `element`, or a tuple of several with commas.
    Node tupleOf(Node (ExpressionParser::*element)());
    Node filter(Node input);
    Node postfixed();

private:
    [[noreturn]] void failExpecting(std::string_view wanted) const;
    Node binary(std::size_t level);
    Node negation();
    Node comparison();
    Node filtered();
    Node withSign();
    Node primary();
    Node number();
    Node subscript(Node object);
    Node test(Node input);
    /// Adds the arguments in brackets, if there are any.
    Node withArguments(Node call);

    std::vector<Lexeme> lexemes_;
    std::size_t position_ = 0;
    int depth_ = 0;
};

} // namespace lamella::jinja
