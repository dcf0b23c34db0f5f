#include "memory/sharing_card.h"

#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/card.h"

#include <QPainter>

#include <algorithm>

namespace lamella {

SharingCard::SharingCard() {
    setObjectName("sharing");
    setAccessibleName(MemoryText::tr("What sharing KV heads saves"));
    setMinimumSize(260, 196);
}

void SharingCard::setOutlook(const MemoryOutlook& outlook) {
    const ModelSpec& spec = outlook.spec;
    bars_.clear();
    QStringList spoken;
    for (const SharingChoice& choice : outlook.sharing) {
        const QString several = choice.kvHeads == spec.heads ? MemoryText::tr("Multi-head, %1 KV heads")
                                                             : MemoryText::tr("Grouped, %1 KV heads");
        bars_.push_back({choice.kvHeads == 1 ? MemoryText::tr("One KV head") : several.arg(choice.kvHeads),
                         choice.kvBytes, choice.kvHeads == spec.kvHeads});
        spoken << bars_.back().caption + ": " + bytesText(choice.kvBytes);
    }
    lesson_ =
        spec.kvHeads == spec.heads
            ? MemoryText::tr("Each query head has K and V of its own. Lower the KV heads to share them.")
            : MemoryText::tr(
                  "The cache is %1× smaller. A step reads %2× less, since it reads the weights too.")
                  .arg(spec.headsPerKvHead())
                  .arg(outlook.multiHeadStepRatio, 0, 'f', outlook.multiHeadStepRatio < 10 ? 2 : 1);
    setAccessibleDescription(spoken.join(". ") + ". " + lesson_);
    update();
}

void SharingCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect());
    const QRectF inside = QRectF(rect()).adjusted(16, 12, -16, -10);
    drawCaption(painter, {inside.topLeft(), QSizeF(inside.width(), 20)}, accessibleName(),
                textFont(13, QFont::DemiBold), theme().text);

    constexpr double lessonHeight = 34;
    constexpr double figureWidth = 76;
    const double pitch = std::min(48.0, (inside.height() - 26 - lessonHeight) / 3);
    double top = inside.top() + 26;
    for (const Bar& bar : bars_) {
        drawCaption(painter, {inside.left(), top, inside.width(), 16}, bar.caption,
                    textFont(12, bar.current ? QFont::DemiBold : QFont::Normal),
                    bar.current ? theme().text : theme().quiet);
        const double length = (inside.width() - figureWidth) * bar.bytes / bars_.front().bytes;
        const QRectF box(inside.left(), top + 18, std::max(2.0, length), 13);
        fillRounded(painter, box, blend(theme().panel, theme().value, bar.current ? 1 : 0.4));
        drawCaption(painter, {box.right() + 6, box.top(), figureWidth, box.height()}, bytesText(bar.bytes),
                    figureFont(), theme().text);
        top += pitch;
    }
    painter.setFont(textFont(12));
    painter.setPen(theme().quiet);
    painter.drawText(inside, Qt::AlignBottom | Qt::TextWordWrap, lesson_);
}

} // namespace lamella
