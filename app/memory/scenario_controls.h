#pragma once

#include "engine/replies.h"
#include "memory/scenario.h"
#include "widgets/card.h"

#include <functional>
#include <map>
#include <optional>

class QAbstractButton;
class QComboBox;
class QVBoxLayout;

namespace lamella {

class BudgetBox;
class Label;
class SliderRow;

/// The Memory page's left column.
class ScenarioControls : public Card {
public:
    /// If `apply` throws an Error, the controls show it and go back to the last scenario.
    using Apply = std::function<void(const Scenario&, Factor changed)>;
    explicit ScenarioControls(Apply apply);

    /// Starts from the model, or from a preset when there is none.
    void setModel(std::optional<OpenModel> model);
    void setLoad(std::uint32_t context, std::uint32_t chats);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void addSliders(QVBoxLayout* column);
    void addFormats(QVBoxLayout* column);
    void addSlider(QVBoxLayout* column, Factor factor, const QString& name, const QString& caption,
                   std::vector<std::uint32_t> stops, std::uint32_t limit);

    void startFromSource();
    void setFactor(Factor factor, std::uint32_t value);
    void propose(Scenario scenario, Factor changed);
    void showScenario(Factor lit, const QString& problem = {});

    Apply apply_;
    std::optional<OpenModel> model_;
    Scenario scenario_;
    /// What the KV heads return to when the query heads allow it.
    std::uint32_t wantedKvHeads_ = 1;

    QComboBox* source_;
    QAbstractButton* reset_;
    BudgetBox* budget_;
    Label* parameters_;
    std::map<Factor, SliderRow*> sliders_;
    QComboBox* weightType_ = nullptr;
    QComboBox* cacheType_ = nullptr;
    Label* problem_;
};

} // namespace lamella
