#pragma once

#include "analysis/head_scores.h"
#include "why/why_tool.h"

namespace lamella {

/// Every head's induction, previous-token and sink score, and a test of what the induction heads do.
class HeadFinderTool : public WhyTool {
    Q_OBJECT

public:
    explicit HeadFinderTool(WhyState& state);

private:
    bool hasSubject() const override { return state().open().model != nullptr; }
    void refresh() override;
    void find();
    std::shared_ptr<const HeadScores> scores() const;

    // head_finder_view.cpp
    void draw(Sketch& sketch, const Panels& panels) override;
    void drawMaps(Sketch& sketch, QRectF area) const;
    void drawHolders(Sketch& sketch, QRectF area, const HeadScores& scores);
    void drawCopyingTest(Sketch& sketch, QRectF area, const HeadScores& scores) const;
    Hint hintOfHead(const HeadScores& scores, std::uint32_t layer, std::uint32_t head) const;

    /// What `trials_` are of.
    std::weak_ptr<const Model> model_;
    /// Those of `copyingTrials` that have run.
    std::vector<Copying> trials_;
    bool isComplete_ = false;
    bool tried_ = false;
    HeadRole listed_ = HeadRole::Induction;
};

} // namespace lamella
