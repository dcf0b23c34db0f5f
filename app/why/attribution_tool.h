#pragma once

#include "why/why_tool.h"

namespace lamella {

struct LayerRows;

/// How much the embedding, each head and each FFN pushed the goal, down to source tokens and neurons.
class AttributionTool : public WhyTool {
    Q_OBJECT

public:
    explicit AttributionTool(WhyState& state);

private:
    enum class Part : std::uint8_t { Embedding, Head, FeedForward };
    enum class Ranking : std::uint8_t { HeadsFor, HeadsAgainst, FeedForwards, Sources };

    void draw(Sketch& sketch, const Panels& panels) override;
    void refresh() override;
    void addExports();
    /// The one that the selected step belongs to.
    Part selectedPart() const;
    Hint hintOfHead(const HeadPushes& heads, std::uint32_t layer, std::uint32_t head) const;
    Hint hintOfFeedForward(std::uint32_t layer) const;

    // Each is null while it is being worked out. Sources and neurons are the selected part's.
    std::shared_ptr<const HeadPushes> heads();
    std::shared_ptr<const std::vector<float>> sources();
    std::shared_ptr<const std::vector<float>> neurons();
    std::shared_ptr<const SourceTotals> sourceTotals();

    // attribution_map.cpp
    void drawMap(Sketch& sketch, QRectF area);
    void drawSum(Sketch& sketch, const QRectF& row, const HeadPushes* heads) const;
    void drawHeads(Sketch& sketch, const LayerRows& rows, const QRectF& column,
                   const HeadPushes& heads) const;
    void drawFeedForwards(Sketch& sketch, const LayerRows& rows, const QRectF& column) const;
    void drawRunningTotal(Sketch& sketch, const LayerRows& rows, const QRectF& column) const;

    // attribution_ranking.cpp
    void drawRanking(Sketch& sketch, QRectF area);
    void drawRankedHeads(Sketch& sketch, QRectF area, const HeadPushes& heads) const;
    void drawRankedFeedForwards(Sketch& sketch, QRectF area) const;
    void drawRankedSources(Sketch& sketch, QRectF area);

    // attribution_detail.cpp
    void drawHeadDetail(Sketch& sketch, QRectF area);
    void drawFeedForwardDetail(Sketch& sketch, QRectF area);
    void drawEmbeddingDetail(Sketch& sketch, QRectF area) const;

    Ranking ranking_ = Ranking::HeadsFor;
    std::optional<std::uint32_t> neuron_;
    /// Each export, with whether its figures are at hand.
    std::vector<std::pair<QAction*, std::function<bool()>>> tables_;
};

} // namespace lamella
