#include "block/block_page.h"
#include "shell/wiring.h"
#include "shell/workbench.h"

namespace lamella {

void connectBlockPage(BlockPage& page, Workbench& bench) {
    Inspector* inspector = &bench.inspector;
    QObject::connect(&bench.engine, &Engine::opened, &page,
                     [&page](Request, const OpenModel& open) { page.setCache(open.cache); });
    QObject::connect(inspector, &Inspector::inspectionChanged, &page,
                     [&page, inspector] { page.setInspection(inspector->inspection()); });
    QObject::connect(inspector, &Inspector::tellingHeadWanted, &page, &BlockPage::selectMostTellingHead);
    QObject::connect(&page, &BlockPage::noticed, inspector, &Inspector::noticed);
    page.setCacheRunner([inspector](const CacheJob& job) { inspector->run(job); });
}

} // namespace lamella
