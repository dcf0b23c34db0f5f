#include "lab/needle_view.h"

#include "widgets/card.h"
#include "widgets/figures.h"
#include "widgets/sketch_parts.h"
#include "widgets/token_text.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double needleHeadNameWidth = 60;
constexpr double needleHeadShareWidth = 50;

QColor needleFactColor(std::size_t fact) {
    return fact == 0 ? theme().value : theme().feedForward;
}

void takeNeedleTrials(Sketch& sketch, QRectF& area, const NeedleView& view) {
    QRectF row = takeTop(area, 24, 6);
    sketch.text(takeLeft(row, needleHeadNameWidth, 4), QObject::tr("Trial"), theme().quiet, textFont(11));
    const double pitch = std::min(34.0, row.width() / view.grid.trials);
    NeedleCase asked = view.selected;
    for (asked.trial = 0; asked.trial < view.grid.trials; ++asked.trial) {
        const QRectF face = takeLeft(row, pitch - 4, 4);
        const NeedleResult* result = view.results.find(asked);
        sketch.fill(face, theme().card, 5);
        if (result != nullptr) {
            drawNeedleVerdict(sketch, face.center(), result->found,
                              result->found ? theme().value : theme().key);
        }
        if (asked == view.selected) {
            sketch.outline(face, theme().accent, 5, 1.5);
        }
        sketch.spot({face, QObject::tr("Trial %1: the same place, with other words").arg(asked.trial + 1),
                     [&view, asked] { view.select(asked); }});
    }
}

void takeNeedleStory(Sketch& sketch, QRectF& area, const NeedleResult& result) {
    constexpr double lineHeight = 19;
    const NeedleStory& story = result.story;
    const QFont font = textFont(12);
    QRectF card = takeTop(area, lineHeight * static_cast<double>(story.facts.size() + 3) + 16, gridUnit);
    sketch.fill(card, theme().card, 8);
    card.adjust(10, gridUnit, -gridUnit, -gridUnit);
    const auto takeLine = [&](const QString& name, const QColor& color) {
        QRectF line = takeTop(card, lineHeight);
        sketch.text(takeLeft(line, 46), name, color, textFont(11, QFont::DemiBold));
        return line;
    };
    for (std::size_t fact = 0; fact < story.facts.size(); ++fact) {
        const QString name =
            story.facts.size() == 1 ? QObject::tr("Fact") : QObject::tr("Fact %1").arg(fact + 1);
        const QRectF line = takeLine(name, needleFactColor(fact));
        sketch.text(line, QString::fromStdString(story.facts[fact]), theme().text, font);
        if (fact > 0) {
            sketch.spot({line, QString::fromStdString(story.rooms)});
        }
    }
    sketch.word(takeLine(QObject::tr("Asked"), theme().quiet), QString::fromStdString(story.question),
                theme().text, font);
    QRectF reply = takeLine(QObject::tr("Reply"), theme().quiet);
    sketch.spot({reply, QObject::tr("The grey words are given. The model goes on from them, greedily.")});
    takeLeft(reply, std::ceil(sketch.text(reply, QString::fromStdString(story.lead), theme().quiet, font)));
    sketch.word(reply, visibleText(QString::fromStdString(result.reply)), theme().text,
                textFont(12, QFont::DemiBold));
    sketch.text(takeLine(result.found ? QObject::tr("Found") : QObject::tr("Missed"),
                         result.found ? theme().value : theme().key),
                QObject::tr("It gives “%1” a probability of %2")
                    .arg(QString::fromStdString(story.answer), percentText(result.probability)),
                theme().quiet, font);
}

/// Behind the heads' rows, at the bands that hold each fact.
void drawFactBands(Sketch& sketch, const QRectF& plot, const NeedleResult& result) {
    const auto bandOf = [&](std::uint64_t position) { return position * needleBands / result.promptTokens; };
    const double width = plot.width() / needleBands;
    for (std::size_t fact = 0; fact < result.facts.size(); ++fact) {
        const Range positions = result.facts[fact];
        const auto first = static_cast<double>(bandOf(positions.begin));
        const auto count = static_cast<double>(bandOf(positions.end - 1) + 1) - first;
        QRectF band(plot.left() + first * width - 1, plot.top(), count * width + 2, plot.height());
        sketch.fill(band, blend(theme().panel, needleFactColor(fact), 0.25));
        sketch.fill(takeTop(band, 3), needleFactColor(fact));
    }
}

