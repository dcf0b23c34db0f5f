#pragma once

#include "tools/tool_page.h"

namespace lamella {

struct Workbench;

/// Experiments on whole models: why two with the same block behave differently.
class LabPage : public ToolPage {
public:
    explicit LabPage(Workbench& bench);
};

} // namespace lamella
