#include "why/flow_tool.h"

#include "shell/workbench.h"
#include "tools/job_strip.h"
#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/layer_grid.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// A lane for each position, and the layers from left to right.
struct FlowLanes {
    QRectF box;
    Range layers;
    Range lanes;
    std::vector<std::uint32_t> positions;

    double layerWidth() const { return box.width() / (layers.end - layers.begin); }
    double laneHeight() const { return box.height() / (lanes.end - lanes.begin); }
    /// Where a layer reads, or with `through` up to 1, further on its way.
    QPointF at(std::uint32_t layer, std::uint32_t position, double through = 0) const {
        const auto lane = std::ranges::lower_bound(positions, position) - positions.begin();
        return {box.left() + (layer + through - layers.begin) * layerWidth(),
                box.top() + (static_cast<double>(lane) + 0.5 - lanes.begin) * laneHeight()};
    }
    QPainterPath pathOf(const FlowEdge& edge) const {
        const QPointF from = at(edge.layer, edge.from);
        const QPointF to = at(edge.layer, edge.to, 1);
        const QPointF bend = edge.kind == FlowEdge::Kind::Attention && edge.from == edge.to
                                 ? QPointF(0, -std::min(laneHeight() * 0.6, 9.0))
                                 : QPointF();
        const QPointF pull(layerWidth() * (bend.isNull() ? 0.7 : 0.2), 0);
        QPainterPath path(from);
        path.cubicTo(from + pull + bend, to - pull + bend, to);
        return path;
    }
};

/// By how much of the prediction it carries, on a scale that keeps a thousandth in sight.
double flowStrength(const FlowEdge& edge) {
    return std::clamp(1 + std::log10(std::max(edge.carried, 1e-9F) / 0.1) / 2.5, 0.0, 1.0);
}

void drawFlowEdge(Sketch& sketch, const FlowLanes& lanes, const FlowEdge& edge, bool isMarked) {
    const double strength = flowStrength(edge);
    const double room = std::clamp(std::min(lanes.layerWidth(), lanes.laneHeight()) / 14, 0.7, 1.5);
    if (edge.kind == FlowEdge::Kind::FeedForward) {
        sketch.dot(lanes.at(edge.layer, edge.to, 1), room * (0.8 + 4 * std::sqrt(edge.share)),
                   blend(theme().panel, theme().feedForward, 0.35 + 0.65 * strength));
        return;
    }
    const bool isStream = edge.kind == FlowEdge::Kind::Stream;
    QColor color = isStream ? theme().neutral : isMarked ? theme().text : theme().accent;
    color.setAlphaF(isMarked && !isStream ? 1 : 0.3F + 0.7F * strength);
    const double width =
        isStream ? 1 + 2.5 * strength : 0.5 + 6 * std::sqrt(edge.share) * (0.25 + 0.75 * strength);
    sketch.painter.strokePath(lanes.pathOf(edge), QPen(color, room * width, Qt::SolidLine, Qt::FlatCap));
}

const FlowEdge* attentionNear(const FlowLanes& lanes, const FlowRoutes& routes, QPointF point) {
    const FlowEdge* nearest = nullptr;
    double least = 4;
    for (const FlowEdge& edge : routes.edges) {
        const double across = point.x() - lanes.at(edge.layer, edge.from).x();
        if (edge.kind == FlowEdge::Kind::Attention && across >= 0 && across <= lanes.layerWidth()) {
            const QPainterPath path = lanes.pathOf(edge);
            const int samples = 8 + static_cast<int>(path.controlPointRect().height() / 2);
            for (int sample = 0; sample <= samples; ++sample) {
                const double distance = QLineF(path.pointAtPercent(1.0 * sample / samples), point).length();
                nearest = distance < least ? &edge : nearest;
                least = std::min(least, distance);
            }
        }
    }
    return nearest;
}

