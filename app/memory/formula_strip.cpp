#include "memory/formula_strip.h"

#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/card.h"

#include <QPainter>

#include <functional>
#include <numeric>

namespace lamella {

FormulaStrip::FormulaStrip() {
    setObjectName("formula");
    setAccessibleName(MemoryText::tr("The KV cache's formula"));
    setFixedHeight(58);
}

void FormulaStrip::setOutlook(const MemoryOutlook& outlook, Factor lit) {
    const ChatLoad& load = outlook.scenario.load;
    const PlannedModel& model = outlook.scenario.model;
    terms_ = {{countText(load.chats), load.chats == 1 ? MemoryText::tr("chat") : MemoryText::tr("chats"), 2.7,
               lit == Factor::Chats},
              {countText(model.spec.layers), MemoryText::tr("layers"), 2.7, lit == Factor::Layers},
              {countText(load.context), MemoryText::tr("tokens"), 5, lit == Factor::Context}};
    if (model.latent) {
        terms_.push_back({QString("(%1 + %2)").arg(model.latent->kvRank).arg(model.latent->ropeDim),
                          MemoryText::tr("latent and RoPE values"), 7});
    } else {
        terms_.insert(terms_.begin(), {"2", MemoryText::tr("K and V"), 3});
        terms_.push_back(
            {countText(model.spec.kvHeads), MemoryText::tr("KV heads"), 3.4, lit == Factor::KvHeads});
        terms_.push_back(
            {countText(model.spec.headDim), MemoryText::tr("head size"), 3.4, lit == Factor::HeadDim});
    }
    terms_.push_back(
        {QString::number(outlook.bytesPerValue), MemoryText::tr("bytes"), 3.2, lit == Factor::CacheType});
    QStringList factors;
    for (const Term& term : terms_) {
        factors << QString(term.lit ? "[%1 %2]" : "%1 %2").arg(term.figure, term.caption);
    }
    // Query heads are not in the formula, and that is worth saying.
    terms_.push_back({bytesText(outlook.footprint.kvBytes),
                      lit == Factor::Heads ? MemoryText::tr("no Q is cached") : MemoryText::tr("KV cache"),
                      5.2});
    setAccessibleDescription(factors.join(" × ") + " = " + terms_.back().figure);
    update();
}

void FormulaStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect());
    const double spans =
        std::transform_reduce(terms_.begin(), terms_.end(), 0.0, std::plus(), std::mem_fn(&Term::span));
    constexpr double margin = 12;
    constexpr double sign = 14;
    const double unit = (width() - 2 * margin - sign * (terms_.size() - 1)) / spans;
    double left = margin;
    for (std::size_t index = 0; index < terms_.size(); ++index) {
        const Term& term = terms_[index];
        const double span = unit * term.span;
        const bool isProduct = index + 1 == terms_.size();
        if (index > 0) {
            drawCaption(painter, {left - sign, 8, sign, 24}, isProduct ? "=" : "×", textFont(14),
                        theme().quiet, Qt::AlignHCenter);
        }
        if (term.lit) {
            fillRounded(painter, {left, 6, span, height() - 12.0}, blend(theme().panel, theme().accent, 0.16),
                        6);
        }
        const QColor ink = isProduct ? theme().value : term.lit ? theme().accent : theme().text;
        drawCaption(painter, {left + 3, 8, span - 6, 24}, term.figure, textFont(17, QFont::DemiBold), ink,
                    Qt::AlignHCenter);
        drawCaption(painter, {left, 32, span, 16}, term.caption, textFont(11), theme().quiet,
                    Qt::AlignHCenter);
        left += span + sign;
    }
}

} // namespace lamella
