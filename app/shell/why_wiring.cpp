#include "block/block_page.h"
#include "shell/wiring.h"
#include "why/why_page.h"
#include "why/why_state.h"

namespace lamella {

void connectWhyPage(WhyPage& page, BlockPage& block, const std::function<void()>& showBlock) {
    QObject::connect(&page.state(), &WhyState::blockWanted, &block,
                     [&block, showBlock](const std::optional<TraceCell>& cell) {
                         if (cell) {
                             block.explain(*cell);
                         }
                         showBlock();
                     });
}

} // namespace lamella
