#include "why/edits/patch_study.h"

#include "why/edits/edit_look.h"
#include "why/why_parts.h"
#include "widgets/card.h"
#include "widgets/figures.h"
#include "widgets/sketch_parts.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

void takePatchRun(Sketch& sketch, QRectF& area, const QString& title, const PatchOutcome& outcome,
                  const QColor& color, float largest, const Tokenizer& tokenizer) {
    QRectF heading = takeTop(area, 18);
    sketch.text(heading, title, color == theme().neutral ? theme().text : color,
                textFont(12, QFont::DemiBold));
    const QRectF lead = takeRight(heading, 90);
    sketch.text(lead, QObject::tr("lead %1").arg(signedText(outcome.gap)), theme().quiet, figureFont(11),
                Qt::AlignRight);
    sketch.spot(
        {lead,
         QObject::tr("The right answer’s logit less the wrong one’s.\nThe likeliest token is %1, with %2.")
             .arg(quotedToken(tokenizer, outcome.likeliest.id), percentText(outcome.likeliest.probability))});
    for (const Candidate& answer : {outcome.target, outcome.against}) {
        QRectF row = takeTop(area, 17);
        sketch.word(takeLeft(row, 68, 4), tokenLabel(tokenizer, answer.id), theme().text, textFont(12));
        sketch.text(takeRight(row, 42, 4), percentText(answer.probability), theme().text, figureFont(11),
                    Qt::AlignRight);
        drawShareBar(sketch, row, answer.probability / largest, color);
    }
    takeTop(area, 7);
}

void drawStrongestHeads(Sketch& sketch, QRectF area, const PatchStudy& study, const PatchActions& actions) {
    if (area.height() < 44) {
        return;
    }
    const std::vector<PatchCell> heads =
        study.strongest(PatchPart::Heads, static_cast<std::size_t>((area.height() - 22) / 19));
    if (heads.empty()) {
        return;
    }
    takeHeading(sketch, area, QObject::tr("Heads that matter most"));
    const auto recovery = [](const PatchCell& cell) { return cell.outcome.recovery; };
    const auto extremes = std::ranges::minmax(heads, {}, recovery);
    for (const PatchCell& cell : heads) {
        QRectF row = takeTop(area, 19);
        markTableRow(sketch, row, PatchStudy::nameOf(*study.explained()) == PatchStudy::nameOf(cell),
                     [&actions, cell] { actions.pick(cell); });
        takeHeadName(sketch, row, study.model->spec, study.badgesOf(cell));
        sketch.text(takeRight(row, 48, 4), signedText(recovery(cell)), theme().text, figureFont(11),
                    Qt::AlignRight);
        drawSignedBar(sketch, row, recovery(cell), recovery(extremes.min), recovery(extremes.max));
    }
}

} // namespace

void drawPatchDetail(Sketch& sketch, QRectF area, const PatchStudy& study, const PatchActions& actions) {
    paintCard(sketch.painter, area);
    area.adjust(14, 10, -14, -10);
    const std::optional<PatchCell> cell = study.explained();
    if (!study.baseline || !cell) {
        takeHeading(sketch, area, QObject::tr("How it works"));
        takeSentences(
            sketch, area,
            QObject::tr("The model reads the corrupted prompt, but one of its values is swapped for what "
                        "it was on the clean prompt. If the right answer comes back, that value "
                        "carried it."));
        takeSentences(
            sketch, area,
            QObject::tr("Each cell is one such run. Its recovery is 0 if nothing changed, and 1 if the "
                        "right answer leads by as much as on the clean prompt."));
        takeSentences(sketch, area, QObject::tr("The chat’s edits play no part here."));
        return;
    }
    const PatchOutcome& clean = study.baseline->clean;
    const PatchOutcome& corrupt = study.baseline->corrupt;
    sketch.link(takeBottom(area, 16, 4), QObject::tr("Open on the Block page"),
                QObject::tr("Opens the clean prompt as a new chat. Yours stays in the list."),
                [&actions, cell] { actions.openOnBlock(*cell); });
    sketch.text(takeTop(area, 22, 4), PatchStudy::nameOf(*cell), theme().text, textFont(13, QFont::DemiBold));
    const QRectF tile = takeTop(area, 46, 10);
    QRectF inside = tile.adjusted(10, 4, -6, -4);
    sketch.fill(tile, theme().card, 8);
    sketch.text(takeTop(inside, 22), QObject::tr("recovers %1").arg(figureText(cell->outcome.recovery, 2)),
                theme().text, figureFont(15, QFont::DemiBold));
    const int decimals = std::max(std::abs(clean.gap), std::abs(corrupt.gap)) < 10 ? 2 : 1;
    const auto lead = [decimals](float gap) { return QString::number(gap, 'f', decimals); };
    const QString less = (corrupt.gap < 0 ? " + " : " − ") + lead(std::abs(corrupt.gap));
    sketch.text(inside, QString("(%1%3) / (%2%3)").arg(lead(cell->outcome.gap), lead(clean.gap), less),
                theme().quiet, figureFont(10));
    sketch.spot({tile, QObject::tr("(patched lead − corrupted lead) / (clean lead − corrupted lead)")});

    float largest = 0;
    for (const PatchOutcome* outcome : {&corrupt, &cell->outcome, &clean}) {
        largest = std::max({largest, outcome->target.probability, outcome->against.probability});
    }
    const Tokenizer& tokenizer = study.model->tokenizer;
    takePatchRun(sketch, area, QObject::tr("Corrupted"), corrupt, theme().neutral, largest, tokenizer);
    takePatchRun(sketch, area, QObject::tr("Patched"), cell->outcome, editColor(), largest, tokenizer);
    takePatchRun(sketch, area, QObject::tr("Clean"), clean, theme().neutral, largest, tokenizer);
    drawStrongestHeads(sketch, area, study, actions);
}

} // namespace lamella
