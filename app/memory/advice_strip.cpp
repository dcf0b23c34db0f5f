#include "memory/advice_strip.h"

#include "base/error.h"
#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QPushButton>

namespace lamella {

AdviceStrip::AdviceStrip() : title_(new Label), text_(new Label({}, Label::Role::Quiet)) {
    constexpr std::size_t mostRemedies = 5;
    setObjectName("advice");
    setFixedHeight(38);
    title_->setObjectName("adviceTitle");
    title_->setFont(textFont(12, QFont::DemiBold));
    text_->setObjectName("adviceText");
    text_->setFont(textFont(12));
    text_->setElided(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(16, 0, 8, 0);
    row->setSpacing(6);
    // Whatever the buttons say, they must not widen the page.
    row->setSizeConstraint(QLayout::SetNoConstraint);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row->addWidget(title_);
    for (std::size_t index = 0; index < mostRemedies; ++index) {
        auto* button = buttons_.emplace_back(new QPushButton);
        button->setObjectName(QString("remedy%1").arg(index));
        button->setFont(textFont(12));
        button->setFixedHeight(24);
        connect(button, &QAbstractButton::clicked, this,
                [this, index] { onChoose(Scenario(remedies_.at(index).scenario)); });
        row->addWidget(button);
    }
    row->addWidget(text_, 1);
    pause_.setSingleShot(true);
    pause_.setInterval(60);
    connect(&pause_, &QTimer::timeout, this, &AdviceStrip::findRemedies);
}

void AdviceStrip::setAnswers(const MemoryAnswers& answers) {
    for (QPushButton* button : buttons_) {
        button->hide();
    }
    if (!answers.fits) {
        scenario_ = answers.scenario;
        title_->setText(MemoryText::tr("To fit:"));
        text_->setText({});
        pause_.start();
        return;
    }
    pause_.stop();
    const SharingChoice& own = answers.ownSharing();
    title_->setText(MemoryText::tr("At most %1 tokens/s").arg(rateCaption(own.tokensPerSecond)));
    text_->setText(
        MemoryText::tr("for each chat, an estimate: a step reads %1, assuming %2 GB/s")
            .arg(bytesText(own.stepBytes), countText(answers.scenario.budget.bandwidth / gigabytePerSecond)));
}

void AdviceStrip::findRemedies() {
    try {
        remedies_ = remediesFor(scenario_);
    } catch (const Error& error) {
        remedies_.clear();
        text_->setText(error.what());
        return;
    }
    text_->setText(remedies_.empty() ? MemoryText::tr("no one change is enough. Try a larger budget.")
                                     : QString());
    const auto widthOf = [](const Remedy& remedy) {
        return captionWidth(QString::fromStdString(remedy.change), textFont(12)) + 30;
    };
    const auto overflows = [&] {
        double left = width() - title_->sizeHint().width() - 30;
        for (const Remedy& remedy : remedies_) {
            left -= widthOf(remedy);
        }
        return left < 0 || remedies_.size() > buttons_.size();
    };
    // The second and later choices of formats go first.
    while (remedies_.size() > 1 && overflows()) {
        remedies_.erase(remedies_.begin() + 1);
    }
    for (std::size_t index = 0; index < remedies_.size(); ++index) {
        buttons_[index]->setText(plainCaption(QString::fromStdString(remedies_[index].change)));
        buttons_[index]->setToolTip(
            MemoryText::tr("Then it needs %1 of %2")
                .arg(bytesText(remedies_[index].gpuBytes), bytesText(scenario_.budget.usableBytes())));
        buttons_[index]->show();
    }
}

} // namespace lamella
