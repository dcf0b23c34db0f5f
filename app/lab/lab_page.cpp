#include "lab/lab_page.h"

#include "lab/best_of_tool.h"
#include "lab/compare_tool.h"
#include "lab/needle_tool.h"
#include "lab/preference_tool.h"

namespace lamella {

LabPage::LabPage(Workbench& bench)
    : compare_(new CompareTool(bench)), preference_(new PreferenceTool(bench)),
      bestOf_(new BestOfTool(bench)), needle_(new NeedleTool(bench)) {
    setObjectName("labPage");
    addTool("compare", tr("Compare"), tr("Where do two models disagree, and where does that begin?"),
            compare_, compare_->exportButton());
    addTool("preference", tr("Preference (DPO)"), tr("Does DPO make the preferred answer likelier?"),
            preference_, preference_->exportButton());
    addTool("best-of", tr("Best of N"), tr("Which answer wins, and by which judge?"), bestOf_,
            bestOf_->exportButton());
    addTool("needle", tr("Long context"), tr("How far back can the model really look?"), needle_,
            needle_->exportButton());
}

} // namespace lamella
