#include "text/jinja/expression_parser.h"

#include <utility>

namespace lamella::jinja {
namespace {

class StatementParser {
    using Kind = Node::Kind;

public:
    explicit StatementParser(std::string_view source) : in_(source) {}

    Node run() { return body({}); }

private:
    void close() { in_.expect(Lexeme::Kind::Close, "the end of the tag"); }

    /// Stops at the name of one of the `enders`, or at the end if there are none.
    Node body(std::initializer_list<std::string_view> enders) {
        const DepthGuard guard = in_.descend();
        Node node{Kind::Body};
        while (in_.peek().kind != Lexeme::Kind::End) {
            const Lexeme& lexeme = in_.next();
            if (lexeme.kind == Lexeme::Kind::TagBegin &&
                std::ranges::any_of(enders, [&](std::string_view ender) { return in_.sees(ender); })) {
                return node;
            }
            node.add(statement(lexeme)).children.back().line = lexeme.line;
        }
        if (enders.size() > 0) {
            failAt(in_.peek().line, "{} is missing", *enders.begin());
        }
        return node;
    }

    /// From the end of the opening tag to the name of the closing one, which is left unclosed.
    Node block(std::string_view ender) {
        close();
        Node node = body({ender});
        in_.next();
        return node;
    }

    Node capture(std::string_view ender) {
        const bool inLoop = std::exchange(inLoop_, false);
        const bool topLevel = std::exchange(topLevel_, false);
        Node node = branch(Kind::Capture, "", block(ender));
        inLoop_ = inLoop;
        topLevel_ = topLevel;
        return node;
    }

    Node statement(const Lexeme& opener) {
        if (opener.kind == Lexeme::Kind::Data) {
            return branch(Kind::Output, "", literal(Value::string(opener.text)));
        }
        Node node =
            opener.kind == Lexeme::Kind::TagBegin ? tag(opener.line) : branch(Kind::Output, "", values());
        close();
        return node;
    }

    Node tag(int line) {
        const std::string name = in_.name();
        if (name == "if") {
            return conditions();
        }
        if (name == "for") {
            return loop();
        }
        if (name == "set") {
            Node target = in_.tupleOf(&ExpressionParser::postfixed);
            return branch(Kind::Set, "", std::move(target), in_.accept("=") ? values() : capture("endset"));
        }
        if (name == "macro" && topLevel_) {
            return macro();
        }
        // transformers uses this to mark the assistant's words for training.
        if (name == "generation") {
            return branch(Kind::Output, "", capture("endgeneration"));
        }
        if ((name == "break" || name == "continue") && inLoop_) {
            return {name == "break" ? Kind::Break : Kind::Continue};
        }
        failAt(line, "the tag '{}' is not supported here", name);
    }

    Node values() { return in_.tupleOf(&ExpressionParser::expression); }

    Node conditions() {
        Node node{Kind::If};
        do {
            node.add(in_.expression());
            close();
            node.add(body({"endif", "elif", "else"}));
        } while (in_.accept("elif"));
        if (in_.next().text == "else") {
            node.add(literal(true)).add(block("endif"));
        }
        return node;
    }

    Node loop() {
        Node node = branch(Kind::For, "", in_.tupleOf(&ExpressionParser::postfixed));
        in_.expect("in");
        node.add(in_.tupleOf(&ExpressionParser::disjunction));
        node.add(in_.accept("if") ? in_.expression() : literal(true));
        close();
        const bool topLevel = std::exchange(topLevel_, false);
        const bool inLoop = std::exchange(inLoop_, true);
        node.add(body({"endfor", "else"}));
        inLoop_ = inLoop;
        node.add(in_.next().text == "else" ? block("endfor") : Node{Kind::Body});
        topLevel_ = topLevel;
        return node;
    }

    Node macro() {
        Node node{Kind::Macro, in_.name()};
        in_.expect("(");
        in_.listUpTo(")", [&] {
            const std::string parameter = in_.name();
            node.add(branch(Kind::Keyword, parameter,
                            in_.accept("=") ? in_.expression() : literal(Value::undefined(parameter))));
        });
        node.add(capture("endmacro"));
        return node;
    }

    ExpressionParser in_;
    bool inLoop_ = false;
    /// A macro sees only the template's top scope, so it may be defined nowhere else.
    bool topLevel_ = true;
};

} // namespace

Node parse(std::string_view source) {
    return StatementParser(source).run();
}

} // namespace lamella::jinja
