#pragma once

#include "lab/compare_views.h"
#include "lab/model_watch.h"

#include <QWidget>

class QStackedWidget;

namespace lamella {

class CompareControls;
class ExportButton;
struct Workbench;

/// The open model (A) against another model or another cache format (B), on the same tokens.
class CompareTool : public QWidget {
    Q_OBJECT

public:
    explicit CompareTool(Workbench& bench);

    QWidget* exportButton() const;
    /// Runs once a model is open. An empty `secondModel` keeps the present one. With no `question`, it takes
    /// the chat, or else the model's first suggested prompt.
    void prepare(const QString& secondModel, const QString& question = {});
    /// Its `result` is null before the first run.
    const CompareState& state() const { return state_; }

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* layOutResults();
    void addExports();
    void followModel();
    /// What is on show no longer goes with the controls.
    void forget();
    void runIfQuick(bool isAsked);
    void run();
    void present(std::shared_ptr<const CompareResult> result);
    void setRepliesOnly(bool repliesOnly);
    void select(std::uint32_t position);
    void lookCloser();
    void redraw();

    Workbench& bench_;
    CompareControls* controls_;
    QStackedWidget* pages_;
    ExportButton* export_;
    QAction* driftExport_ = nullptr;
    CompareState state_;
    bool isOutdated_ = true;
    ModelWatch watch_;
};

} // namespace lamella
