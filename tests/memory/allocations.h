#pragma once

#include <cstdint>
#include <string>

namespace lamella::test {

/// Fills every chat of 50 seeded models and loads on a device, and inspects a last token. Fails the test
/// unless the bytes counted at the allocation calls are those that the Memory page plans.
/// They share `blocks` widths and formats, since software Vulkan takes seconds to compile for each.
void verifyPlannedIsAllocated(const std::string& device, std::uint32_t blocks);

} // namespace lamella::test
