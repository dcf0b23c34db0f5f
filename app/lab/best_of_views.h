#pragma once

#include "lab/best_of_state.h"
#include "lab/lab_parts.h"

// The drawings of the Best of N tool.
namespace lamella {

class ScrolledCanvas;

struct JudgeWords {
    QString name;
    QString formula;
    /// What it favours, and why.
    QString bias;
};
JudgeWords wordsFor(Judge judge);

/// "#3"
QString answerName(std::uint32_t answer);
/// "1st"
QString placeName(std::uint32_t place);
/// The start of an answer, on one line.
QString answerOpening(const BestOfState& state, std::uint32_t answer);
/// An answer's number on a disc, which selects it. The selected one is filled, and a judge's winner is
/// ringed.
void drawAnswerMark(Sketch& sketch, QPointF centre, double radius, BestOfState& state, std::uint32_t answer);

/// A card for each judge, with its winner. `lacksReward` says why there is none, if there is none.
void drawJudgeCards(Sketch& sketch, const QRectF& area, const BestOfState& state, const QString& lacksReward,
                    const std::function<void(Judge)>& choose);
void drawAnswerList(Sketch& sketch, QRectF area, BestOfState& state, ScrolledCanvas& canvas);
/// The selected answer in full, with each token tinted by what it adds to the score.
void drawSelectedAnswer(Sketch& sketch, QRectF area, const BestOfState& state, ScrolledCanvas& canvas,
                        const std::function<void()>& openInChat);
/// Each answer's place under each judge, joined by a line.
void drawPlacesByJudge(Sketch& sketch, QRectF area, BestOfState& state);
void drawScoreByLength(Sketch& sketch, QRectF area, BestOfState& state);

} // namespace lamella
