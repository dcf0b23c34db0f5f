#pragma once

#include "analysis/flow_graph.h"
#include "why/why_tool.h"

class QSlider;

namespace lamella {

class Label;

/// The routes over tokens and layers that carried the selected token's prediction.
class FlowTool : public WhyTool {
    Q_OBJECT

public:
    explicit FlowTool(WhyState& state);

private:
    void refresh() override;
    void thin();
    void trace();
    float threshold() const;
    /// Whether the graph lacks routes that the slider asks for.
    bool isWanting() const;

    // flow_view.cpp
    void draw(Sketch& sketch, const Panels& panels) override;
    void drawGraph(Sketch& sketch, QRectF area);
    /// The position of the selected node, whose layer is the selection's.
    std::uint32_t nodePosition() const;
    /// A click selects the node at `position` in the place's layer, and a double click opens the place.
    Hint hintOfNode(const QString& text, const BlockPlace& place);
    Hint hintOfEdge(const FlowEdge& edge);

    // flow_detail.cpp
    void drawStrongestRoutes(Sketch& sketch, QRectF area);
    void drawNode(Sketch& sketch, QRectF area);

    QSlider* slider_;
    Label* least_;
    /// What the graph is of. Only its tokens, model, edits and position are kept.
    std::optional<Inspection> subject_;
    std::optional<FlowGraph> graph_;
    bool isComplete_ = false;
    FlowRoutes routes_;
    /// The last threshold that was traced unasked, so that a cancelled run stays cancelled.
    std::optional<float> tried_;
    std::optional<std::uint32_t> node_;
};

} // namespace lamella
