#pragma once

#include "lab/best_of_state.h"
#include "widgets/card.h"

class QDoubleSpinBox;

namespace lamella {

class GrowingText;
class JobStrip;
class SecondModel;
struct Workbench;

/// The prompt, how the answers are sampled, and the reference.
class BestOfForm : public Card {
    Q_OBJECT

public:
    explicit BestOfForm(Workbench& bench);

    SecondModel& reference() const { return *reference_; }
    JobStrip& strip() const { return *strip_; }
    BestOfSettings settings() const;
    void setSettings(const BestOfSettings& settings);
    /// Takes the open model's example, unless the user has made settings of their own.
    void followModel();
    bool canRun() const;

private:
    void describeRun();

    Workbench& bench_;
    GrowingText* prompt_;
    QDoubleSpinBox* count_ = nullptr;
    QDoubleSpinBox* temperature_ = nullptr;
    QDoubleSpinBox* maxTokens_ = nullptr;
    QDoubleSpinBox* seed_ = nullptr;
    SecondModel* reference_;
    JobStrip* strip_;
    BestOfSettings example_;
};

/// Settings whose answers differ, and whose judges have something to disagree about.
BestOfSettings bestOfExample(const Model& model);

} // namespace lamella
