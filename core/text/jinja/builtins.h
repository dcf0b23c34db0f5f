#pragma once

#include "text/jinja/value.h"

// Each throws a Fault for a name that it does not know.
namespace lamella::jinja {

Value applyFilter(std::string_view name, const Value& input, const Arguments& arguments);
bool applyTest(std::string_view name, const Value& input, const Arguments& arguments);
/// The methods of strings and dictionaries.
Value callMethod(std::string_view name, const Value& object, const Arguments& arguments);

/// The variable `loop` during one pass.
Value loopState(const List& items, std::size_t index);

/// `range`, `dict`, `raise_exception` and `strftime_now`.
Variables builtinFunctions();

} // namespace lamella::jinja
