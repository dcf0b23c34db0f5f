#pragma once

#include <string>

namespace lamella::test {

/// Fills every chat of 50 seeded models and loads on a device, and inspects a last token. Fails the test
/// unless the bytes counted at the allocation calls are those that the Memory page plans.
void verifyPlannedIsAllocated(const std::string& device);

} // namespace lamella::test
