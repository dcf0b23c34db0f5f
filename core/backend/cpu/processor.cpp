#include "backend/cpu/processor.h"

#include "base/error.h"
#include "base/platform.h"
#include "base/processor.h"
#include "base/wording.h"

namespace lamella::cpu {

std::string idOf(const Kernels& kernels) {
    return fmt::format("cpu:{}", kernels.id);
}

Kernels kernelsFor(const std::string& id) {
    std::string known;
    for (const Kernels& kernels : usableKernels()) {
        const std::string own = idOf(kernels);
        if (id == "cpu" || id == own) {
            return kernels;
        }
        known += ", " + own;
    }
    throw Error(Core::tr("There is no device \"{}\".", id), Core::tr("This processor can be cpu{}.", known));
}

DeviceInfo describe(const Kernels& kernels, const std::string& id) {
    return {.id = id,
            .name = fmt::format("{} ({})", processorName(), kernels.name),
            .kind = DeviceKind::Processor,
            .memoryBytes = installedMemoryBytes()};
}

} // namespace lamella::cpu
