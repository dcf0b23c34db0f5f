#pragma once

#include <QWidget>

namespace lamella {

class ToolPage;
class WhyState;
struct Workbench;

/// A token's path through all layers, and what happens if it is changed.
class WhyPage : public QWidget {
    Q_OBJECT

public:
    explicit WhyPage(Workbench& bench);

    WhyState& state() const { return *state_; }
    ToolPage& tools() const { return *tools_; }

private:
    WhyState* state_;
    ToolPage* tools_;
};

} // namespace lamella
