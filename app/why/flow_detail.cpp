#include "why/flow_tool.h"

#include "why/why_parts.h"
#include "widgets/figures.h"

#include <algorithm>

namespace lamella {

void FlowTool::drawStrongestRoutes(Sketch& sketch, QRectF area) {
    drawRemark(sketch, takePanelTitle(sketch, area, tr("Strongest links")), tr("share of the prediction"));
    const std::vector<FlowEdge> links = routes_.strongestLinks(std::max(area.height() / 22, 1.0));
    if (links.empty()) {
        drawMessage(sketch, area, graph_ ? tr("No link between two tokens is on show.") : QString());
        return;
    }
    const TableRows rows = tableRowsIn(area, links.size());
    for (const FlowEdge& link : links) {
        QRectF row = takeTop(area, rows.height);
        markHintedRow(sketch, row,
                      link.layer == state().layer() && link.to == nodePosition() &&
                          link.head == state().head(),
                      hintOfEdge(link));
        sketch.text(takeRight(row, 44), percentText(link.carried), theme().text, figureFont(12),
                    Qt::AlignRight);
        QRectF carrier = takeRight(row, 84, 4);
        takeHeadName(sketch, carrier, state().spec(), state().badges(link.layer, link.head));
        takeLeft(row,
                 sketch.word(row.adjusted(0, 0, -row.width() * 0.4, 0), state().labelAt(link.from),
                             theme().text, textFont(13)),
                 5);
        takeLeft(row, sketch.text(row, "→", theme().quiet, textFont(12)), 5);
        sketch.word(row, state().labelAt(link.to), theme().text, textFont(13));
    }
}

void FlowTool::drawNode(Sketch& sketch, QRectF area) {
    const std::uint32_t layer = state().layer();
    const std::uint32_t position = nodePosition();
    const QRectF title = takePanelTitle(
        sketch, area,
        tr("Layer %1 at %2")
            .arg(QString::number(layer), state().quoted(state().inspection()->tokens[position])));
    drawRemark(sketch, title, tr("token %1").arg(position));
    const BlockPlace place{.position = position, .layer = layer, .step = Step::AttentionSum};
    takePlaceButtons(sketch, area, state(), place);
    if (!graph_ || !graph_->layers[layer].contains(position)) {
        drawMessage(sketch, area, graph_ ? tr("No route has been followed through here.") : QString());
        return;
    }
    const FlowNode& node = graph_->layers[layer].at(position);
    // Returns the room for the share's name.
    const auto drawShare = [&](QRectF row, float share, const QColor& color) {
        const QRectF name = takeLeft(row, row.width() * 0.64, 4);
        sketch.text(takeRight(row, 44), percentText(share), theme().text, figureFont(12), Qt::AlignRight);
        drawShareBar(sketch, row, share, color);
        return name;
    };
    const auto drawNamedShare = [&](const QRectF& row, const QString& name, float share,
                                    const QColor& color) {
        sketch.text(drawShare(row, share, color), name, theme().text, textFont(13));
    };
    const QRectF written = takeBottom(area, 22);
    markHintedRow(sketch, written, false,
                  hintOfNode(tr("The FFN’s share of the layer’s output"),
                             {.position = position, .layer = layer, .step = Step::FeedForward}));
    drawNamedShare(written, tr("The FFN"), node.feedForward, theme().feedForward);
    sketch.text(takeBottom(area, 18, 2), tr("Then, of the layer’s output"), theme().quiet, textFont(11));
    sketch.text(takeTop(area, 18), tr("The stream after attention is made of"), theme().quiet, textFont(11));
    const TableRows rows = tableRowsIn(area, node.sources.size() + 2);
    drawNamedShare(takeTop(area, rows.height), tr("What it held before"), node.kept, theme().neutral);
    const std::size_t listed = std::max<std::size_t>(rows.count, 2) - 2;
    for (const FlowNode::Source& source : std::span(node.sources).first(listed)) {
        const QRectF row = takeTop(area, rows.height);
        markHintedRow(
            sketch, row, false,
            hintOfNode(
                tr("From position %1, most of all by head %2").arg(source.position).arg(source.head),
                {.position = position, .layer = layer, .head = source.head, .source = source.position}));
        QRectF name = drawShare(row, source.share, theme().accent);
        QRectF carrier = takeRight(name, 76, 2);
        takeHeadName(sketch, carrier, state().spec(), state().badges(layer, source.head));
        sketch.text(takeLeft(name, 34), QString::number(source.position), theme().quiet, figureFont(11));
        sketch.word(name, state().labelAt(source.position), theme().text, textFont(13));
    }
    drawNamedShare(takeTop(area, rows.height), tr("All other tokens"), node.shareAfter(listed),
                   blend(theme().panel, theme().accent, 0.45));
}

} // namespace lamella
