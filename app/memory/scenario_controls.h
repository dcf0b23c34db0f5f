#pragma once

#include "memory/scenario_sliders.h"
#include "widgets/card.h"

#include <functional>
#include <vector>

class QBoxLayout;
class QComboBox;
class QLineEdit;
class QMenu;
class QScrollArea;

namespace lamella {

class BudgetBox;
class Label;
class SourceBox;

/// The Memory page's left column.
class ScenarioControls : public Card {
public:
    /// `openMenu` offers what else a scenario can start from, and `actions` go along the bottom.
    ScenarioControls(ScenarioEditor& editor, QMenu* openMenu, QBoxLayout* actions);

    SourceBox& source() const { return *source_; }
    BudgetBox& budget() const { return *budget_; }

    void showScenario(Factor lit, const QString& problem);
    void showParameters(const ParameterCounts& counts);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    using Shower = std::function<void(const Scenario&)>;

    void addSources(QBoxLayout* column, QMenu* openMenu);
    void addFormats(QBoxLayout* column);
    void addRuntime(QBoxLayout* column);
    void addGpus(QBoxLayout* column);
    /// What `note` gives follows the title, so that a closed fold hides nothing that decides the answer.
    QBoxLayout* addFold(QBoxLayout* column, const QString& name, const QString& title,
                        const std::function<QString(const Scenario&)>& note = {});
    /// A choice that `place` keeps in a scenario, as the index of one of `captions`.
    template <class Place>
    QComboBox* choiceBox(const QString& name, const QStringList& captions, Factor factor, const Place& place);
    /// `read` returns false for text that it cannot take, and `advice` is then shown.
    QLineEdit* typedField(const QString& name, const QString& advice,
                          const std::function<QString(const Scenario&)>& text,
                          const std::function<bool(const QString&, Scenario&)>& read);

    ScenarioEditor& editor_;
    ScenarioSliders sliders_;
    SourceBox* source_;
    BudgetBox* budget_;
    QScrollArea* scroller_;
    Label* parameters_;
    Label* problem_;
    std::vector<Shower> showers_;
};

} // namespace lamella
