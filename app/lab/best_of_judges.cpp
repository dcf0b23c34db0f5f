#include "lab/best_of_views.h"

#include "widgets/figures.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <algorithm>

namespace lamella {
namespace {

void drawJudgeVerdict(Sketch& sketch, QRectF row, const BestOfState& state, Judge judge,
                      const QString& lacksReward) {
    const AnswerRanking* ranking = state.rankingOf(judge);
    if (ranking == nullptr || !ranking->winner) {
        const QString reason = ranking != nullptr       ? LabText::tr("A tie")
                               : state.isWriting()      ? LabText::tr("Writing…")
                               : judge == Judge::Reward ? lacksReward
                                                        : LabText::tr("Pick your best first");
        sketch.text(row, reason, theme().quiet, textFont(12));
        return;
    }
    const QColor color = judge == state.judge() ? theme().accent : theme().text;
    takeLeft(row, sketch.text(row, answerName(*ranking->winner), color, textFont(19, QFont::Bold)), gridUnit);
    sketch.word(row.adjusted(0, 2, 0, 0), answerOpening(state, *ranking->winner), theme().text, textFont(12));
}

} // namespace

JudgeWords wordsFor(Judge judge) {
    switch (judge) {
    case Judge::Likelihood:
        return {LabText::tr("Likelihood"), "Σ log p",
                LabText::tr("Each token can only lower the sum, so short answers tend to win.")};
    case Judge::PerToken:
        return {LabText::tr("Per token"), "Σ log p / n",
                LabText::tr("The mean favours predictable text, which repetition also is.")};
    case Judge::Reward:
        return {LabText::tr("DPO reward"), QString("%1 log(p / ref)").arg(usualBeta),
                LabText::tr("It favours what tuning made likelier than it was in the reference.")};
    case Judge::Hand:
        break;
    }
    return {LabText::tr("By hand"),
            {},
            LabText::tr("Pick answers in order, the best first. The rest tie for last.")};
}

QString answerName(std::uint32_t answer) {
    return '#' + QString::number(answer);
}

QString placeName(std::uint32_t place) {
    const std::uint32_t last = place / 10 % 10 == 1 ? 0 : place % 10;
    return (last == 1   ? LabText::tr("%1st")
            : last == 2 ? LabText::tr("%1nd")
            : last == 3 ? LabText::tr("%1rd")
                        : LabText::tr("%1th"))
        .arg(place);
}

QString answerOpening(const BestOfState& state, std::uint32_t answer) {
    constexpr qsizetype longest = 240;
    const SampledAnswer& shown = state.answers()[answer];
    const QString text = QString::fromStdString(shown.text).simplified();
    if (text.isEmpty() && shown.stopReason) {
        return LabText::tr("(no text)");
    }
    return visibleText(text.size() > longest ? text.left(longest) + "…" : text);
}

void drawAnswerMark(Sketch& sketch, QPointF centre, double radius, BestOfState& state, std::uint32_t answer) {
    const bool isSelected = answer == state.selected();
    const bool wins = std::ranges::count(state.rankings(), answer, &AnswerRanking::winner) > 0;
    const bool isNumbered = radius >= 7;
    sketch.dot(centre, radius, isSelected ? theme().accent : wins ? theme().text : theme().neutral);
    const QRectF box(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    if (isNumbered) {
        if (!isSelected) {
            sketch.dot(centre, radius - (wins ? 1.5 : 1), theme().card);
        }
        sketch.painter.setFont(figureFont(radius >= 10 ? 11 : 9, QFont::DemiBold));
        sketch.painter.setPen(isSelected ? theme().panel : theme().text);
        sketch.painter.drawText(box, Qt::AlignCenter, QString::number(answer));
    }
    sketch.spot(box.adjusted(-1, -1, 1, 1), [&state, box, answer](QPointF) {
        return Hint{box, answerName(answer) + ' ' + answerOpening(state, answer),
                    [&state, answer] { state.select(answer); }};
    });
}

void drawJudgeCards(Sketch& sketch, const QRectF& area, const BestOfState& state, const QString& lacksReward,
                    const std::function<void(Judge)>& choose) {
    for (const Judge judge : allJudges) {
        const QRectF card =
            cellAcross(area.adjusted(0, 0, gridUnit, 0), allJudges.size(), static_cast<int>(judge))
                .adjusted(0, 0, -gridUnit, 0);
        const JudgeWords words = wordsFor(judge);
        QRectF inside = drawLabPanel(sketch, card).adjusted(0, -2, 2, 3);
        if (judge == state.judge()) {
            sketch.outline(card.adjusted(0.5, 0.5, -0.5, -0.5), theme().accent, cornerRadius, 1.5);
        }
        takeHeading(sketch, inside, words.name, words.formula);
        drawJudgeVerdict(sketch, inside, state, judge, lacksReward);
        sketch.spot({card, words.bias, [choose, judge] { choose(judge); }});
    }
}

} // namespace lamella
