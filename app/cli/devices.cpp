#include "backend/device.h"
#include "base/units.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <array>

namespace lamella::cli {
namespace {

void runDevices(const Arguments& arguments) {
    constexpr std::array kinds{"discrete", "integrated", "software", "processor"};
    Json devices = Json::array();
    std::vector<Row> rows{{"Id", "Kind", "Memory", "Name"}};
    for (const DeviceInfo& device : listDevices()) {
        const char* kind = kinds.at(static_cast<std::size_t>(device.kind));
        devices.push_back(
            {{"id", device.id}, {"name", device.name}, {"kind", kind}, {"memory_bytes", device.memoryBytes}});
        if (device.kind == DeviceKind::Processor) {
            devices.back()["variants"] = processorVariants();
        }
        rows.push_back({device.id, kind, formatBytes(device.memoryBytes), device.name});
    }
    if (wantsJson(arguments)) {
        printJson({{"devices", devices}});
    } else {
        printTable("<<><", rows);
    }
}

} // namespace

Command devicesCommand() {
    return {"devices", "List the devices that can run a model, the best first", {jsonOption()}, runDevices};
}

} // namespace lamella::cli
