#include "memory/memory_bar.h"
#include "memory/memory_page.h"
#include "shell/wiring.h"
#include "shell/workbench.h"

#include <QSettings>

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
    QObject::connect(&bench.engine, &Engine::devicesFound, &page, &MemoryPage::setDevices);
    page.onApply = [&bench](std::uint32_t context, DType kvType) {
        bench.opener.change([&](SessionOptions& options) {
            options.context = context;
            options.kvType = kvType;
            // Exact arithmetic would keep its own float32 cache.
            options.exact = options.exact && kvType == DType::F32;
        });
    };
    page.onSaved = [report = bench.reporter()](const QString& path) {
        report({.title = QObject::tr("Saved"), .text = path});
    };
    // The key has the format's version, so that no release overwrites what it cannot read.
    static constexpr const char* pinnedKey = "memory/pinned1";
    page.setPinned(bench.settings.value(pinnedKey).toString());
    page.onPinnedChanged = [&bench](const QString& text) { bench.settings.setValue(pinnedKey, text); };
}

} // namespace lamella
