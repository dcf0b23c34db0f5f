#include "lab/best_of_views.h"

#include "widgets/figures.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lamella {
namespace {

/// The selected answer is drawn last, over the others.
std::vector<std::uint32_t> selectedLast(std::vector<std::uint32_t> answers, std::uint32_t selected) {
    std::ranges::reverse(answers);
    std::stable_partition(answers.begin(), answers.end(),
                          [selected](std::uint32_t answer) { return answer != selected; });
    return answers;
}

QString winnersRemark(const std::vector<AnswerRanking>& rankings) {
    std::set<std::uint32_t> winners;
    std::size_t decided = 0;
    for (const AnswerRanking& ranking : rankings) {
        if (ranking.winner) {
            winners.insert(*ranking.winner);
            ++decided;
        }
    }
    return decided < 2           ? QString()
           : winners.size() == 1 ? LabText::tr("they agree on the winner")
                                 : LabText::tr("%1 judges, %2 winners").arg(decided).arg(winners.size());
}

QString lengthRemark(std::optional<double> correlation) {
    constexpr double noticeable = 0.4;
    if (!correlation) {
        return {};
    }
    return (*correlation < -noticeable  ? LabText::tr("r = %1: shorter scores higher")
            : *correlation > noticeable ? LabText::tr("r = %1: longer scores higher")
                                        : LabText::tr("r = %1: little relation"))
        .arg(signedText(*correlation));
}

/// From `lowest` to `highest` as 0 to 1; a single value lies in the middle.
struct AnswerAxis {
    double lowest = 0;
    double highest = 0;

    double shareOf(double value) const {
        return highest > lowest ? (value - lowest) / (highest - lowest) : 0.5;
    }
};

} // namespace

void drawPlacesByJudge(Sketch& sketch, QRectF area, BestOfState& state) {
    area = drawLabPanel(sketch, area);
    const std::vector<AnswerRanking>& rankings = state.rankings();
    takeHeading(sketch, area, LabText::tr("Places under each judge"), winnersRemark(rankings));
    if (rankings.empty()) {
        return drawMessage(sketch, area, LabText::tr("The judges wait for the last answer."));
    }
    const std::vector<std::uint32_t>& different = rankings.front().order;
    const QRectF names = takeTop(area, 20, 2).adjusted(26, 0, 0, 0);
    const double pitch = std::min(area.height() / different.size(), 44.0);
    const double radius = std::clamp(pitch / 2 - 1, 2.0, 11.0);
    const auto pointOf = [&](std::uint32_t column, std::uint32_t answer) {
        const std::vector<std::uint32_t>& order = rankings[column].order;
        return QPointF(cellAcross(names, rankings.size(), column).center().x(),
                       area.top() + (std::ranges::find(order, answer) - order.begin() + 0.5) * pitch);
    };

    sketch.fill({area.left() - 5, area.top(), area.width() + 10, pitch}, theme().card,
                std::min(6.0, pitch / 2));
    const auto step = static_cast<std::uint32_t>(std::ceil(14 / pitch));
    for (std::uint32_t place = 0; place < different.size(); place += step) {
        sketch.text({area.left(), area.top() + (place + 0.5) * pitch - 6, 30, 12}, placeName(place + 1),
                    theme().quiet, textFont(10));
    }
    for (std::uint32_t column = 0; column < rankings.size(); ++column) {
        const AnswerRanking& ranking = rankings[column];
        const bool isChosen = ranking.judge == state.judge();
        sketch.text(cellAcross(names, rankings.size(), column), wordsFor(ranking.judge).name,
                    isChosen ? theme().text : theme().quiet,
                    textFont(11, isChosen ? QFont::DemiBold : QFont::Normal), Qt::AlignHCenter);
        // A bar joins the answers that share a place.
        for (std::uint32_t row = 0; row < ranking.order.size(); ++row) {
            if (const std::uint32_t place = ranking.places[ranking.order[row]]; place != row + 1) {
                const QPointF reach(radius + 3, pitch / 2);
                const QRectF tie(pointOf(column, ranking.order[place - 1]) - reach,
                                 pointOf(column, ranking.order[row]) + reach);
                sketch.fill(tie, theme().line, radius + 3);
                sketch.spot({.box = tie, .text = LabText::tr("These tie for %1").arg(placeName(place))});
            }
        }
    }
    const std::vector<std::uint32_t> drawn = selectedLast(different, state.selected());
    for (const std::uint32_t answer : drawn) {
        QPainterPath path(pointOf(0, answer));
        for (std::uint32_t column = 1; column < rankings.size(); ++column) {
            const QPointF end = pointOf(column, answer);
            const QPointF bend((end.x() - path.currentPosition().x()) / 2, 0);
            path.cubicTo(path.currentPosition() + bend, end - bend, end);
        }
        const bool wins = std::ranges::count(rankings, answer, &AnswerRanking::winner) > 0;
        sketch.painter.strokePath(path, answer == state.selected() ? QPen(theme().accent, 2.5)
                                        : wins                     ? QPen(theme().text, 1.5)
                                               : QPen(blend(theme().panel, theme().neutral, 0.6), 1.2));
    }
    for (const std::uint32_t answer : drawn) {
        for (std::uint32_t column = 0; column < rankings.size(); ++column) {
            drawAnswerMark(sketch, pointOf(column, answer), radius, state, answer);
        }
    }
}

