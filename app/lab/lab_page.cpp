#include "lab/lab_page.h"

#include "shell/workbench.h"

namespace lamella {

LabPage::LabPage([[maybe_unused]] Workbench& bench) {
    setObjectName("labPage");
}

} // namespace lamella
