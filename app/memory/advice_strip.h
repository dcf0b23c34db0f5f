#pragma once

#include "analysis/memory/memory_outlook.h"
#include "analysis/memory/remedies.h"
#include "widgets/card.h"

#include <QTimer>

#include <functional>
#include <vector>

class QPushButton;

namespace lamella {

class Label;

/// While the scenario fits, its speed ceiling. Otherwise a button for each change that would make it fit.
class AdviceStrip : public Card {
public:
    AdviceStrip();

    std::function<void(const Scenario&)> onChoose;

    void setAnswers(const MemoryAnswers& answers);

private:
    void findRemedies();

    Scenario scenario_;
    std::vector<Remedy> remedies_;
    /// The search plans several models, so it waits for a drag to pause.
    QTimer pause_;
    Label* title_;
    Label* text_;
    std::vector<QPushButton*> buttons_;
};

} // namespace lamella
