#pragma once

#include "engine/replies.h"
#include "lab/needle_view.h"

#include <QWidget>

namespace lamella {

class ExportButton;
class JobStrip;
class NeedleControls;
struct Workbench;

/// The needle test on the open model. Answers are kept while that model is, so a run asks only what is new.
class NeedleTool : public QWidget {
    Q_OBJECT

public:
    explicit NeedleTool(Workbench& bench);

    QWidget* exportButton() const;
    const NeedleView& view() const { return view_; }
    bool isBusy() const;
    /// Shows the usual grid for that many facts, and asks what is missing from it.
    void prepare(std::uint32_t facts);

signals:
    void changed();
    void pageWanted(const QString& name);

private:
    void adopt(const OpenModel& open, const SessionOptions& options);
    NeedleGrid usualGrid() const;
    double guessFor(const NeedleCost& cost) const;
    /// Takes the grid from the controls, and says what it will cost. Null when there is nothing to ask.
    std::shared_ptr<const NeedlePlan> replan();
    void run();
    void start(const std::shared_ptr<const NeedlePlan>& plan);
    void take(const NeedleResult& result);
    void openSelected(std::optional<std::size_t> rank);
    /// Enlarges the context first, if it must.
    void withContext(std::uint32_t tokens, std::function<void()> action);
    void refresh();

    Workbench& bench_;
    NeedleView view_;
    std::optional<OpenModel> open_;
    bool isExact_ = false;
    /// Until a cell is clicked, the selection follows the run.
    bool isPicked_ = false;
    /// What waits for a larger context, and how large.
    std::function<void()> waiting_;
    std::uint32_t wantedContext_ = 0;
    NeedleControls* controls_;
    JobStrip* strip_;
    QWidget* figures_;
    ExportButton* export_;
};

} // namespace lamella
