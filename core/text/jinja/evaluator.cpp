#include "text/jinja/evaluator.h"

#include "text/jinja/builtins.h"
#include "text/jinja/operators.h"
#include "text/jinja/printing.h"

#include <deque>

namespace lamella::jinja {
namespace {

struct Scope {
    Variables variables;
    const Scope* outer = nullptr;

    Value lookUp(const std::string& name) const {
        const auto found = variables.find(name);
        return found != variables.end() ? found->second
               : outer != nullptr       ? outer->lookUp(name)
                                        : Value::undefined(name);
    }
};

class Evaluator {
    using Kind = Node::Kind;
    enum class Flow { Next, Break, Continue };

public:
    explicit Evaluator(Variables variables) : top_{std::move(variables)} {
        top_.variables.merge(builtinFunctions());
        top_.variables.emplace("namespace", Function([this](const Arguments& arguments) {
                                   Arguments{arguments.positional}.bind({});
                                   requireItems(spaces_.size());
                                   return Value(
                                       &spaces_.emplace_back(arguments.named.begin(), arguments.named.end()));
                               }));
    }

    Rendering run(const Node& root) {
        execute(root, top_, result_.text);
        return std::move(result_);
    }

private:
    void spend(std::size_t steps) {
        steps_ += steps;
        if (steps_ > mostSteps) {
            fail("it takes more than {} steps", mostSteps);
        }
    }

    /// Work on a large value counts as many steps.
    Value paidFor(Value value) {
        spend(value.weight() / 64);
        return value;
    }

    /// A search may compare each part of one value with each part of another.
    void payForSearch(const Value& subject, const Value& argument) {
        spend(subject.weight() * argument.weight() / 4096);
    }

    Flow execute(const Node& node, Scope& scope, Text& out) try {
        const DepthGuard guard(depth_);
        spend(1);
        const auto& children = node.children;
        switch (node.kind) {
        case Kind::Body:
            for (const Node& child : children) {
                if (const Flow flow = execute(child, scope, out); flow != Flow::Next) {
                    return flow;
                }
            }
            break;
        case Kind::Output:
            out += toText(operand(children[0], scope));
            break;
        case Kind::If:
            for (std::size_t i = 0; i < children.size(); i += 2) {
                if (evaluate(children[i], scope).isTrue()) {
                    return execute(children[i + 1], scope, out);
                }
            }
            break;
        case Kind::For:
            return loop(node, scope, out);
        case Kind::Set:
            assign(children[0], evaluate(children[1], scope), scope);
            break;
        case Kind::Macro:
            scope.variables[node.name] = Value(
                Function([this, &node](const Arguments& arguments) { return callMacro(node, arguments); }));
            break;
        default:
            return node.kind == Kind::Break ? Flow::Break : Flow::Continue;
        }
        return Flow::Next;
    } catch (Fault& fault) {
        fault.line = fault.line > 0 ? fault.line : node.line;
        throw;
    }

    void assign(const Node& target, const Value& value, Scope& scope) {
        if (target.kind == Kind::Variable) {
            scope.variables[target.name] = value;
        } else if (target.kind == Kind::Item) {
            const std::string name(evaluate(target.children[1], scope).text().view());
            evaluate(target.children[0], scope).space()[name] = value;
        } else if (target.kind == Kind::TupleOf && lengthOf(value) == target.children.size()) {
            const List items = itemsOf(value);
            for (std::size_t i = 0; i < items.size(); ++i) {
                assign(target.children[i], items[i], scope);
            }
        } else {
            fail("the names of an assignment do not fit its values");
        }
    }

    Flow loop(const Node& node, const Scope& scope, Text& out) {
        constexpr std::size_t stepsForEachPass = 10;
        const Node& target = node.children[0];
        List items = itemsOf(evaluate(node.children[1], scope));
        Scope inner{{}, &scope};
        std::erase_if(items, [&](const Value& item) {
            assign(target, item, inner);
            return !evaluate(node.children[2], inner).isTrue();
        });
        for (std::size_t i = 0; i < items.size(); ++i) {
            inner.variables = {{"loop", loopState(items, i)}};
            spend(stepsForEachPass);
            assign(target, items[i], inner);
            const std::size_t begin = out.size();
            const Flow flow = execute(node.children[3], inner, out);
            if (const auto origin = items[i].origin();
                origin && &out == &result_.text && out.size() > begin) {
                result_.passes.push_back({begin, out.size(), *origin});
            }
            if (flow == Flow::Break) {
                break;
            }
        }
        inner.variables.clear();
        return items.empty() ? execute(node.children[4], inner, out) : Flow::Next;
    }

