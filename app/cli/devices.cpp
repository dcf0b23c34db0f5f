#include "analysis/memory/scenario.h"
#include "backend/device.h"
#include "base/units.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <fmt/ranges.h>

namespace lamella::cli {
namespace {

void runDevices(const Arguments& arguments) {
    Json devices = Json::array();
    std::vector<Row> rows{{"Id", "Kind", "Memory", "Name", "Kernel variants"}};
    for (const DeviceInfo& device : listDevices()) {
        const std::string kind(nameOf(device.kind));
        devices.push_back(
            {{"id", device.id}, {"name", device.name}, {"kind", kind}, {"memory_bytes", device.memoryBytes}});
        if (device.kind == DeviceKind::Processor) {
            devices.back()["variants"] = processorVariants();
        }
        const std::vector<std::string> variants = namesOf(device.kernelVariants);
        devices.back()["kernel_variants"] = variants;
        rows.push_back({device.id, kind, formatBytes(device.memoryBytes), device.name,
                        variants.empty() ? "-" : fmt::format("{}", fmt::join(variants, ", "))});
    }
    Json leftOut = Json::array();
    std::vector<Row> leftOutRows{{"", ""}, {"Left out of this build", "Building it needs"}};
    for (const LeftOutVariant& missing : variantsLeftOutOfBuild()) {
        leftOut.push_back({{"name", nameOf(missing.variant)}, {"needs", missing.needs}});
        leftOutRows.push_back({std::string(nameOf(missing.variant)), std::string(missing.needs)});
    }
    if (wantsJson(arguments)) {
        printJson({{"devices", devices}, {"kernel_variants_left_out", leftOut}});
        return;
    }
    printTable("<<><<", rows);
    if (!leftOut.empty()) {
        printTable("<<", leftOutRows);
    }
}

} // namespace

Command devicesCommand() {
    return {"devices", "List the devices that can run a model, the best first", {jsonOption()}, runDevices};
}

} // namespace lamella::cli
