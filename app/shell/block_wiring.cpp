#include "block/block_page.h"
#include "shell/wiring.h"
#include "shell/workbench.h"

#include <algorithm>

namespace lamella {

void connectBlockPage(BlockPage& page, Workbench& bench) {
    Inspector* inspector = &bench.inspector;
    QObject::connect(&bench.engine, &Engine::opened, &page,
                     [&page](Request, const OpenModel& open) { page.setCache(open.cache); });
    const auto showBadges = [&page, &bench] {
        const std::shared_ptr<const Inspection>& inspection = bench.inspector.inspection();
        page.setHeadScores(inspection ? bench.headRoles.of(*inspection->model) : nullptr);
    };
    QObject::connect(inspector, &Inspector::inspectionChanged, &page, [&page, inspector, showBadges] {
        page.setInspection(inspector->inspection());
        showBadges();
    });
    QObject::connect(&bench.headRoles, &HeadRoles::changed, &page, showBadges);
    QObject::connect(
        &page, &BlockPage::headToggled, &page, [&bench](std::uint32_t layer, std::uint32_t head) {
            ActiveEdits& edits = bench.conversation.edits();
            edits.apply(
                headEdit(layer, head, std::ranges::count(edits.list(), headEdit(layer, head)) > 0 ? 1 : 0));
        });
    QObject::connect(inspector, &Inspector::tellingHeadWanted, &page, &BlockPage::selectMostTellingHead);
    QObject::connect(&page, &BlockPage::noticed, inspector, &Inspector::noticed);
    page.setCacheRunner([inspector](const CacheJob& job) { inspector->run(job); });
}

} // namespace lamella
