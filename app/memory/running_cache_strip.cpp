#include "memory/running_cache_strip.h"

#include "memory/captions.h"
#include "shell/theme.h"

#include <QPainter>

#include <algorithm>
#include <bit>

namespace lamella {

RunningCacheStrip::RunningCacheStrip() {
    setObjectName("runningCache");
    setAccessibleName(MemoryText::tr("Pages"));
    setFixedHeight(38);
}

void RunningCacheStrip::setCache(const RunningCache& cache) {
    cache_ = cache;
    setAccessibleDescription(
        cache.tokens == 0
            ? MemoryText::tr("Empty. Each token will add %1.").arg(bytesText(cache.bytesPerToken))
            : MemoryText::tr("%1 fill %2 of the %3 allocated")
                  .arg(tokensCaption(cache.tokens), bytesText(cache.usedBytes), bytesText(cache.pagedBytes)));
    update();
}

void RunningCacheStrip::paintPages(QPainter& painter, const QRectF& track, std::uint32_t shownTokens) const {
    constexpr std::uint32_t mostCells = 64;
    const std::uint32_t cellTokens = std::max(cache_.pageTokens, std::bit_ceil(shownTokens / mostCells));
    const auto spanOf = [&](std::uint32_t begin, std::uint32_t end) {
        const double perToken = track.width() / shownTokens;
        return QRectF(track.left() + begin * perToken, track.top(),
                      std::max(2.0, (end - begin) * perToken - 2), track.height());
    };
    for (std::uint32_t begin = 0; begin < shownTokens; begin += cellTokens) {
        const std::uint32_t end = std::min(begin + cellTokens, shownTokens);
        const bool allocated = begin < cache_.tokens;
        fillRounded(painter, spanOf(begin, end),
                    allocated ? blend(theme().panel, theme().value, 0.32)
                              : blend(theme().card, theme().line, 0.5));
        if (allocated) {
            fillRounded(painter, spanOf(begin, std::min(end, cache_.tokens)), theme().value);
        }
    }
}

void RunningCacheStrip::paintEvent(QPaintEvent* /*event*/) {
    if (cache_.context == 0) {
        return;
    }
    QPainter painter(this);
    painter.fillRect(0, 0, width(), 1, theme().line);
    // At least one page that the chat has not reached yet.
    const std::uint32_t shownTokens =
        std::min(cache_.context, std::bit_ceil(std::max(4U, cache_.pages + 1)) * cache_.pageTokens);
    const QString scale =
        MemoryText::tr("%1 tokens each; first %2 of %3")
            .arg(countText(cache_.pageTokens), countText(shownTokens), countText(cache_.context));
    const QFont titleFont = textFont(12, QFont::DemiBold);
    QRectF line(0, 5, width(), 18);
    drawCaption(painter, line, accessibleName(), titleFont, theme().text);
    line.setLeft(captionWidth(accessibleName(), titleFont) + gridUnit);
    drawCaption(painter, line, accessibleDescription(), textFont(12), theme().value);
    line.setLeft(line.left() + captionWidth(accessibleDescription(), textFont(12)) + gridUnit);
    drawCaption(painter, line, scale, textFont(11), theme().quiet, Qt::AlignRight);
    paintPages(painter, QRectF(0, 25, width() + 2, 12), shownTokens);
}

} // namespace lamella
