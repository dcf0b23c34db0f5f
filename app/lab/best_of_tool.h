#pragma once

#include "lab/best_of_form.h"
#include "lab/model_watch.h"

class QStackedWidget;

namespace lamella {

class ExportButton;

/// Samples several answers to one prompt, and shows how the choice of judge changes the winner.
class BestOfTool : public QWidget {
    Q_OBJECT

public:
    explicit BestOfTool(Workbench& bench);

    QWidget* exportButton() const;
    /// Runs once a model is open: with no `settings`, its example. An empty `reference` keeps the present
    /// one.
    void prepare(const QString& reference = {}, const std::optional<BestOfSettings>& settings = {});
    void setJudge(Judge judge);
    /// What is on show; null before the first run.
    const BestOfState* state() const { return state_.get(); }

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* layOutViews();
    void addExports();
    void followModel();
    void runIfQuick();
    void run();
    void endWriting();
    void scoreReference();
    void openInChat();
    void redraw();

    Workbench& bench_;
    BestOfForm* form_;
    QStackedWidget* pages_;
    ExportButton* export_;
    QAction* pairExport_ = nullptr;
    std::shared_ptr<BestOfState> state_;
    /// The last run, which comes back if the next ends before it has written anything.
    std::shared_ptr<BestOfState> replaced_;
    Judge judge_ = Judge::Likelihood;
    ModelWatch watch_;
};

} // namespace lamella
