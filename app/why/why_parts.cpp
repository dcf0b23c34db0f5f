#include "why/why_parts.h"

#include <cmath>

namespace lamella {
namespace {

QString switchCaption(const WhyState& state, const ModelEdit& off) {
    return state.isOff(off) ? QObject::tr("Switch on") : QObject::tr("Switch off");
}

QString switchHint(const WhyState& state, const ModelEdit& off) {
    return state.isOff(off) ? QObject::tr("Take this edit back")
                            : QObject::tr("Zero its output at every position, and see what changes");
}

} // namespace

QString pushText(double push, int decimals) {
    return signedText(std::abs(push) < std::pow(10, -decimals) / 2 ? 0 : push, decimals);
}

QString headName(std::uint32_t layer, std::uint32_t head) {
    return QString("%1.%2").arg(layer).arg(head);
}

void takeHeadName(Sketch& sketch, QRectF& row, const ModelSpec& spec, const HeadBadges& badges) {
    const double widest = textWidth(headName(spec.layers - 1, spec.heads - 1), figureFont(12));
    sketch.text(takeLeft(row, widest, 6), headName(badges.layer, badges.head), theme().text, figureFont(12));
    QRectF room = takeLeft(row, 32, 2);
    badges.take(sketch, room);
}

QRectF takePanelTitle(Sketch& sketch, QRectF& area, const QString& title) {
    QRectF row = takeTop(area, 26, 2);
    takeLeft(row, sketch.word(row, title, theme().text, textFont(14, QFont::DemiBold)), gridUnit);
    return row;
}

Hint hintOfPlace(WhyState& state, const QString& text, const BlockPlace& place) {
    return {.text = text + QObject::tr("\nDouble-click to open it on the Block page"),
            .click = [&state, place] { state.select(place); },
            .open = [&state, place] { state.openOnBlock(place); }};
}

void markHintedRow(Sketch& sketch, const QRectF& row, bool isMarked, Hint hint) {
    markTableRow(sketch, row, isMarked, {});
    hint.box = row.adjusted(-5, 0, 5, 0);
    sketch.spot(hint);
}

void takePlaceButtons(Sketch& sketch, QRectF& area, WhyState& state, const BlockPlace& place,
                      const std::optional<ModelEdit>& off) {
    QRectF row = takeBottom(area, 26, gridUnit);
    if (off) {
        takeButton(sketch, row, switchCaption(state, *off), switchHint(state, *off),
                   [&state, off] { state.toggle(*off); });
    }
    takeButton(sketch, row, QObject::tr("Open on the Block page"), QObject::tr("Step through its arithmetic"),
               [&state, place] { state.openOnBlock(place); });
}

void takeSwitchLink(Sketch& sketch, QRectF& row, WhyState& state, const ModelEdit& off) {
    const QRectF box = takeRight(row, 58, 6);
    const auto toggle = [&state, off] {
        state.select({.layer = off.layer,
                      .step = off.kind == EditKind::Head ? Step::Attention : Step::FeedForward,
                      .head = off.kind == EditKind::Head ? std::optional(off.unit) : std::nullopt});
        state.toggle(off);
    };
    sketch.link(box, switchCaption(state, off), switchHint(state, off), toggle, Qt::AlignRight);
    // The first click of two reorders the table, and the second must not switch another part off.
    sketch.spot({.box = box, .text = switchHint(state, off), .click = toggle, .open = [] {}});
}

void drawPending(Sketch& sketch, const QRectF& area, WhyState& state, Workings::Topic topic,
                 const QString& waiting) {
    const QString problem = state.workings().problem(topic);
    if (problem.isEmpty()) {
        sketch.expectMore();
    }
    drawMessage(sketch, area, problem.isEmpty() ? waiting : problem);
}

} // namespace lamella
