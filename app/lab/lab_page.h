#pragma once

#include "tools/tool_page.h"

namespace lamella {

class BestOfTool;
class CompareTool;
class NeedleTool;
class PreferenceTool;
struct Workbench;

/// Experiments on whole models: why two with the same block behave differently.
class LabPage : public ToolPage {
    Q_OBJECT

public:
    explicit LabPage(Workbench& bench);

    CompareTool& compare() const { return *compare_; }
    PreferenceTool& preference() const { return *preference_; }
    BestOfTool& bestOf() const { return *bestOf_; }
    NeedleTool& needle() const { return *needle_; }

private:
    CompareTool* compare_;
    PreferenceTool* preference_;
    BestOfTool* bestOf_;
    NeedleTool* needle_;
};

} // namespace lamella