void drawScoreByLength(Sketch& sketch, QRectF area, BestOfState& state) {
    area = drawLabPanel(sketch, area);
    const AnswerRanking* ranking = state.rankingOf(state.judge());
    takeHeading(sketch, area, LabText::tr("Score against length"),
                ranking != nullptr ? lengthRemark(ranking->lengthCorrelation) : QString());
    if (ranking == nullptr) {
        return drawMessage(sketch, area,
                           LabText::tr("Whether the judge favours short or long answers will show here."));
    }
    const auto lengthOf = [&](std::uint32_t answer) {
        return static_cast<double>(state.answers()[answer].tokens.size());
    };
    const auto [shortest, longest] = std::ranges::minmax(ranking->order, {}, lengthOf);
    const AnswerAxis across{lengthOf(shortest), lengthOf(longest)};
    const AnswerAxis up{ranking->scores[ranking->order.back()], ranking->scores[ranking->order.front()]};

    const QRectF below = takeBottom(area, 14, 3);
    const QRectF beside = takeLeft(area, 42, 6);
    sketch.fill(area, theme().card, 6);
    const QRectF plot = area.adjusted(18, 14, -18, -14);
    const auto pointOf = [&](double length, double score) {
        return QPointF(plot.left() + across.shareOf(length) * plot.width(),
                       plot.bottom() - up.shareOf(score) * plot.height());
    };
    const bool byHand = ranking->judge == Judge::Hand;
    for (const double score : std::set{up.lowest, up.highest}) {
        const double y = std::round(pointOf(0, score).y());
        sketch.line({area.left(), y + 0.5}, {area.right(), y + 0.5}, theme().line);
        sketch.text({beside.left(), y - 7, beside.width(), 14},
                    !byHand               ? QString::number(score, 'f', std::abs(score) < 100 ? 2 : 0)
                    : score == up.highest ? LabText::tr("best")
                                          : LabText::tr("last"),
                    theme().quiet, figureFont(10), Qt::AlignRight);
    }
    for (const double length : std::set{across.lowest, across.highest}) {
        sketch.text({pointOf(length, 0).x() - 18, below.top(), 36, below.height()}, countText(length),
                    theme().quiet, figureFont(10), Qt::AlignHCenter);
    }
    if (across.highest > across.lowest) {
        sketch.text({plot.left(), below.top(), plot.width(), below.height()}, LabText::tr("tokens"),
                    theme().quiet, textFont(10), Qt::AlignHCenter);
    }
    for (const std::uint32_t answer : selectedLast(ranking->order, state.selected())) {
        drawAnswerMark(sketch, pointOf(lengthOf(answer), ranking->scores[answer]),
                       ranking->order.size() <= 16 || answer == state.selected() ? 8.5 : 4, state, answer);
    }
}

} // namespace lamella
