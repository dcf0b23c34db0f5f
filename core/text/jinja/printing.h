#pragma once

#include "text/jinja/value.h"

namespace lamella::jinja {

/// Python's `str`.
Text toText(const Value& value);

/// Python's `json.dumps`, with the arguments of transformers' `tojson`.
Value toJson(const Value& value, const Arguments& arguments);

/// A string as it is, or that many spaces.
Text indentation(const Value& width);

} // namespace lamella::jinja
