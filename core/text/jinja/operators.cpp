#include "text/jinja/operators.h"

#include "text/jinja/printing.h"
#include "text/unicode.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lamella::jinja {
namespace {

Value applyArithmetic(std::string_view symbol, const Value& left, const Value& right) {
    const double a = left.number();
    const double b = right.number();
    if (b == 0 && (symbol == "/" || symbol == "//" || symbol == "%")) {
        fail("it divides by zero");
    }
    const auto remainder = [&] {
        const double rest = std::fmod(a, b);
        return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    };
    const double result = symbol == "+"    ? a + b
                          : symbol == "-"  ? a - b
                          : symbol == "*"  ? a * b
                          : symbol == "/"  ? a / b
                          : symbol == "%"  ? remainder()
                          : symbol == "//" ? std::round((a - remainder()) / b)
                                           : std::pow(a, b);
    if (!left.isWhole() || !right.isWhole() || symbol == "/" || (symbol == "**" && b < 0)) {
        return result;
    }
    // Below this, doubles hold every integer exactly.
    if (std::max({std::abs(a), std::abs(b), std::abs(result)}) >= 0x1p52) {
        fail("it calculates with an integer of more than 52 bits");
    }
    return static_cast<std::int64_t>(result);
}

Value concatenate(const Value& left, const Value& right) {
    if (left.is(Value::Type::String)) {
        Text sum = left.text();
        return std::move(sum += right.text());
    }
    List sum = left.list();
    sum.insert(sum.end(), right.list().begin(), right.list().end());
    return {std::move(sum), left.type()};
}

bool containsItem(const Value& container, const Value& item) {
    if (container.is(Value::Type::String)) {
        return container.text().view().find(item.text().view()) != std::string_view::npos;
    }
    const List items = itemsOf(container);
    return std::find(items.begin(), items.end(), item) != items.end();
}

/// The offset of the character `count` characters after the one at `offset`.
std::size_t skipCharacters(std::string_view text, std::size_t offset, std::int64_t count) {
    return offset + leadingBytes(text.substr(offset), [&](char32_t) { return count-- > 0; });
}

Text sliceCharacters(const Text& text, std::int64_t first, std::int64_t count) {
    const std::size_t begin = skipCharacters(text.view(), 0, first);
    return text.slice(begin, skipCharacters(text.view(), begin, count));
}

} // namespace

Value applyOperator(std::string_view symbol, const Value& left, const Value& right) {
    const auto isRepeatable = [](const Value& value) {
        return value.isSequence() || value.is(Value::Type::String);
    };
    if (symbol == "==" || symbol == "!=") {
        return (left == right) == (symbol == "==");
    }
    if (symbol == "<" || symbol == ">=") {
        return isLess(left, right) == (symbol == "<");
    }
    if (symbol == ">" || symbol == "<=") {
        return isLess(right, left) == (symbol == ">");
    }
    if (symbol == "in" || symbol == "not in") {
        return containsItem(right, left) == (symbol == "in");
    }
    if (symbol == "~") {
        return concatenate(toText(left), toText(right));
    }
    if (symbol == "+" && isRepeatable(left)) {
        return concatenate(left, right);
    }
    if (symbol == "*" && (isRepeatable(left) || isRepeatable(right))) {
        return isRepeatable(left) ? repeat(left, right.integer()) : repeat(right, left.integer());
    }
    if (symbol == "%" && left.is(Value::Type::String)) {
        fail("formatting a string with % is not supported");
    }
    return applyArithmetic(symbol, left, right);
}

bool isLess(const Value& left, const Value& right) {
    if (left.is(Value::Type::String)) {
        return left.text().view() < right.text().view();
    }
    if (left.isSequence()) {
        const auto [ours, theirs] =
            std::mismatch(left.list().begin(), left.list().end(), right.list().begin(), right.list().end());
        return theirs != right.list().end() && (ours == left.list().end() || isLess(*ours, *theirs));
    }
    return left.number() < right.number();
}

Value repeat(const Value& sequence, std::int64_t times) {
    const std::size_t count = sequence.isTrue() ? std::clamp<std::int64_t>(times, 0, mostValueBytes + 1) : 0;
    requireBytes(count * sequence.weight());
    Value result = sequence.isSequence() ? Value(List(), sequence.type()) : Value(Text());
    // By doubling, so that the time follows the bytes, which are paid for, and not the count.
    for (std::size_t bit = std::bit_floor(count); bit != 0; bit >>= 1U) {
        result = concatenate(result, result);
        if ((count & bit) != 0) {
            result = concatenate(result, sequence);
        }
    }
    return result;
}

Value itemOf(const Value& value, const Value& key) {
    const bool named = key.is(Value::Type::String);
    if (!value.isDefined()) {
        value.failAs("something with items");
    } else if (value.is(Value::Type::Dict)) {
        if (const Value* found = findEntry(value.dict(), key)) {
            return *found;
        }
    } else if (value.is(Value::Type::Namespace) && named) {
        if (const auto found = value.space().find(key.text().view()); found != value.space().end()) {
            return found->second;
        }
    } else if (key.isWhole() && (value.isSequence() || value.is(Value::Type::String))) {
        const auto length = static_cast<std::int64_t>(lengthOf(value));
        const std::int64_t index = key.integer() + (key.integer() < 0 ? length : 0);
        if (index >= 0 && index < length) {
            return value.isSequence() ? value.list()[index] : sliceCharacters(value.text(), index, 1);
        }
    }
    return Value::undefined(named ? key.text().view() : "an item");
}

Value sliceOf(const Value& value, const Value& start, const Value& stop, const Value& step) {
    const auto length =
        static_cast<std::int64_t>(value.isSequence() ? value.list().size() : lengthOf(value.text()));
    const std::int64_t stride = step.isGiven() ? std::clamp(step.integer(), -length - 1, length + 1) : 1;
    if (stride == 0) {
        fail("it slices with a step of zero");
    }
    const std::int64_t low = stride > 0 ? 0 : -1;
    const std::int64_t high = low + length;
    const auto bound = [&](const Value& index, std::int64_t otherwise) {
        return index.isGiven() ? std::clamp(index.integer() + (index.integer() < 0 ? length : 0), low, high)
                               : otherwise;
    };
    const std::int64_t first = bound(start, stride > 0 ? low : high);
    const std::int64_t last = bound(stop, stride > 0 ? high : low);
    if (!value.isSequence() && stride == 1) {
        return sliceCharacters(value.text(), first, last - first);
    }
    const List all = itemsOf(value);
    List items;
    Text text;
    for (std::int64_t i = first; stride > 0 ? i < last : i > last; i += stride) {
        if (value.isSequence()) {
            items.push_back(all[i]);
        } else {
            text += all[i].text();
        }
    }
    return value.isSequence() ? Value(std::move(items), value.type()) : Value(std::move(text));
}

List itemsOf(const Value& value) {
    List items;
    if (value.is(Value::Type::String)) {
        requireItems(lengthOf(value));
        const Text& text = value.text();
        for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
            end = skipCharacters(text.view(), begin, 1);
            items.emplace_back(text.slice(begin, end));
        }
    } else if (value.is(Value::Type::Dict)) {
        for (const auto& entry : value.dict()) {
            items.push_back(entry.first);
        }
    } else if (value.isDefined()) {
        items = value.list();
    }
    return items;
}

std::size_t lengthOf(const Value& value) {
    if (value.is(Value::Type::String)) {
        return value.text().size() - std::ranges::count_if(value.text().view(), isContinuationByte);
    }
    return value.isSequence() ? value.list().size() : itemsOf(value).size();
}

} // namespace lamella::jinja
