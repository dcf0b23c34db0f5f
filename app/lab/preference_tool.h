#pragma once

#include "lab/model_watch.h"
#include "lab/preference_form.h"

#include <optional>

class QButtonGroup;
class QStackedWidget;

namespace lamella {

class DpoCalculator;
class ExportButton;

/// DPO's loss for one pair of answers: from sliders, or from the open model against a reference.
class PreferenceTool : public QWidget {
    Q_OBJECT

public:
    explicit PreferenceTool(Workbench& bench);

    QWidget* exportButton() const;
    /// On its example.
    void showCalculator();
    /// Runs once a model is open. An empty `reference` keeps the present one.
    void prepare(const QString& reference, const PreferenceTexts& texts = PreferenceForm::example());
    /// What is on show, if anything.
    std::optional<DpoTerms> terms() const;

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum class Mode : std::uint8_t { Calculator, Models };

    QWidget* layOutControls();
    void layOutViews();
    Mode mode() const;
    void setMode(Mode mode);
    void followModel();
    void runIfQuick(bool isAsked);
    void run();
    void redraw();

    Workbench& bench_;
    QButtonGroup* modes_;
    DpoCalculator* calculator_;
    PreferenceForm* form_;
    QStackedWidget* controls_;
    QWidget* views_;
    QWidget* overview_ = nullptr;
    QStackedWidget* details_;
    ExportButton* export_;
    QAction* tokenExport_ = nullptr;
    /// The policy that was scored.
    std::shared_ptr<const Model> policy_;
    std::shared_ptr<const Preference> preference_;
    ModelWatch watch_;
};

} // namespace lamella
