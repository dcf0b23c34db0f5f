#pragma once

#include "tools/tool_page.h"

namespace lamella {

class CompareTool;
class PreferenceTool;
struct Workbench;

/// Experiments on whole models: why two with the same block behave differently.
class LabPage : public ToolPage {
public:
    explicit LabPage(Workbench& bench);

    CompareTool& compare() const { return *compare_; }
    PreferenceTool& preference() const { return *preference_; }

private:
    CompareTool* compare_;
    PreferenceTool* preference_;
};

} // namespace lamella
