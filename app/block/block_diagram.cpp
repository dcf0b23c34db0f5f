#include "block/diagram_parts.h"
#include "block/views.h"

#include "widgets/card.h"
#include "widgets/vector_strip.h"

#include <array>
#include <cmath>

namespace lamella {
namespace {

/// The block from top to bottom: the residual stream down the left, and its two branches beside it.
class BlockDiagram {
public:
    BlockDiagram(Sketch& sketch, QRectF area, BlockState& state) : sketch_(sketch), state_(state) {
        const bool hasHeadNorm = state.spec().qkNorm;
        const double rows = hasHeadNorm ? 12 : 11;
        const double rowHeight = nodeHeightIn(area);
        const double headsHeight = std::floor(area.height() * 0.165);
        const double gap = std::floor((area.height() - rows * rowHeight - headsHeight) / (rows + 1));
        spine_ = area.left() + 18;
        const double branch = area.left() + std::floor(area.width() * 0.18);
        const auto next = [&](bool isBranch, double extraGap = 0) {
            QRectF row = takeTop(area, rowHeight, gap + extraGap);
            row.setLeft(isBranch ? branch : row.left());
            return row;
        };
        input_ = next(false);
        attentionNorm_ = next(true, std::floor(gap / 2));
        projections_ = next(true, -2);
        headNorm_ = hasHeadNorm ? next(true) : projections_;
        rope_ = next(true, 2);
        heads_ = takeTop(area, headsHeight, gap);
        heads_.setLeft(branch);
        attentionOut_ = next(true);
        middle_ = next(false);
        feedForwardNorm_ = next(true, std::floor(gap / 2));
        gates_ = next(true, 2);
        product_ = next(true, -2);
        down_ = next(true);
        output_ = takeBottom(area, rowHeight);
    }

    void draw() {
        drawFrames();
        drawAttentionWires();
        drawFeedForwardWires();
        drawNodes();
        const bool lit = state_.step() == Step::Attention;
        const QRectF frame = heads_.adjusted(-7, 0, 7, 0);
        sketch_.fill(frame, theme().card, 8);
        sketch_.outline(frame, lit ? theme().accent : theme().line, 8, lit ? 1.8 : 1);
        sketch_.spot({.box = frame, .click = goTo(Step::Attention)});
        drawHeadGroups(sketch_, heads_.adjusted(0, 4, 0, -7), state_);
        drawSum(attentionOut_, middle_, Step::AttentionSum);
        drawSum(down_, output_, Step::FeedForwardSum);
    }

private:
    /// Q takes the left of a row; K and V share the right.
    static QRectF columnOf(const QRectF& row, int index) {
        QRectF rest = row;
        const QRectF query = takeLeft(rest, row.width() * 0.38, 6);
        const QRectF key = takeLeft(rest, (rest.width() - 6) / 2, 6);
        return std::array{query, key, rest}[index];
    }
    static QRectF halfOf(const QRectF& row, int index) {
        return cellAcross(row.adjusted(0, 0, gridUnit, 0), 2, index).adjusted(0, 0, -gridUnit, 0);
    }
    static double between(const QRectF& above, const QRectF& below) {
        return std::round((above.bottom() + below.top()) / 2);
    }

    std::function<void()> goTo(Step step) const {
        return [&selection = state_.selection(), step] { selection.setStep(step); };
    }
    /// A branch's wires are lit as far as the walk has come.
    bool isReached(Step step) const {
        return (step > Step::AttentionSum) == (state_.step() > Step::AttentionSum) && step <= state_.step();
    }
    template <class Route>
    void wire(const Route& route, Step step) {
        drawWire(sketch_, route, isReached(step) ? theme().accent : theme().neutral, isReached(step));
    }
    /// From the foot of one node to the strip of the next, with a step across between them.
    static QPolygonF routeOf(const QRectF& from, double fromX, const QRectF& to, double toX) {
        const double y = between(from, to);
        return QList<QPointF>{{fromX, from.bottom()}, {fromX, y}, {toX, y}, {toX, nodeStripOf(to).top()}};
    }

    void drawFrames() {
        for (const auto& [nodes, step] : {std::pair(input_, Step::Input),
                                          {attentionNorm_, Step::AttentionNorm},
                                          {projections_, Step::Projections},
                                          {headNorm_, Step::HeadNorm},
                                          {rope_, Step::Rope},
                                          {attentionOut_, Step::AttentionOut},
                                          {middle_, Step::AttentionSum},
                                          {feedForwardNorm_, Step::FeedForwardNorm},
                                          {gates_ | down_, Step::FeedForward},
                                          {output_, Step::FeedForwardSum}}) {
            if (step != Step::HeadNorm || state_.spec().qkNorm) {
                drawStepFrame(sketch_, nodes, state_, step);
            }
        }
    }

    void drawBranchOff(const QRectF& from, const QRectF& to, const QRectF& end, Step step) {
        const bool rejoins =
            state_.step() == (step == Step::AttentionNorm ? Step::AttentionSum : Step::FeedForwardSum);
        drawWire(
            sketch_, QList<QPointF>{{spine_, from.bottom()}, {spine_, nodeStripOf(end).center().y() - 10}},
            theme().neutral, rejoins || (step == Step::AttentionNorm && state_.step() == Step::Input), 5);
        const double y = nodeStripOf(to).center().y();
        QPainterPath path({spine_, from.bottom()});
        path.lineTo(spine_, y - 22);
        path.quadTo(spine_, y, spine_ + 22, y);
        path.lineTo(to.left(), y);
        wire(path, step);
    }

