#pragma once

#include "text/jinja/syntax.h"

namespace lamella::jinja {

struct Rendering {
    Text text;
    /// What each pass of a loop wrote, for the items that have an origin.
    std::vector<Span> passes;
};

/// Throws a Fault, or the template's own Refusal.
Rendering render(const Node& root, Variables variables);

} // namespace lamella::jinja
