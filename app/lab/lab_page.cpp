#include "lab/lab_page.h"

#include "lab/compare_tool.h"
#include "lab/preference_tool.h"

namespace lamella {

LabPage::LabPage(Workbench& bench)
    : compare_(new CompareTool(bench)), preference_(new PreferenceTool(bench)) {
    setObjectName("labPage");
    addTool("compare", tr("Compare"), tr("Where do two models disagree, and where does that begin?"),
            compare_, compare_->exportButton());
    addTool("preference", tr("Preference (DPO)"), tr("Does DPO make the preferred answer likelier?"),
            preference_, preference_->exportButton());
}

} // namespace lamella
