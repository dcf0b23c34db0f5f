#include "block/step_parts.h"
#include "block/steps.h"
#include "block/timing_card.h"
#include "block/views.h"
#include "widgets/card.h"

#include <algorithm>

namespace lamella {
namespace {

StepPage selectedStepPage(BlockState& state) {
    switch (const Step step = state.step()) {
    case Step::Embedding:
        return embeddingStep(state);
    case Step::Input:
        return inputStep(state);
    case Step::AttentionNorm:
    case Step::FeedForwardNorm:
    case Step::FinalNorm:
        return normStep(state, tapsOf(step).front());
    case Step::Projections:
        return projectionsStep(state);
    case Step::HeadNorm:
        return headNormStep(state);
    case Step::Rope:
        return ropeStep(state);
    case Step::Attention:
        return attentionStep(state);
    case Step::AttentionOut:
        return headPartsStep(state);
    case Step::AttentionSum:
    case Step::FeedForwardSum:
        return sumStep(state, step == Step::FeedForwardSum);
    case Step::FeedForward:
        return feedForwardStep(state);
    case Step::Logits:
        return logitsStep(state);
    case Step::Draw:
        break;
    }
    return drawStep(state);
}

QString placeInWalk(const BlockState& state) {
    const Step step = state.step();
    if (!isInBlock(step)) {
        return step == Step::Embedding
                   ? QObject::tr("Before the blocks")
                   : QObject::tr("After the blocks · step %1 of 3")
                         .arg(static_cast<int>(step) - static_cast<int>(Step::FeedForwardSum));
    }
    const std::vector<Step> steps = state.selection().blockSteps();
    return QObject::tr("Layer %1 · step %2 of %3")
        .arg(state.layer())
        .arg(std::ranges::find(steps, step) - steps.begin() + 1)
        .arg(steps.size());
}

void drawCards(Sketch& sketch, QRectF area, BlockState& state, std::vector<StepCard> cards) {
    sketch.fill(area, theme().card, 8);
    area.adjust(12, 6, -12, -7);
    const std::size_t explanation = cards.size();
    cards.push_back(explanationCard(state));
    if (state.inspection()->canBeTimed) {
        cards.push_back(timingCard(state));
    }
    QStringList titles;
    for (const StepCard& card : cards) {
        titles << card.title;
    }
    Cursor& cursor = state.cursor();
    const std::size_t shown = cursor.showsTime() ? explanation + 1 : std::min(cursor.card(), explanation);
    QRectF row = takeTop(area, 21, 6);
    takeTabs(sketch, row, titles, static_cast<qsizetype>(shown), [&cursor, explanation](std::size_t index) {
        index > explanation ? cursor.showTime(true) : cursor.showCard(index);
    });
    if (cursor.canGoBack()) {
        takeRight(row,
                  sketch.link(
                      row, QObject::tr("‹ Back"), QObject::tr("To the number that led here (Backspace)"),
                      [&cursor] { cursor.goBack(); }, Qt::AlignRight),
                  12);
    }
    drawRemark(sketch, row, cards[shown].draw(sketch, area));
}

/// The selected head's badges, and a link that switches it off or on.
void drawHeadSwitch(Sketch& sketch, QRectF row, BlockState& state) {
    const bool isOff =
        std::ranges::count(state.inspection()->edits, headEdit(state.layer(), state.head())) > 0;
    const QString caption = isOff ? QObject::tr("Switch on") : QObject::tr("Switch off");
    QRectF badges = row.adjusted(0, 0, -64, 0);
    state.badges(state.head()).take(sketch, badges, true);
    row.setLeft(badges.left() + 4);
    sketch.link(row, caption,
                isOff ? QObject::tr("Take this edit back")
                      : QObject::tr("Zero this head’s output at every position"),
                [&state] { emit state.headToggled(state.layer(), state.head()); });
}

} // namespace

void drawStepDetail(Sketch& sketch, QRectF area, BlockState& state) {
    paintCard(sketch.painter, area);
    area.adjust(18, 10, -18, -14);
    const StepPage page = selectedStepPage(state);

    constexpr double shortestWithSentences = 523;
    const QRectF beside =
        takeTitle(sketch, area, page.title, placeInWalk(state), page.sentences, shortestWithSentences);

    QRectF formula = takeTop(area, 54, gridUnit);
    sketch.fill(formula, theme().card, 8);
    formula.adjust(gridUnit, 4, -gridUnit, -5);
    drawFormula(sketch, takeTop(formula, 28), page.formula);
    sketch.text(formula, page.worked, theme().quiet, figureFont(11), Qt::AlignHCenter);
    if (state.step() == Step::Attention) {
        drawHeadSwitch(sketch, beside, state);
    }
    const QRectF cards =
        page.fillsPage ? QRectF() : takeBottom(area, std::clamp(area.height() * 0.41, 164.0, 280.0), 10);
    page.draw(sketch, area);
    if (!page.fillsPage) {
        drawCards(sketch, cards, state, page.cards);
    }
}

void showNextCard(BlockState& state) {
    const std::size_t shown = state.cursor().card();
    state.cursor().showCard(shown < selectedStepPage(state).cards.size() ? shown + 1 : 0);
}

} // namespace lamella
