#include "why/lens_tool.h"

#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/vector_strip.h"

#include <cmath>

namespace lamella {
namespace {

struct CoursePlot {
    QString name;
    QString top;
    QString bottom;
    /// From 0 at the bottom to 1 at the top.
    std::function<double(const LensReading::Standing&)> height;
};

QPen coursePen(std::size_t followed) {
    return followed == 0 ? QPen(theme().accent, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin)
                         : QPen(theme().text, 1.3, Qt::DashLine);
}

void drawCoursePlot(Sketch& sketch, QRectF area, const LensColumn& column, std::uint32_t marked,
                    const CoursePlot& plot) {
    const QRectF scale = takeLeft(area, 44, 6);
    sketch.text({scale.left(), scale.top(), scale.width(), 11}, plot.top, theme().quiet, figureFont(10),
                Qt::AlignRight);
    sketch.text({scale.left(), scale.bottom() - 11, scale.width(), 11}, plot.bottom, theme().quiet,
                figureFont(10), Qt::AlignRight);
    sketch.fill(area, theme().card, 4);
    const auto layers = static_cast<std::uint32_t>(column.layers.size());
    sketch.fill(cellAcross(area, layers, marked), theme().line);
    sketch.text({area.left() + 6, area.top() + 2, area.width(), 13}, plot.name, theme().quiet, textFont(10));
    const QRectF inside = area.adjusted(0, 4, 0, -3);
    for (std::size_t followed = column.layers.front().followed.size(); followed-- > 0;) {
        QPolygonF line;
        for (std::uint32_t layer = 0; layer < layers; ++layer) {
            const LensReading::Standing& standing = column.layers[layer].followed[followed];
            line << QPointF(inside.left() + inside.width() * (layer + 0.5) / layers,
                            inside.bottom() -
                                (standing.rank == 0 ? 0 : inside.height() * plot.height(standing)));
        }
        sketch.painter.setPen(coursePen(followed));
        sketch.painter.drawPolyline(line);
        sketch.dot(line[marked], 3, coursePen(followed).color());
    }
}

void takeCourseKey(Sketch& sketch, QRectF& area, const WhyState& state, const LensColumn& column) {
    const Tokens followed = state.followed();
    for (std::size_t index = 0; index < followed.size(); ++index) {
        QRectF row = takeTop(area, 17);
        const QRectF sample = takeLeft(row, 18, 6);
        sketch.painter.setPen(coursePen(index));
        sketch.painter.drawLine(
            QLineF(sample.left() + 1, sample.center().y(), sample.right(), sample.center().y()));
        const std::optional<std::uint32_t> settled = column.settledAt(index);
        const QString fate =
            !settled
                ? QObject::tr("ends at rank %1").arg(countText(column.layers.back().followed[index].rank))
            : *settled + 1 == column.layers.size() ? QObject::tr("leads only at the end")
                                                   : QObject::tr("leads from layer %1 on").arg(*settled);
        const QRectF name = row.adjusted(0, 0, -textWidth(fate, textFont(12)) - 6, 0);
        takeLeft(row, sketch.word(name, state.quoted(followed[index]), theme().text, textFont(12)), 5);
        sketch.text(row, fate, theme().quiet, textFont(12));
    }
    takeTop(area, 6);
}

} // namespace

void drawLensCourse(Sketch& sketch, QRectF area, WhyState& state, const LensColumn& column) {
    takePanelTitle(sketch, area, QObject::tr("Through the layers"));
    takeCourseKey(sketch, area, state, column);
    const std::uint32_t layers = state.spec().layers;
    const QRectF axis = takeBottom(area, 13, 2).adjusted(50, 0, 0, 0);
    sketch.text(axis, QObject::tr("layer 0"), theme().quiet, textFont(10));
    sketch.text(axis, QString::number(layers - 1), theme().quiet, textFont(10), Qt::AlignRight);
    const QRectF plots = area.adjusted(50, 0, 0, 0);
    drawCoursePlot(sketch, takeTop(area, area.height() / 2 - 3, 6), column, state.layer(),
                   {QObject::tr("probability"), "100%", "0%",
                    [](const LensReading::Standing& standing) { return standing.probability; }});
    const std::uint32_t vocab = state.spec().vocab;
    drawCoursePlot(sketch, area, column, state.layer(),
                   {QObject::tr("rank, log scale"), "1", countText(vocab),
                    [vocab](const LensReading::Standing& standing) {
                        return 1 - reachOf(std::log(standing.rank), std::log(vocab));
                    }});
    sketch.spot(plots, [&state, &column, plots, layers](QPointF point) {
        const std::uint32_t layer = cellAtX(plots, layers, point.x());
        QString text = QObject::tr("After layer %1").arg(layer);
        for (std::size_t index = 0; index < column.layers[layer].followed.size(); ++index) {
            const LensReading::Standing& standing = column.layers[layer].followed[index];
            text += QObject::tr("\n%1  rank %2, %3")
                        .arg(state.quoted(state.followed()[index]), countText(standing.rank),
                             percentText(standing.probability));
        }
        Hint hint = hintOfPlace(state, text, {.layer = layer, .step = Step::FeedForwardSum});
        hint.box = cellAcross(plots, layers, layer);
        return hint;
    });
}

} // namespace lamella
