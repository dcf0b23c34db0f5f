#include "lab/needle_view.h"

#include "memory/captions.h"
#include "widgets/card.h"
#include "widgets/figures.h"
#include "widgets/sketch_parts.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

constexpr double needleAxisWidth = 62;

QColor needleShade(double foundShare) {
    const QColor missed = blend(theme().card, theme().key, 0.2);
    return blend(missed, blend(theme().card, theme().value, theme().dark ? 0.62 : 0.5), foundShare);
}

QRectF needleColumn(const QRectF& area, const NeedleView& view, std::size_t column) {
    return cellAcross(area, static_cast<std::uint32_t>(view.grid.lengths.size()),
                      static_cast<std::uint32_t>(column));
}

void drawNeedleTally(Sketch& sketch, QRectF face, const NeedleTally& tally) {
    if (tally.asked == 0) {
        sketch.fill(face, theme().card, 4);
        return;
    }
    sketch.fill(face, needleShade(tally.foundShare()), 4);
    const bool showsProbability = face.height() >= 38 && face.width() >= 40;
    const QPointF centre = face.center() - QPointF(0, showsProbability ? 8 : 0);
    if (tally.planned == 1) {
        drawNeedleVerdict(sketch, centre, tally.found > 0, theme().text);
    } else {
        const QString both = QString("%1/%2").arg(tally.found).arg(tally.asked);
        const QFont font = figureFont(face.height() < 24 ? 10 : 13, QFont::DemiBold);
        sketch.text({face.left(), centre.y() - 8, face.width(), 16},
                    textWidth(both, font) < face.width() ? both : QString::number(tally.found), theme().text,
                    font, Qt::AlignHCenter);
    }
    if (showsProbability) {
        sketch.text({face.left(), centre.y() + 10, face.width(), 14}, percentText(tally.probability),
                    blend(theme().quiet, theme().text, 0.6), figureFont(10), Qt::AlignHCenter);
    }
}

void drawNeedleCells(Sketch& sketch, QRectF area, const NeedleView& view) {
    const NeedleGrid& grid = view.grid;
    const double pitch = area.height() / static_cast<double>(grid.depths.size());
    for (std::size_t index = 0; index < grid.depths.size(); ++index) {
        const double depth = grid.depths[index];
        QRectF row(area.left(), area.top() + static_cast<double>(index) * pitch, area.width(), pitch);
        const QString end = depth == 0 ? QObject::tr("Start") : depth == 1 ? QObject::tr("End") : QString();
        sketch.text(takeLeft(row, needleAxisWidth - gridUnit, gridUnit),
                    end.isEmpty() ? needleDepthText(depth) : end, theme().quiet, textFont(11),
                    Qt::AlignRight);
        for (std::size_t column = 0; column < grid.lengths.size(); ++column) {
            const NeedleCase asked{grid.facts, grid.lengths[column], depth, view.selected.trial};
            const NeedleTally tally = view.results.tallyAt(grid, asked.length, depth);
            const QRectF face = needleColumn(row, view, column).adjusted(2, 1.5, -2, -1.5);
            drawNeedleTally(sketch, face, tally);
            if (asked == view.selected) {
                sketch.outline(face, theme().accent, 4, 2);
            }
            const QString told = tally.asked == 0
                                     ? QObject::tr("Not asked yet")
                                     : QObject::tr("%1. The right answer has a probability of %2")
                                           .arg(needleTallyText(tally), percentText(tally.probability));
            sketch.spot({face, needlePlaceText(asked) + '\n' + told, [&view, asked] { view.select(asked); }});
        }
    }
}

/// `heading` is over the columns, and the line runs down to `bottom`.
void drawTrainedLength(Sketch& sketch, const QRectF& heading, double bottom, const NeedleView& view) {
    const std::vector<std::uint32_t>& lengths = view.grid.lengths;
    const std::uint32_t trained = view.model->spec.trainedContext;
    const auto within =
        static_cast<std::size_t>(std::ranges::upper_bound(lengths, trained) - lengths.begin());
    const double x = within == lengths.size() ? heading.right() : needleColumn(heading, view, within).left();
    const QString caption = QObject::tr("trained to %1").arg(shortCountCaption(trained));
    const QFont font = textFont(11, QFont::DemiBold);
    if (lengths.back() < trained) {
        sketch.text(heading, caption + " →", theme().text, font, Qt::AlignRight);
        return;
    }
    sketch.painter.setPen(QPen(theme().text, 1.5, Qt::DashLine));
    sketch.painter.drawLine(QPointF(x, heading.top()), QPointF(x, bottom));
    const QRectF before(heading.left() - needleAxisWidth, heading.top(),
                        x - heading.left() + needleAxisWidth - 6, heading.height());
    const QRectF after(QPointF(x + 6, heading.top()), heading.bottomRight());
    if (textWidth(caption, font) > before.width()) {
        sketch.text(after, "← " + caption, theme().text, font);
        return;
    }
    sketch.text(before, caption, theme().text, font, Qt::AlignRight);
    if (const QString past = QObject::tr("never trained on"); textWidth(past, textFont(11)) < after.width()) {
        sketch.text(after, past, theme().quiet, textFont(11));
    }
}

