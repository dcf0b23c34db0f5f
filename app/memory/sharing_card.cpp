#include "memory/sharing_card.h"

#include "memory/captions.h"
#include "memory/scenario_charts.h"
#include "widgets/card.h"

#include <algorithm>

namespace lamella {

SharingCard::SharingCard() : Canvas("sharing", [this](Sketch& sketch, QRectF area) { draw(sketch, area); }) {
    setAccessibleName(MemoryText::tr("What sharing KV heads saves"));
    setMinimumSize(280, 180);
}

void SharingCard::setOutlook(const MemoryOutlook& outlook) {
    heads_ = outlook.scenario.model.spec.heads;
    choices_ = outlook.sharing;
    std::erase_if(choices_, [&](const SharingChoice& choice) {
        return !choice.current && choice.kvHeads != 1 && choice.kvHeads != heads_;
    });
    const SharingChoice& own = outlook.ownSharing();
    const SharingChoice& multiHead = choices_.front();
    const auto ratio = [](std::uint64_t larger, std::uint64_t smaller) {
        return QString::number(static_cast<double>(larger) / static_cast<double>(smaller), 'g', 3);
    };
    if (multiHead.current) {
        lessons_ = {MemoryText::tr("Each query head has K and V of its own."),
                    MemoryText::tr("Lower the KV heads to share them.")};
    } else {
        lessons_ = {
            MemoryText::tr("%1× less cache, %2× the speed: weights are read too.")
                .arg(ratio(multiHead.kvBytes, own.kvBytes), ratio(multiHead.stepBytes, own.stepBytes)),
            MemoryText::tr("Copying K and V to every head: %1 a layer.")
                .arg(bytesText(outlook.copiedLayerBytes))};
    }
    invalidate();
}

void SharingCard::draw(Sketch& sketch, QRectF area) const {
    constexpr double figureWidth = 76;
    paintCard(sketch.painter, area);
    area.adjust(16, 12, -14, -8);
    sketch.text(takeTop(area, 20, 2), accessibleName(), theme().text, textFont(13, QFont::DemiBold));
    QRectF lessons = takeBottom(area, 32);
    const double pitch = std::min(48.0, area.height() / 3);
    for (const SharingChoice& choice : choices_) {
        QRectF row = takeTop(area, pitch);
        const QString caption = sharingCaption(choice, heads_);
        const QString rate = rateCaption(choice.tokensPerSecond);
        sketch.spot(
            {row.adjusted(-4, 0, 4, -2),
             MemoryText::tr("%1: a decode step reads %2, so an estimate of its ceiling is %3 tokens/s")
                 .arg(caption, bytesText(choice.stepBytes), rate)});
        const QRectF line = takeTop(row, 17);
        sketch.text(line, caption, choice.current ? theme().text : theme().quiet,
                    textFont(12, choice.current ? QFont::DemiBold : QFont::Normal));
        const double share =
            static_cast<double>(choice.kvBytes) / static_cast<double>(choices_.front().kvBytes);
        QRectF rest = takeTop(row, 12);
        sketch.fill(takeLeft(rest, std::max(2.0, (rest.width() - figureWidth) * std::min(share, 1.0)), 6),
                    blend(theme().panel, theme().value, choice.current ? 1 : 0.4), 3);
        sketch.text(rest.adjusted(0, -2, 6, 2), bytesText(choice.kvBytes), theme().text, figureFont());
        sketch.text(line, MemoryText::tr("≤ %1 tokens/s").arg(rate), theme().quiet, textFont(11),
                    Qt::AlignRight);
    }
    for (const QString& lesson : lessons_) {
        const QRectF line = takeTop(lessons, 16);
        drawCaption(sketch.painter, line, lesson, textFont(11), theme().quiet);
        sketch.caption(line, lesson);
    }
}

} // namespace lamella
