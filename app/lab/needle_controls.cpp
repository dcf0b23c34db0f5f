#include "lab/needle_controls.h"

#include "lab/needle_view.h"
#include "memory/captions.h"
#include "widgets/label.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace lamella {
namespace {

QString needleLengthsText(const std::vector<std::uint32_t>& lengths) {
    QStringList items;
    for (const std::uint32_t length : lengths) {
        items << shortCountCaption(length).remove(',');
    }
    return items.join(", ");
}

QString needleDepthsText(const std::vector<double>& depths) {
    QStringList items;
    for (const double depth : depths) {
        items << needleDepthText(depth);
    }
    return items.join(", ");
}

} // namespace

NeedleControls::NeedleControls() {
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setHorizontalSpacing(gridUnit);
    layout->setVerticalSpacing(4);
    int column = 0;
    const auto add = [&](const char* name, const QString& caption, const QString& hint, int stretch) {
        auto* box = new QComboBox;
        box->setObjectName(name);
        box->setAccessibleName(caption);
        box->setToolTip(hint);
        connect(box, &QComboBox::activated, this, &NeedleControls::changed);
        if (stretch > 0) {
            box->setEditable(true);
            box->setInsertPolicy(QComboBox::NoInsert);
            box->setCompleter(nullptr);
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
            connect(box->lineEdit(), &QLineEdit::textEdited, this, &NeedleControls::changed);
        }
        layout->addWidget(new Label(caption, Label::Role::Quiet), 0, column);
        layout->addWidget(box, 1, column);
        layout->setColumnStretch(column++, stretch);
        return box;
    };
    facts_ = add("needleFacts", tr("Hide"), tr("With two facts, the answer needs both"), 0);
    lengths_ = add("needleLengths", tr("Lengths, in tokens"), tr("Pick a list, or type one"), 6);
    depths_ = add("needleDepths", tr("Depths in the text"),
                  tr("0% is the start, and 100% is just before the question"), 5);
    trials_ = add("needleTrials", tr("Trials"), tr("Questions for each cell, with other words"), 0);
    facts_->addItems({tr("One fact"), tr("Two facts")});
    for (const int steps : {2, 4, 10}) {
        std::vector<double> depths;
        for (int step = 0; step <= steps; ++step) {
            depths.push_back(static_cast<double>(step) / steps);
        }
        depths_->addItem(needleDepthsText(depths));
    }
    for (std::uint32_t trials = 1; trials <= mostNeedleTrials; ++trials) {
        trials_->addItem(QString::number(trials));
    }
}

void NeedleControls::setModel(const ModelSpec& spec) {
    constexpr std::uint32_t shortestLongest = 512;
    lengths_->clear();
    for (std::uint32_t longest = needleLengthPastTraining(spec); longest >= shortestLongest; longest /= 2) {
        lengths_->insertItem(0, needleLengthsText(needleLengthsUpTo(longest, spec)));
    }
}

void NeedleControls::setGrid(const NeedleGrid& grid) {
    facts_->setCurrentIndex(static_cast<int>(grid.facts) - 1);
    trials_->setCurrentIndex(static_cast<int>(grid.trials) - 1);
    for (const auto& [box, text] : {std::pair(lengths_, needleLengthsText(grid.lengths)),
                                    std::pair(depths_, needleDepthsText(grid.depths))}) {
        box->setCurrentIndex(box->findText(text));
        box->setEditText(text);
    }
}

NeedleGrid NeedleControls::grid() const {
    return {parseNeedleLengths(lengths_->currentText().toStdString()),
            parseNeedleDepths(depths_->currentText().toStdString()),
            static_cast<std::uint32_t>(facts_->currentIndex() + 1),
            static_cast<std::uint32_t>(trials_->currentIndex() + 1)};
}

} // namespace lamella
