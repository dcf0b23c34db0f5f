#include "block/views.h"

#include "analysis/pooling.h"
#include "analysis/statistics.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double narrowestNumberedHead = 16;

void drawPatternSpark(Sketch& sketch, const QRectF& box, std::span<const float> weights) {
    const PooledGrid pooled = poolVector(weights, {}, static_cast<std::uint32_t>(box.width() / 1.5));
    sketch.fill({box.left(), box.bottom(), box.width(), 1}, blend(theme().panel, theme().accent, 0.35));
    for (std::uint32_t index = 0; index < pooled.columns; ++index) {
        const double height = box.height() * std::sqrt(std::abs(reachOf(pooled.at(0, index).value, 1)));
        const double width = box.width() / pooled.columns;
        sketch.fill({box.left() + index * width, box.bottom() - height, width, height}, theme().accent);
    }
}

void drawHeadTile(Sketch& sketch, QRectF tile, BlockState& state, std::uint32_t head, float pushScale) {
    const auto parts = state.headParts();
    const bool selected = head == state.head();
    QString hint = QObject::tr("Head %1").arg(head);
    if (parts != nullptr) {
        hint += QObject::tr(" adds %1 to the logit of %2")
                    .arg(signedText(parts->pushes[head]), state.quotedPrediction());
    }
    sketch.spot({tile, hint + state.badges(head).hint(), [&state, head] {
                     state.selection().setHead(head);
                     state.selection().setStep(Step::Attention);
                 }});
    if (tile.width() < narrowestNumberedHead) {
        // With no room for a pattern, a tile shows its head's push.
        sketch.fill(tile,
                    parts != nullptr ? QColor(signedShade(parts->pushes[head], pushScale)) : theme().line);
        if (selected) {
            sketch.outline(tile.adjusted(-1, -1, 1, 1), theme().accent, 1, 1.5);
        }
        return;
    }
    sketch.fill(tile, theme().panel, 4);
    sketch.outline(tile, selected ? theme().accent : theme().line, 4, selected ? 1.5 : 1);
    QRectF name = takeTop(tile, 15);
    const QString number = QString::number(head);
    if (state.badges(head).scores != nullptr && textWidth(number, textFont(10)) + 13 <= name.width()) {
        state.badges(head).drawIn(sketch, name.adjusted(0, 0, -1, 0), theme().text);
        name.adjust(0, 0, -8, 0);
    }
    sketch.text(name, number, theme().query, textFont(10), Qt::AlignHCenter);
    drawPatternSpark(sketch, tile.adjusted(3, 0, -3, -4), state.at(Tap::Pattern).row(head));
}

void drawCacheTile(Sketch& sketch, QRectF tile, const BlockState& state, std::uint32_t kvHead) {
    const QFont font = textFont(10);
    sketch.fill(tile, theme().panel, std::min(4.0, tile.width() / 3));
    sketch.outline(tile, kvHead == state.kvHead() ? theme().neutral : theme().line,
                   std::min(4.0, tile.width() / 3));
    const QString number = QString::number(kvHead);
    const std::uint32_t rows = state.trace().position + 1 - state.firstSource();
    for (const QString& text :
         {number + (rows == 1 ? QObject::tr(" · 1 row") : QObject::tr(" · %1 rows").arg(rows)), number}) {
        if (const double width = textWidth("KV " + text, font); width <= tile.width() - 2) {
            tile.setLeft(tile.center().x() - width / 2);
            tile.setLeft(tile.left() + sketch.text(tile, "K", theme().key, font));
            tile.setLeft(tile.left() + sketch.text(tile, "V ", theme().value, font));
            sketch.text(tile, text, theme().quiet, font);
            return;
        }
    }
}

} // namespace

void drawHeadGroups(Sketch& sketch, QRectF area, BlockState& state) {
    const ModelSpec& spec = state.spec();
    QRectF title = takeTop(area, 19, 2);
    const bool lit = state.step() == Step::Attention;
    takeLeft(title,
             sketch.text(title, QObject::tr("Attention"), lit ? theme().accent : theme().text,
                         textFont(11, QFont::DemiBold)),
             4);
    const QString sharing = spec.heads == spec.kvHeads ? QObject::tr("%1 heads, none shared").arg(spec.heads)
                            : spec.kvHeads == 1
                                ? QObject::tr("%1 heads share 1 KV head").arg(spec.heads)
                                : QObject::tr("%1 heads share %2 KV heads").arg(spec.heads).arg(spec.kvHeads);
    const QString windowed =
        QObject::tr("%1 on %2 KV · window %3").arg(spec.heads).arg(spec.kvHeads).arg(state.window());
    sketch.text(title, state.window() == 0 ? sharing : windowed, theme().quiet, textFont(10), Qt::AlignRight);

    const QRectF caches = takeBottom(area, 19, std::floor(area.height() * 0.16));
    const auto parts = state.headParts();
    const float pushScale = parts != nullptr ? magnitudePercentile(parts->pushes, 1) : 0;
    const double groupGap = std::min(5.0, std::floor(area.width() / spec.kvHeads / 6));
    const double headGap = std::min(2.0, std::floor(area.width() / spec.heads / 5));
    const std::uint32_t groupSize = spec.headsPerKvHead();
    for (std::uint32_t kvHead = 0; kvHead < spec.kvHeads; ++kvHead) {
        const QRectF group =
            cellAcross(area.adjusted(0, 0, groupGap, 0), spec.kvHeads, kvHead).adjusted(0, 0, -groupGap, 0);
        const QRectF cache(group.left(), caches.top(), group.width(), caches.height());
        for (std::uint32_t member = 0; member < groupSize; ++member) {
            const std::uint32_t head = kvHead * groupSize + member;
            const QRectF tile =
                cellAcross(group.adjusted(0, 0, headGap, 0), groupSize, member).adjusted(0, 0, -headGap, 0);
            sketch.line({tile.center().x(), tile.bottom()}, {cache.center().x(), cache.top()},
                        head == state.head() ? theme().accent : theme().neutral,
                        head == state.head() ? 1.5
                        : headGap > 0        ? 1
                                             : 0.3);
            drawHeadTile(sketch, tile, state, head, pushScale);
        }
        drawCacheTile(sketch, cache, state, kvHead);
    }
}

} // namespace lamella
