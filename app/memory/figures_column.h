#pragma once

#include "memory/chart_card.h"

#include <QWidget>

#include <memory>

namespace lamella {

class AdviceStrip;
class AnswerCard;
class FitMap;
class FormulaStrip;
class SharingCard;

/// The Memory page's right column: the answers, the formula and the charts.
class FiguresColumn : public QWidget {
public:
    FiguresColumn(ScenarioEditor& editor, ChartCard* charts);

    void setOutlook(const std::shared_ptr<const Sizer>& sizer,
                    const std::shared_ptr<const MemoryOutlook>& outlook, Factor changed);

private:
    void showAnswers(const MemoryAnswers& answers);

    AnswerCard* verdict_;
    AnswerCard* longestContext_;
    AnswerCard* mostChats_;
    AnswerCard* kvCache_;
    AdviceStrip* advice_;
    FormulaStrip* formula_;
    ChartCard* charts_;
    SharingCard* sharing_;
    FitMap* fitMap_;
};

} // namespace lamella