void drawNeedleHeads(Sketch& sketch, QRectF area, const NeedleView& view, const NeedleResult& result) {
    const bool isOne = result.facts.size() == 1;
    takeHeading(sketch, area,
                isOne ? QObject::tr("Heads that look at the fact")
                      : QObject::tr("Heads that look at the facts"),
                QObject::tr("as it answers"));
    const auto plotIn = [](const QRectF& row) {
        return row.adjusted(needleHeadNameWidth, 0, -needleHeadShareWidth, 0);
    };
    const QRectF axis = takeBottom(area, 14, 2);
    sketch.text(axis, QObject::tr("layer.head"), theme().quiet, textFont(10));
    sketch.text(plotIn(axis), QObject::tr("start"), theme().quiet, textFont(10));
    sketch.text(plotIn(axis), QObject::tr("question"), theme().quiet, textFont(10), Qt::AlignRight);
    const QRectF marks = takeTop(area, 5);
    const TableRows rows = tableRowsIn(area, result.heads.size());
    const double height = std::min(30.0, std::floor(area.height() / static_cast<double>(rows.count)));
    drawFactBands(sketch, plotIn({marks.topLeft(), area.bottomRight()}), result);
    for (std::size_t rank = 0; rank < rows.count; ++rank) {
        const NeedleHead& head = result.heads[rank];
        const QRectF row = takeTop(area, height);
        sketch.text(row, QString("%1.%2").arg(head.layer).arg(head.head), theme().text, figureFont(11));
        sketch.text(row, percentText(head.share), theme().text, figureFont(11), Qt::AlignRight);
        const QRectF plot = plotIn(row).adjusted(0, 2, 0, -2);
        sketch.fill({plot.left(), plot.bottom(), plot.width(), 1}, theme().line);
        for (std::uint32_t band = 0; band < needleBands; ++band) {
            const double tall = plot.height() * std::sqrt(head.profile[band]);
            const double width = plot.width() / needleBands;
            sketch.fill({plot.left() + band * width, plot.bottom() - tall, width * 0.8, tall},
                        theme().accent);
        }
        const QString share =
            isOne ? QObject::tr("%1 of its attention is on the fact").arg(percentText(head.share))
                  : QObject::tr("%1 of its attention is on fact 1, and %2 on fact 2")
                        .arg(percentText(head.shares[0]), percentText(head.shares[1]));
        sketch.spot({row,
                     QObject::tr("Layer %1, head %2: %3.\nClick to open it on the Block page.")
                         .arg(head.layer)
                         .arg(head.head)
                         .arg(share),
                     [&view, rank] { view.open(rank); }});
    }
}

} // namespace

void drawNeedleCell(Sketch& sketch, QRectF area, const NeedleView& view) {
    paintCard(sketch.painter, area);
    if (!view.model) {
        return;
    }
    area.adjust(16, 10, -16, -12);
    takeTitle(sketch, area, needlePlaceText(view.selected), {}, {}, area.height() + 1);
    if (view.grid.trials > 1) {
        takeNeedleTrials(sketch, area, view);
    }
    const NeedleResult* result = view.results.find(view.selected);
    if (result == nullptr) {
        takeSentences(
            sketch, area,
            QObject::tr("This has not been asked yet. After a run, a cell shows the model’s reply and "
                        "the heads that looked at the fact, and opens as a chat."));
        return;
    }
    takeNeedleStory(sketch, area, *result);
    QRectF actions = takeBottom(area, 28, gridUnit);
    takeButton(sketch, actions, QObject::tr("Open as a chat"),
               QObject::tr("A new chat with these very tokens, tinted by the first head"),
               [&view] { view.open(std::nullopt); });
    drawRemark(sketch, actions, QObject::tr("%1 tokens in the prompt").arg(countText(result->promptTokens)));
    drawNeedleHeads(sketch, area, view, *result);
}

} // namespace lamella