/// Names the selected node's lane, and then as many as fit, those of the strongest links first.
void drawLaneNames(Sketch& sketch, const QRectF& column, const FlowLanes& lanes, const FlowRoutes& routes,
                   std::uint32_t marked, const WhyState& state) {
    std::vector<std::uint32_t> order{marked, state.trace().position};
    for (const FlowEdge& link : routes.strongestLinks(SIZE_MAX)) {
        order.push_back(link.from);
    }
    const auto inView =
        std::span(lanes.positions).subspan(lanes.lanes.begin, lanes.lanes.end - lanes.lanes.begin);
    std::vector<double> taken;
    for (const std::uint32_t position : order) {
        const double y = std::floor(lanes.at(0, position).y());
        if (!std::ranges::binary_search(inView, position) ||
            std::ranges::any_of(taken, [y](double other) { return std::abs(other - y) < 10; })) {
            continue;
        }
        taken.push_back(y);
        sketch.fill({lanes.box.left(), y, lanes.box.width(), 1}, theme().card);
        QRectF row(column.left(), y - 7, column.width(), 14);
        sketch.text(takeLeft(row, textWidth(QString::number(lanes.positions.back()), figureFont(10)), 6),
                    QString::number(position), theme().quiet, figureFont(10), Qt::AlignRight);
        sketch.word(row, state.labelAt(position), position == marked ? theme().accent : theme().text,
                    textFont(lanes.laneHeight() >= 15 ? 12 : 10), Qt::AlignRight);
    }
}

} // namespace

void FlowTool::draw(Sketch& sketch, const Panels& panels) {
    drawGraph(sketch, panels.main);
    drawStrongestRoutes(sketch, panels.upper);
    drawNode(sketch, panels.lower);
}

std::uint32_t FlowTool::nodePosition() const {
    return node_.value_or(state().trace().position);
}

Hint FlowTool::hintOfNode(const QString& text, const BlockPlace& place) {
    Hint hint = hintOfPlace(state(), text, place);
    hint.click = [this, place] {
        node_ = place.position;
        state().select({.layer = place.layer, .step = place.step, .head = place.head});
        redraw();
    };
    return hint;
}

Hint FlowTool::hintOfEdge(const FlowEdge& edge) {
    const Tokens& tokens = state().inspection()->tokens;
    return hintOfNode(tr("Layer %1 moves %2 (%3) into %4 (%5), most of all by head %6\n"
                         "It makes %7 of the stream there, and carries %8 of the prediction")
                              .arg(QString::number(edge.layer), state().quoted(tokens[edge.from]),
                                   QString::number(edge.from), state().quoted(tokens[edge.to]),
                                   QString::number(edge.to), QString::number(edge.head),
                                   percentText(edge.share), percentText(edge.carried)) +
                          state().badges(edge.layer, edge.head).hint(),
                      {.position = edge.to, .layer = edge.layer, .head = edge.head, .source = edge.from});
}

