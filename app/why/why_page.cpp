#include "why/why_page.h"

#include "tools/export_button.h"
#include "tools/tool_page.h"
#include "why/attribution_tool.h"
#include "why/edits/edits_tool.h"
#include "why/edits/patch_tool.h"
#include "why/flow_tool.h"
#include "why/head_finder_tool.h"
#include "why/lens_tool.h"
#include "why/why_header.h"

#include <QVBoxLayout>

namespace lamella {

WhyPage::WhyPage(Workbench& bench) : state_(new WhyState(bench, this)), tools_(new ToolPage) {
    const auto add = [this](const QString& caption, const QString& question, WhyTool* tool) {
        tools_->addTool(tool->objectName(), caption, question, tool, tool->exportButton());
    };
    add(tr("Attribution"), tr("Which parts pushed it?"), new AttributionTool(*state_));
    add(tr("Logit lens"), tr("When was it decided?"), new LensTool(*state_));
    add(tr("Flow"), tr("Where did it come from?"), new FlowTool(*state_));
    add(tr("Head finder"), tr("What kinds of head are there?"), new HeadFinderTool(*state_));
    auto* edits = new EditsTool(bench);
    tools_->addTool("edits", tr("Change"), tr("What if the model were different?"), edits,
                    edits->exportButton());
    connect(state_, &WhyState::switchedOff, this, [this] { tools_->showTool("edits"); });
    auto* patching = new PatchTool(*state_);
    tools_->addTool("patch", tr("Patching"), tr("Which values carry the answer?"), patching,
                    patching->exportButton());

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(new WhyHeader(*state_));
    column->addWidget(tools_, 1);
}

} // namespace lamella