/// One variant's share found at each length, whichever variant the map shows.
void drawNeedleTotals(Sketch& sketch, QRectF row, const NeedleView& view, std::uint32_t facts) {
    NeedleGrid grid = view.grid;
    const bool isShown = std::exchange(grid.facts, facts) == facts;
    const QColor color = isShown ? theme().text : theme().quiet;
    sketch.text(takeLeft(row, needleAxisWidth - 4, 4),
                facts == 1 ? QObject::tr("One fact") : QObject::tr("Two facts"), color,
                textFont(11, isShown ? QFont::DemiBold : QFont::Normal), Qt::AlignRight);
    for (std::size_t column = 0; column < grid.lengths.size(); ++column) {
        const NeedleTally tally = view.results.tallyAt(grid, grid.lengths[column]);
        QRectF cell = needleColumn(row, view, column).adjusted(4, 1, -4, -3);
        const QRectF track = takeBottom(cell, 3, 1);
        sketch.fill(track, theme().card);
        if (tally.asked > 0) {
            sketch.fill(track.adjusted(0, 0, (tally.foundShare() - 1) * track.width(), 0), theme().value);
            if (cell.width() > textWidth("100%", figureFont(11))) {
                sketch.text(cell, percentText(tally.foundShare()), color, figureFont(11), Qt::AlignHCenter);
            }
            sketch.spot({cell, needleTallyText(tally)});
        }
    }
}

void drawNeedleSummary(Sketch& sketch, QRectF& area, const NeedleView& view) {
    const ModelSpec& spec = view.model->spec;
    std::vector<std::pair<QString, QString>> figures;
    for (const bool isPast : {false, true}) {
        const NeedleTally tally = view.results.tallyByTraining(view.grid, spec, isPast);
        figures.emplace_back(
            tally.asked == 0 ? "–" : QObject::tr("%1 of %2").arg(tally.found).arg(tally.asked),
            isPast ? QObject::tr("found past it") : QObject::tr("found up to the trained length"));
    }
    takeFigures(sketch, area, figures);
}

} // namespace

QString needleDepthText(double depth) {
    return QString::number(100 * depth, 'g', 4) + '%';
}

QString needlePlaceText(const NeedleCase& asked) {
    return QObject::tr("%1 tokens, %2 deep").arg(countText(asked.length), needleDepthText(asked.depth));
}

QString needleTallyText(const NeedleTally& tally) {
    return QObject::tr("%1 of %2 found").arg(tally.found).arg(tally.asked);
}

void drawNeedleVerdict(Sketch& sketch, QPointF centre, bool found, const QColor& color) {
    const auto stroke = [&](QPointF from, QPointF to) {
        sketch.line(centre + from, centre + to, color, 1.8);
    };
    if (found) {
        stroke({-5, 0}, {-1, 4.4});
        stroke({-2, 4}, {5, -4});
    } else {
        stroke({-4, -4}, {4, 4});
        stroke({-4, 4}, {4, -4});
    }
}

void drawNeedleMap(Sketch& sketch, QRectF area, const NeedleView& view) {
    paintCard(sketch.painter, area);
    if (!view.model) {
        drawMessage(sketch, area, QObject::tr("Open a model to test it."));
        return;
    }
    area.adjust(18, 10, -18, -12);
    const bool isOne = view.grid.facts == 1;
    takeTitle(sketch, area,
              isOne ? QObject::tr("Can it find one fact?") : QObject::tr("Can it join two facts?"), {},
              isOne
                  ? QObject::tr("One sentence is hidden in a long text, and the question comes last. A cell "
                                "says whether the model answered, and the probability of the right word.")
                  : QObject::tr("One sentence names a room. Half the text away, a list gives the colours of "
                                "%1 rooms, so a guess among them is right 1 time in %1.")
                        .arg(needleRooms),
              400);
    drawNeedleSummary(sketch, area, view);
    drawNeedleTotals(sketch, takeBottom(area, 24), view, 2);
    drawNeedleTotals(sketch, takeBottom(area, 24, 2), view, 1);
    QRectF lengths = takeBottom(area, 22);
    sketch.text(takeLeft(lengths, needleAxisWidth - 4, 4), QObject::tr("Tokens"), theme().quiet, textFont(11),
                Qt::AlignRight);
    for (std::size_t column = 0; column < view.grid.lengths.size(); ++column) {
        const QRectF cell = needleColumn(lengths, view, column);
        sketch.word(cell, shortCountCaption(view.grid.lengths[column]), theme().text,
                    textFont(cell.width() < 36 ? 9 : 12, QFont::DemiBold), Qt::AlignHCenter);
    }
    const QRectF heading = takeTop(area, 18, 2).adjusted(needleAxisWidth, 0, 0, 0);
    drawNeedleCells(sketch, area, view);
    drawTrainedLength(sketch, heading, lengths.bottom(), view);
}

} // namespace lamella