void FlowTool::drawGraph(Sketch& sketch, QRectF area) {
    takeTitle(
        sketch, area, tr("The routes to the prediction"), tr("a bolder link carries more"),
        tr("Each token’s stream runs from left to right. Gold links are attention, which moves information "
           "between tokens. Violet dots are FFNs, which work on it in place."),
        shortestExplainedPanel);
    if (routes_.edges.empty()) {
        drawMessage(sketch, area,
                    graph_                ? tr("No link is this strong. Move the slider to the left.")
                    : strip().isRunning() ? tr("Replaying the token…")
                                          : tr("Press Trace to grow the graph back from this token."));
        return;
    }
    const std::uint32_t layers = state().spec().layers;
    const auto count = static_cast<std::uint32_t>(routes_.positions.size());
    area.setHeight(std::min(area.height(), 18 + count * 90.0));
    QRectF axis = takeBottom(area, 14, 4);
    const QRectF names = takeLeft(area, 100, gridUnit);
    area.adjust(0, 0, -gridUnit, 0);
    const FlowLanes lanes{
        area, area.width() / layers < 12 ? sketch.zoomed(area, layers, Zoom::MapColumns) : Range{0, layers},
        area.height() / count < 11 ? sketch.zoomed(area, count, Zoom::MapRows) : Range{0, count},
        routes_.positions};
    const std::uint32_t shown = lanes.layers.end - lanes.layers.begin;
    if (lanes.layers.contains(state().layer())) {
        sketch.fill(cellAcross(area, shown, state().layer() - lanes.layers.begin), theme().card, 3);
    }
    drawLaneNames(sketch, names, lanes, routes_, nodePosition(), state());
    sketch.text(takeLeft(axis, names.width()), tr("layer"), theme().quiet, textFont(10), Qt::AlignRight);
    numberAxis(lanes.layers, lanes.layerWidth(), 24, state().layer(),
               [&](std::uint32_t layer, const QColor& color) {
                   sketch.text({lanes.at(layer, 0, 0.5).x() - 12, axis.top(), 24, axis.height()},
                               QString::number(layer), color, figureFont(10), Qt::AlignHCenter);
               });
    drawZoomThumb(sketch, area, lanes.layers, layers);

    sketch.painter.save();
    sketch.painter.setClipRect(area.adjusted(-3, -4, gridUnit, 4));
    for (const auto kind : {FlowEdge::Kind::Stream, FlowEdge::Kind::Attention, FlowEdge::Kind::FeedForward}) {
        for (const FlowEdge& edge : routes_.edges) {
            if (edge.kind == kind && lanes.layers.contains(edge.layer)) {
                drawFlowEdge(sketch, lanes, edge, edge.layer == state().layer() && edge.to == nodePosition());
            }
        }
    }
    const auto ring = [&](std::uint32_t layer, std::uint32_t position, double radius, const QColor& color) {
        const QPointF centre = lanes.at(layer, position, 1);
        sketch.outline({centre - QPointF(radius, radius), centre + QPointF(radius, radius)}, color, radius,
                       1.3);
    };
    for (const auto& [layer, position] : routes_.openEnds) {
        ring(layer, position, 3, theme().quiet);
    }
    if (graph_->layers[state().layer()].contains(nodePosition())) {
        ring(state().layer(), nodePosition(), 7, theme().text);
    }
    sketch.painter.restore();

    sketch.spot(area.adjusted(0, 0, gridUnit, 0), [this, lanes](QPointF point) {
        const std::uint32_t position = lanes.positions[std::min<std::uint32_t>(
            lanes.lanes.begin + (point.y() - lanes.box.top()) / lanes.laneHeight(), lanes.lanes.end - 1)];
        const bool isOnLane = std::abs(point.y() - lanes.at(0, position).y()) <= 3;
        if (const FlowEdge* edge = isOnLane ? nullptr : attentionNear(lanes, routes_, point)) {
            Hint hint = hintOfEdge(*edge);
            hint.box = lanes.pathOf(*edge).boundingRect().adjusted(-2, -3, 2, 3);
            return hint;
        }
        const std::uint32_t layer =
            lanes.layers.begin +
            cellAtX(lanes.box, lanes.layers.end - lanes.layers.begin, point.x() - lanes.layerWidth() / 3);
        const bool isOpen = routes_.openEnds.contains({layer, position});
        Hint hint = hintOfNode(
            tr("%1 (%2) in layer %3")
                    .arg(state().quoted(state().inspection()->tokens[position]), QString::number(position),
                         QString::number(layer)) +
                (isOpen ? tr("\nA route leads here, but has not been followed further") : QString()),
            {.position = position, .layer = layer, .step = Step::AttentionSum});
        hint.box = QRectF(lanes.at(layer, position, 1) - QPointF(5, 5), QSizeF(10, 10));
        return hint;
    });
}

} // namespace lamella
