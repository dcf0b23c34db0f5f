#pragma once

#include "text/jinja/value.h"

// Python's operators and subscripts.
namespace lamella::jinja {

/// Arithmetic, `~`, comparisons, `in` and `not in`.
Value applyOperator(std::string_view symbol, const Value& left, const Value& right);

bool isLess(const Value& left, const Value& right);
Value repeat(const Value& sequence, std::int64_t times);

/// Both `value[key]` and `value.key`. Undefined if there is no such item.
Value itemOf(const Value& value, const Value& key);
Value sliceOf(const Value& value, const Value& start, const Value& stop, const Value& step);

/// What a loop visits: items, keys or characters.
List itemsOf(const Value& value);
std::size_t lengthOf(const Value& value);

} // namespace lamella::jinja
