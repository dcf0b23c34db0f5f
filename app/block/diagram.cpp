#include "block/views.h"

#include "widgets/card.h"
#include "widgets/vector_strip.h"

#include <QPainterPath>

#include <algorithm>
#include <array>
#include <cmath>

namespace lamella {
namespace {

/// The block from top to bottom: the residual stream down the left, and its two branches beside it.
class BlockDiagram {
public:
    BlockDiagram(Sketch& sketch, QRectF area, BlockState& state) : sketch_(sketch), state_(state) {
        area.adjust(14, 10, -14, -14);
        constexpr double stripRows = 11;
        const double stripHeight = std::clamp(std::floor(area.height() / 48), 11.0, 20.0);
        const double rowHeight = labelHeight + stripHeight;
        const double headsHeight = std::floor(area.height() * 0.165);
        const double gap =
            std::floor((area.height() - stripRows * rowHeight - headsHeight) / (stripRows + 1));
        spine_ = area.left() + 18;
        branch_ = area.left() + std::floor(area.width() * 0.18);
        const auto next = [&](bool isBranch, double extraGap = 0) {
            QRectF row = takeTop(area, rowHeight, gap + extraGap);
            row.setLeft(isBranch ? branch_ : row.left());
            return row;
        };
        input_ = next(false);
        attentionNorm_ = next(true, std::floor(gap / 2));
        projections_ = next(true, -2);
        rope_ = next(true, 2);
        heads_ = takeTop(area, headsHeight, gap);
        heads_.setLeft(branch_);
        attentionOut_ = next(true);
        middle_ = next(false);
        feedForwardNorm_ = next(true, std::floor(gap / 2));
        gates_ = next(true, 2);
        product_ = next(true, -2);
        down_ = next(true);
        output_ = takeBottom(area, rowHeight);
    }

    void draw() {
        drawHighlight();
        drawWires();
        drawStrips();
        const bool lit = isAt(Step::Attention);
        const QRectF frame = heads_.adjusted(-7, 0, 7, 0);
        sketch_.fill(frame, theme().card, 8);
        sketch_.outline(frame, lit ? theme().accent : theme().line, 8, lit ? 1.8 : 1);
        sketch_.spot({.box = frame, .click = goTo(Step::Attention)});
        drawHeadGroups(sketch_, heads_.adjusted(0, 4, 0, -7), state_);
        drawSumNode(attentionOut_, Step::AttentionSum);
        drawSumNode(down_, Step::FeedForwardSum);
    }

private:
    static constexpr double labelHeight = 17;

    static QRectF stripOf(const QRectF& row) { return row.adjusted(0, labelHeight, 0, 0); }
    /// Q takes the left of a row; K and V share the right.
    static QRectF columnOf(const QRectF& row, int index) {
        QRectF rest = row;
        const QRectF query = takeLeft(rest, row.width() * 0.42, gridUnit);
        const QRectF key = takeLeft(rest, (rest.width() - gridUnit) / 2, gridUnit);
        return std::array{query, key, rest}[index];
    }
    static QRectF halfOf(const QRectF& row, int index) {
        return cellAcross(row.adjusted(0, 0, gridUnit, 0), 2, index).adjusted(0, 0, -gridUnit, 0);
    }

    bool isAt(Step step) const { return state_.selection().step() == step; }
    std::function<void()> goTo(Step step) const {
        return [&selection = state_.selection(), step] { selection.setStep(step); };
    }
    /// A branch's wires are lit as far as the walk has come.
    QColor wireColor(Step step) const {
        const Step current = state_.selection().step();
        const bool isSameBranch = (step > Step::AttentionSum) == (current > Step::AttentionSum);
        return isSameBranch && step <= current ? theme().accent : theme().neutral;
    }

    void drawHighlight() {
        const std::array<QRectF, stepCount> areas{
            input_,        attentionNorm_, projections_,     rope_,          QRectF(),
            attentionOut_, middle_,        feedForwardNorm_, gates_ | down_, output_};
        for (int index = 0; index < stepCount; ++index) {
            const auto step = static_cast<Step>(index);
            const QRectF frame = areas[index].adjusted(-7, -2, 7, 6);
            if (step == Step::Attention) {
                continue;
            }
            if (isAt(step)) {
                sketch_.outline(frame, theme().accent, 8, 1.8);
            }
            sketch_.spot({.box = frame, .click = goTo(step)});
        }
    }

    void wire(double x, double from, double to, const QColor& color) {
        sketch_.line({std::floor(x), from}, {std::floor(x), to}, color, 1.5);
    }

    void drawBranchOff(const QRectF& from, const QRectF& to, Step step) {
        const double y = stripOf(to).center().y();
        QPainterPath path({spine_, from.bottom()});
        path.lineTo(spine_, y - 22);
        path.quadTo(spine_, y, spine_ + 22, y);
        path.lineTo(to.left(), y);
        sketch_.painter.strokePath(path, QPen(wireColor(step), isAt(step) ? 2.2 : 1.5));
    }

    /// A bar at `y` that joins `trunk` (at `trunkY`) to each of `ends` (at `endY`).
    void drawFork(double trunk, double trunkY, double y, const std::vector<double>& ends, double endY,
                  Step step) {
        wire(trunk, trunkY, y, wireColor(step));
        sketch_.line({std::floor(ends.front()), y}, {std::floor(ends.back()), y}, wireColor(step), 1.5);
        for (const double x : ends) {
            wire(x, y, endY, wireColor(step));
        }
    }

