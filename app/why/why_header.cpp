#include "why/why_header.h"

#include "block/prediction_text.h"
#include "shell/icons.h"
#include "shell/workbench.h"
#include "why/token_picker.h"
#include "why/why_state.h"
#include "widgets/label.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace lamella {

WhyHeader::WhyHeader(WhyState& state)
    : state_(state), reading_(new Label({}, Label::Role::Quiet)), read_(new Label), target_(new QPushButton),
      against_(new QPushButton), note_(new Label({}, Label::Role::Quiet)) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(16, 10, 12, 0);
    row->setSpacing(6);
    for (QWidget* part :
         std::initializer_list<QWidget*>{reading_, read_, new Label(tr("→  why"), Label::Role::Quiet),
                                         target_, new Label(tr("and not"), Label::Role::Quiet), against_}) {
        part->setFont(textFont(qobject_cast<QPushButton*>(part) != nullptr ? 14 : 15));
        row->addWidget(part);
    }
    target_->setObjectName("whyTarget");
    target_->setToolTip(tr("Choose the token to explain"));
    against_->setObjectName("whyAgainst");
    against_->setToolTip(tr("Explain its lead over another token"));
    for (QPushButton* button : {target_, against_}) {
        button->setProperty("opensMenu", true);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, this, [this, button] { pick(button == against_); });
    }
    note_->setFont(textFont(11));
    note_->setElided(true);
    row->addSpacing(4);
    row->addWidget(note_, 1);
    for (const int by : {-1, 1}) {
        QToolButton* button = by < 0 ? iconButton("previous-branch", tr("Previous token (Left)"))
                                     : iconButton("next-branch", tr("Next token (Right)"));
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QToolButton::clicked, this, [&state, by] { state.bench().selection.moveToken(by); });
        row->addWidget(button);
    }
    connect(&state, &WhyState::changed, this, [this] {
        setHidden(state_.isEmpty());
        if (isVisible()) {
            refresh();
        }
    });
    hide();
}

void WhyHeader::pick(bool isAgainst) {
    pickToken(isAgainst ? *against_ : *target_, state_.inspection(),
              isAgainst ? std::optional(state_.goal().target) : std::nullopt,
              [this, isAgainst, model = state_.inspection()->model](std::optional<TokenId> id) {
                  if (!state_.isEmpty() && state_.inspection()->model == model) {
                      const LogitGoal goal = state_.goal();
                      state_.setGoal(isAgainst ? LogitGoal{goal.target, id} : LogitGoal{*id, goal.against});
                  }
              });
}

void WhyHeader::refresh() {
    const auto shortened = [this](TokenId id) {
        constexpr int widestToken = 130;
        return read_->fontMetrics().elidedText(state_.quoted(id), Qt::ElideMiddle, widestToken);
    };
    const auto captionOf = [&](const Candidate& token) {
        return plainCaption(shortened(token.id) + "  " + chanceText(token));
    };
    const std::vector<Candidate> chances =
        chancesOf(state_.trace().at(Tap::Logits).values, state_.followed());
    reading_->setText(tr("Reading token %1").arg(state_.trace().position));
    read_->setText(shortened(state_.trace().token));
    target_->setText(captionOf(chances.front()));
    against_->setText(chances.size() > 1 ? captionOf(chances.back()) : tr("another token"));
    note_->setText(state_.goal().target == state_.prediction().token.id
                       ? predictionNote(*state_.inspection(), state_.prediction(), state_.bench().selection)
                       : QString());
}

void WhyHeader::showEvent(QShowEvent* /*event*/) {
    refresh();
}

} // namespace lamella