    void drawAttentionWires() {
        drawBranchOff(input_, attentionNorm_, attentionOut_, Step::AttentionNorm);
        const double centre = std::round(attentionNorm_.center().x());
        const std::array colors{theme().query, theme().key, theme().value};
        for (int index = 0; index < 3; ++index) {
            const double x = columnOf(projections_, index).right() - 4;
            wire(routeOf(attentionNorm_, centre, projections_, x), Step::Projections);
            const auto lane = [&](const QRectF& from, double to, Step step) {
                drawWire(sketch_, QList<QPointF>{{x, from.bottom()}, {x, to}}, colors[index],
                         isReached(step));
            };
            if (index == 2) {
                lane(projections_, heads_.top(), Step::Attention);
                continue;
            }
            if (state_.spec().qkNorm) {
                lane(projections_, nodeStripOf(headNorm_).top(), Step::HeadNorm);
            }
            lane(headNorm_, nodeStripOf(rope_).top(), Step::Rope);
            lane(rope_, heads_.top(), Step::Attention);
        }
        const double out = std::round(heads_.left() + heads_.width() * 0.68);
        wire(routeOf(heads_, out, attentionOut_, out), Step::AttentionOut);
    }

    void drawFeedForwardWires() {
        drawBranchOff(middle_, feedForwardNorm_, down_, Step::FeedForwardNorm);
        const double centre = std::round(feedForwardNorm_.center().x());
        const double out = std::round(product_.left() + product_.width() * 0.68);
        for (int index = 0; index < 2; ++index) {
            const double x = std::round(halfOf(gates_, index).center().x()) - 6;
            wire(routeOf(feedForwardNorm_, centre, gates_, x), Step::FeedForward);
            wire(routeOf(gates_, x, product_, out), Step::FeedForward);
        }
        wire(routeOf(product_, out, down_, out), Step::FeedForward);
    }

    void drawSum(const QRectF& branch, const QRectF& result, Step step) {
        const QPointF centre(spine_, nodeStripOf(branch).center().y());
        const bool isAt = state_.step() == step;
        wire(QList<QPointF>{{branch.left(), centre.y()}, centre + QPointF(10, 0)}, step);
        drawWire(sketch_, QList<QPointF>{centre + QPointF(0, 10), {spine_, result.top() + 1}},
                 theme().neutral, isAt, 5);
        sketch_.dot(centre, 10.5, isAt ? theme().accent : theme().quiet);
        sketch_.dot(centre, 9, theme().panel);
        sketch_.line(centre - QPointF(4, 0), centre + QPointF(4, 0), theme().text, 1.4);
        sketch_.line(centre - QPointF(0, 4), centre + QPointF(0, 4), theme().text, 1.4);
        sketch_.spot({{centre - QPointF(11, 11), QSizeF(22, 22)},
                      QObject::tr("Add the branch to the stream"),
                      goTo(step)});
    }

    void drawNodes() {
        const auto node = [this](const QRectF& box, const QString& name, Tap tap) {
            drawNode(sketch_, box, state_, name, tap);
        };
        const ModelSpec& spec = state_.spec();
        const QString bias = spec.qkvBias ? "+b" : "";
        node(input_, QObject::tr("Residual stream, h"), Tap::ResidualIn);
        node(attentionNorm_, "RMSNorm", Tap::AttentionNorm);
        node(columnOf(projections_, 0), "Q" + bias, Tap::Query);
        node(columnOf(projections_, 1), "K" + bias, Tap::Key);
        node(columnOf(projections_, 2), "V" + bias, Tap::Value);
        if (spec.qkNorm) {
            node(columnOf(headNorm_, 0), QObject::tr("Norm"), Tap::NormedQuery);
            node(columnOf(headNorm_, 1), QObject::tr("Norm"), Tap::NormedKey);
        }
        node(columnOf(rope_, 0), "RoPE", Tap::RotatedQuery);
        node(columnOf(rope_, 1), "RoPE", Tap::RotatedKey);
        node(attentionOut_, QObject::tr("Output projection"), Tap::AttentionOut);
        node(middle_, QObject::tr("h′ = h + attention"), Tap::ResidualMid);
        node(feedForwardNorm_, "RMSNorm", Tap::FeedForwardNorm);
        node(halfOf(gates_, 0), QObject::tr("Gate"), Tap::Gate);
        node(halfOf(gates_, 1), QObject::tr("Up"), Tap::Up);
        node(product_, QObject::tr("SiLU(gate) × up"), Tap::Activation);
        node(down_, QObject::tr("Down projection"), Tap::FeedForwardOut);
        const std::uint32_t next = state_.layer() + 1;
        node(output_,
             next < spec.layers ? QObject::tr("h″ = h′ + FFN, to layer %1").arg(next)
                                : QObject::tr("h″ = h′ + FFN, to the logits"),
             Tap::ResidualOut);
    }

    Sketch& sketch_;
    BlockState& state_;
    double spine_ = 0;
    QRectF input_, attentionNorm_, projections_, headNorm_, rope_, heads_, attentionOut_, middle_;
    QRectF feedForwardNorm_, gates_, product_, down_, output_;
};

} // namespace

void drawDiagram(Sketch& sketch, QRectF area, BlockState& state) {
    paintCard(sketch.painter, area);
    area.adjust(14, 10, -14, -14);
    isInBlock(state.step()) ? BlockDiagram(sketch, area, state).draw()
                            : drawModelDiagram(sketch, area, state);
}

} // namespace lamella
