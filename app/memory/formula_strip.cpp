#include "memory/formula_strip.h"

#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/card.h"

#include <QPainter>

#include <array>
#include <numeric>

namespace lamella {

FormulaStrip::FormulaStrip() {
    setObjectName("formula");
    setAccessibleName(MemoryText::tr("The KV cache's formula"));
    setFixedHeight(66);
}

void FormulaStrip::setOutlook(const MemoryOutlook& outlook, Factor lit) {
    terms_ = {{"2", MemoryText::tr("K and V")},
              {countText(outlook.load.chats),
               outlook.load.chats == 1 ? MemoryText::tr("chat") : MemoryText::tr("chats"),
               lit == Factor::Chats},
              {countText(outlook.spec.layers), MemoryText::tr("layers"), lit == Factor::Layers},
              {countText(outlook.load.context), MemoryText::tr("tokens"), lit == Factor::Context},
              {countText(outlook.spec.kvHeads), MemoryText::tr("KV heads"), lit == Factor::KvHeads},
              {countText(outlook.spec.headDim), MemoryText::tr("head size"), lit == Factor::HeadDim},
              {QString::number(outlook.bytesPerValue), MemoryText::tr("bytes"), lit == Factor::CacheType}};
    QStringList factors;
    for (const Term& term : terms_) {
        factors << QString(term.lit ? "[%1 %2]" : "%1 %2").arg(term.figure, term.caption);
    }
    // Query heads are the one slider that is not in the formula, and that is worth saying.
    terms_.push_back({bytesText(outlook.footprint.kvBytes),
                      lit == Factor::Heads ? MemoryText::tr("no Q is cached") : MemoryText::tr("KV cache")});
    setAccessibleDescription(factors.join(" × ") + " = " + terms_.back().figure);
    update();
}

void FormulaStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect());
    // Each term keeps its place while its figure changes.
    constexpr std::array shares{3.0, 2.7, 2.7, 5.0, 3.4, 3.4, 3.2, 5.2};
    constexpr double margin = 12;
    constexpr double sign = 14;
    const double unit =
        (width() - 2 * margin - sign * (shares.size() - 1)) / std::reduce(shares.begin(), shares.end());
    double left = margin;
    for (std::size_t index = 0; index < terms_.size(); ++index) {
        const Term& term = terms_[index];
        const double span = unit * shares.at(index);
        const bool isProduct = index + 1 == terms_.size();
        if (index > 0) {
            drawCaption(painter, {left - sign, 12, sign, 24}, isProduct ? "=" : "×", textFont(14),
                        theme().quiet, Qt::AlignHCenter);
        }
        if (term.lit) {
            fillRounded(painter, {left, 8, span, height() - 16.0}, blend(theme().panel, theme().accent, 0.16),
                        6);
        }
        const QColor ink = isProduct ? theme().value : term.lit ? theme().accent : theme().text;
        drawCaption(painter, {left + 3, 12, span - 6, 24}, term.figure, textFont(17, QFont::DemiBold), ink,
                    Qt::AlignHCenter);
        drawCaption(painter, {left, 37, span, 16}, term.caption, textFont(11), theme().quiet,
                    Qt::AlignHCenter);
        left += span + sign;
    }
}

} // namespace lamella
