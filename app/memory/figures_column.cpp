#include "memory/figures_column.h"

#include "memory/advice_strip.h"
#include "memory/answer_card.h"
#include "memory/captions.h"
#include "memory/fit_map.h"
#include "memory/formula_strip.h"
#include "memory/sharing_card.h"

#include <QBoxLayout>

namespace lamella {
namespace {

QHBoxLayout* equalColumns(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    for (QWidget* widget : widgets) {
        row->addWidget(widget, 1);
    }
    return row;
}

} // namespace

FiguresColumn::FiguresColumn(ScenarioEditor& editor, ChartCard* charts)
    : verdict_(new AnswerCard("verdict")), longestContext_(new AnswerCard("longestContext")),
      mostChats_(new AnswerCard("mostChats")), kvCache_(new AnswerCard("kvCache")), advice_(new AdviceStrip),
      formula_(new FormulaStrip), charts_(charts), sharing_(new SharingCard), fitMap_(new FitMap) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(gridUnit);
    column->addLayout(equalColumns({verdict_, longestContext_, mostChats_, kvCache_}));
    column->addWidget(advice_);
    column->addWidget(formula_);
    column->addWidget(charts_, 8);
    column->addLayout(equalColumns({sharing_, fitMap_}), 5);

    advice_->onChoose = [&editor](const Scenario& scenario) { editor.replace(scenario); };
    fitMap_->onPick = [&editor](std::uint32_t context, std::uint32_t chats) {
        editor.change(context != editor.scenario().load.context ? Factor::Context : Factor::Chats,
                      [&](Scenario& next) {
                          next.load.context = context;
                          next.load.chats = chats;
                      });
    };
}

void FiguresColumn::setOutlook(const std::shared_ptr<const Sizer>& sizer,
                               const std::shared_ptr<const MemoryOutlook>& outlook, Factor changed) {
    showAnswers(*outlook);
    advice_->setAnswers(*outlook);
    formula_->setOutlook(*outlook, changed);
    charts_->setOutlook(sizer, outlook);
    sharing_->setOutlook(*outlook);
    fitMap_->setOutlook(*outlook);
}

void FiguresColumn::showAnswers(const MemoryAnswers& answers) {
    const Footprint& footprint = answers.footprint;
    const Scenario& scenario = answers.scenario;
    const std::uint32_t trained = scenario.model.spec.trainedContext;
    const QString share =
        answers.estimateReasons.empty() ? MemoryText::tr("%1 of %2") : MemoryText::tr("≈ %1 of %2");
    verdict_->setAnswer(
        answers.fits ? MemoryText::tr("Fits") : MemoryText::tr("Does not fit"),
        share.arg(bytesText(footprint.fullest().totalBytes()), bytesText(scenario.budget.usableBytes())),
        answers.fits ? AnswerCard::Tone::Good : AnswerCard::Tone::Bad);
    longestContext_->setAnswer(
        countText(answers.longestContext) + (answers.longestContext == maxContext ? "+" : ""),
        answers.longestContext > trained
            ? MemoryText::tr("tokens fit; trained to %1").arg(shortCountCaption(trained))
            : MemoryText::tr("longest context, tokens"));
    mostChats_->setAnswer(countText(answers.mostChats),
                          MemoryText::tr("most chats at %1").arg(shortCountCaption(scenario.load.context)));
    if (scenario.load.evicts && footprint.kvBytesWindowed < footprint.kvBytes) {
        kvCache_->setAnswer(bytesText(footprint.kvBytesWindowed), MemoryText::tr("cache, after evicting"));
    } else {
        kvCache_->setAnswer(bytesText(footprint.kvBytes),
                            MemoryText::tr("cache, %1 a token").arg(bytesText(footprint.bytesPerToken)));
    }
}

} // namespace lamella