    void drawWires() {
        sketch_.line({spine_, input_.bottom()}, {spine_, stripOf(output_).top()}, theme().neutral, 5);
        drawBranchOff(input_, attentionNorm_, Step::AttentionNorm);
        drawBranchOff(middle_, feedForwardNorm_, Step::FeedForwardNorm);
        const double centre = attentionNorm_.center().x();
        const auto between = [](const QRectF& above, const QRectF& below) {
            return std::round((above.bottom() + below.top()) / 2) - 1;
        };
        const std::vector lanes{columnOf(projections_, 0).right() - 22, columnOf(projections_, 1).right() - 8,
                                columnOf(projections_, 2).right() - 8};
        drawFork(centre, attentionNorm_.bottom(), between(attentionNorm_, projections_), lanes,
                 stripOf(projections_).top(), Step::Projections);
        const std::array colors{theme().query, theme().key, theme().value};
        for (int index = 0; index < 3; ++index) {
            wire(lanes[index], projections_.bottom(), heads_.top(), colors[index]);
        }
        wire(centre, heads_.bottom(), stripOf(attentionOut_).top(), wireColor(Step::AttentionOut));
        const std::vector halves{halfOf(gates_, 0).center().x(), halfOf(gates_, 1).center().x()};
        drawFork(centre, feedForwardNorm_.bottom(), between(feedForwardNorm_, gates_), halves,
                 stripOf(gates_).top(), Step::FeedForward);
        drawFork(centre, stripOf(down_).top(), between(gates_, product_) + 1, halves, gates_.bottom(),
                 Step::FeedForward);
    }

    void drawSumNode(const QRectF& row, Step step) {
        const QPointF centre(spine_, stripOf(row).center().y());
        sketch_.line(centre, {row.left(), centre.y()}, wireColor(step), 1.5);
        sketch_.dot(centre, 10.5, isAt(step) ? theme().accent : theme().quiet);
        sketch_.dot(centre, 9, theme().panel);
        sketch_.line(centre - QPointF(4, 0), centre + QPointF(4, 0), theme().text, 1.4);
        sketch_.line(centre - QPointF(0, 4), centre + QPointF(0, 4), theme().text, 1.4);
        sketch_.spot({{centre - QPointF(11, 11), QSizeF(22, 22)},
                      QObject::tr("Add the branch to the stream"),
                      goTo(step)});
    }

    void drawNode(const QRectF& row, const QString& name, Tap tap, const QColor& color,
                  bool showsShape = true) {
        const TensorView& tensor = state_.at(tap);
        const QFont font = textFont(11, QFont::DemiBold);
        QRectF label(row.topLeft(), QSizeF(row.width(), labelHeight - 1));
        const QRectF nameBox = takeLeft(label, textWidth(name, font), 4);
        if (row.left() < spine_ || tap == Tap::RotatedQuery) {
            sketch_.fill(nameBox.adjusted(0, 1, 0, 0), theme().panel);
        }
        sketch_.text(nameBox, name, color, font);
        const bool hasHeads = infoOf(tap).rows != Axis::None;
        const QString shape =
            (hasHeads ? QString("%1×").arg(tensor.rows) : QString()) + QString::number(tensor.columns);
        if (showsShape && textWidth(shape, figureFont(10)) <= label.width()) {
            // Wires pass down the right of Q, K and V.
            sketch_.text(label, shape, theme().quiet, figureFont(10),
                         hasHeads ? Qt::AlignLeft : Qt::AlignRight);
        }
        drawStrip(sketch_, stripOf(row), {.name = name + " ", .values = tensor.values, .zoomable = false},
                  hasHeads ? color : theme().line);
    }

    void drawStrips() {
        const Theme& colors = theme();
        const std::uint32_t next = state_.layer() + 1;
        drawNode(input_, QObject::tr("Residual stream, h"), Tap::ResidualIn, colors.text);
        drawNode(attentionNorm_, "RMSNorm", Tap::AttentionNorm, colors.text);
        drawNode(columnOf(projections_, 0), "Q", Tap::Query, colors.query);
        drawNode(columnOf(projections_, 1), "K", Tap::Key, colors.key);
        drawNode(columnOf(projections_, 2), "V", Tap::Value, colors.value);
        drawNode(columnOf(rope_, 0), state_.spec().qkNorm ? QObject::tr("QK norm, RoPE") : "RoPE",
                 Tap::RotatedQuery, colors.query, false);
        drawNode(columnOf(rope_, 1), "RoPE", Tap::RotatedKey, colors.key, false);
        drawNode(attentionOut_, QObject::tr("Output projection"), Tap::AttentionOut, colors.text);
        drawNode(middle_, QObject::tr("h′ = h + attention"), Tap::ResidualMid, colors.text);
        drawNode(feedForwardNorm_, "RMSNorm", Tap::FeedForwardNorm, colors.text);
        drawNode(halfOf(gates_, 0), QObject::tr("Gate"), Tap::Gate, colors.feedForward);
        drawNode(halfOf(gates_, 1), QObject::tr("Up"), Tap::Up, colors.feedForward);
        drawNode(product_, QObject::tr("SiLU(gate) × up"), Tap::Activation, colors.feedForward);
        drawNode(down_, QObject::tr("Down projection"), Tap::FeedForwardOut, colors.feedForward);
        drawNode(output_,
                 next < state_.spec().layers ? QObject::tr("h′ + FFN, to layer %1").arg(next)
                                             : QObject::tr("h′ + FFN, to the logits"),
                 Tap::ResidualOut, colors.text);
    }

    Sketch& sketch_;
    BlockState& state_;
    double spine_ = 0;
    double branch_ = 0;
    QRectF input_, attentionNorm_, projections_, rope_, heads_, attentionOut_, middle_;
    QRectF feedForwardNorm_, gates_, product_, down_, output_;
};

} // namespace

void drawDiagram(Sketch& sketch, QRectF area, BlockState& state) {
    paintCard(sketch.painter, area);
    BlockDiagram(sketch, area, state).draw();
}

} // namespace lamella
