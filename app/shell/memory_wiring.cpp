#include "memory/memory_bar.h"
#include "memory/memory_page.h"
#include "shell/wiring.h"
#include "shell/workbench.h"

namespace lamella {

void connectMemoryPage(MemoryPage& page, MemoryBar& bar, Workbench& bench) {
    QObject::connect(&bench.engine, &Engine::opened, &page, [&page, &bar](Request, const OpenModel& open) {
        page.setModel(open);
        bar.setModel(open);
    });
    QObject::connect(&bench.engine, &Engine::memoryChanged, &page, [&page, &bar](const MemoryUse& use) {
        page.setUse(use);
        bar.setUse(use);
    });
}

} // namespace lamella
