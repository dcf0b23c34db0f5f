#pragma once

#include "analysis/memory/scenario.h"
#include "cli/arguments.h"

namespace lamella::cli {

/// Leaves out whatever depends on a budget unless `hasBudget`.
void printPlan(const Arguments& arguments, const Scenario& scenario, bool hasBudget);

} // namespace lamella::cli