    Value callMacro(const Node& macro, const Arguments& arguments) {
        std::vector<std::string_view> names;
        for (std::size_t i = 0; i + 1 < macro.children.size(); ++i) {
            names.emplace_back(macro.children[i].name);
        }
        const List values = arguments.bind(names);
        Scope scope{{}, &top_};
        for (std::size_t i = 0; i < names.size(); ++i) {
            const Node& parameter = macro.children[i];
            const bool passed = i < arguments.positional.size() || values[i].isDefined();
            scope.variables[parameter.name] = passed ? values[i] : evaluate(parameter.children[0], scope);
        }
        return evaluate(macro.children.back(), scope);
    }

    Value operand(const Node& node, const Scope& scope) { return paidFor(evaluate(node, scope)); }

    Value evaluate(const Node& node, const Scope& scope) {
        const DepthGuard guard(depth_);
        spend(1);
        const auto child = [&](std::size_t i) { return evaluate(node.children[i], scope); };
        switch (node.kind) {
        case Kind::Literal:
            return node.value;
        case Kind::Variable:
            return scope.lookUp(node.name);
        case Kind::Item: {
            const Value object = child(0);
            return itemOf(object.is(Value::Type::String) ? paidFor(object) : object,
                          operand(node.children[1], scope));
        }
        case Kind::Not:
            return !child(0).isTrue();
        case Kind::And:
        case Kind::Or: {
            const Value left = child(0);
            return left.isTrue() == (node.kind == Kind::Or) ? left : child(1);
        }
        case Kind::Conditional:
            return child(child(0).isTrue() ? 1 : 2);
        case Kind::Comparison:
            return compare(node, scope);
        case Kind::Capture: {
            Scope inner{{}, &scope};
            Text text;
            execute(node.children[0], inner, text);
            return text;
        }
        default:
            return paidFor(apply(node, scope));
        }
    }

    bool compare(const Node& chain, const Scope& scope) {
        Value left = operand(chain.children[0], scope);
        for (std::size_t i = 1; i < chain.children.size(); ++i) {
            Value right = operand(chain.children[i].children[0], scope);
            if (chain.children[i].name.ends_with("in")) {
                payForSearch(right, left);
            }
            if (!applyOperator(chain.children[i].name, left, right).isTrue()) {
                return false;
            }
            left = std::move(right);
        }
        return true;
    }

    /// The kinds that evaluate all their children first.
    Value apply(const Node& node, const Scope& scope) {
        Arguments arguments;
        List& values = arguments.positional;
        for (const Node& child : node.children) {
            if (child.kind == Kind::Keyword) {
                arguments.named.emplace_back(child.name, operand(child.children[0], scope));
            } else {
                // Templates ask for the number of messages in every pass, which costs nothing.
                Value value = evaluate(child, scope);
                values.push_back(node.name == "length" && value.isSequence() ? std::move(value)
                                                                             : paidFor(std::move(value)));
            }
        }
        switch (node.kind) {
        case Kind::ListOf:
        case Kind::TupleOf:
            return {std::move(values), node.kind == Kind::ListOf ? Value::Type::List : Value::Type::Tuple};
        case Kind::DictOf:
            return dictOf(values);
        case Kind::Slice:
            return sliceOf(values[0], values[1], values[2], values[3]);
        case Kind::Operator:
            return applyOperator(node.name, values[0], values[1]);
        default:
            break;
        }
        const Value subject = values.front();
        values.erase(values.begin());
        for (const Value& argument : values) {
            payForSearch(subject, argument);
        }
        for (const auto& argument : arguments.named) {
            payForSearch(subject, argument.second);
        }
        return node.kind == Kind::Call     ? subject.function()(arguments)
               : node.kind == Kind::Method ? callMethod(node.name, subject, arguments)
               : node.kind == Kind::Filter ? applyFilter(node.name, subject, arguments)
                                           : applyTest(node.name, subject, arguments);
    }

    Dict dictOf(const List& keysAndValues) {
        Dict dict;
        for (std::size_t i = 0; i < keysAndValues.size(); i += 2) {
            spend(dict.size());
            const auto same = std::ranges::find_if(
                dict, [&](const auto& entry) { return entry.first == keysAndValues[i]; });
            (same != dict.end() ? *same : dict.emplace_back(keysAndValues[i], Value())).second =
                keysAndValues[i + 1];
        }
        return dict;
    }

    Scope top_;
    /// Owned here, because namespaces can refer to one another in a circle.
    std::deque<Variables> spaces_;
    Rendering result_;
    std::size_t steps_ = 0;
    int depth_ = 0;
};

} // namespace

Rendering render(const Node& root, Variables variables) {
    return Evaluator(std::move(variables)).run(root);
}

} // namespace lamella::jinja
