#include "guide/lesson_view.h"

#include "chat/chat_pane.h"
#include "first_run/outline.h"
#include "guide/check_card.h"
#include "guide/guide_stage.h"
#include "guide/question_parts.h"
#include "memory/captions.h"
#include "shell/text_button.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

namespace lamella {

LessonView::LessonView(std::vector<GuideQuestion> questions)
    : questions_(std::move(questions)), stage_(new GuideStage), outline_(new Outline(*this)),
      lesson_(new QScrollArea), panes_(new QStackedWidget), lessonTab_(new TextButton(tr("Question"), 13)),
      chatTab_(new TextButton(tr("Scratch chat"), 13)), previous_(new QPushButton(tr("Previous"))),
      next_(new QPushButton), count_(new Label({}, Label::Role::Quiet)) {
    setObjectName("lesson");
    setFocusPolicy(Qt::ClickFocus);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(1);
    row->addWidget(layOutColumn());
    row->addWidget(stage_, 1);

    connect(chatTab_, &QAbstractButton::toggled, panes_,
            [this](bool isChat) { panes_->setCurrentIndex(isChat ? 1 : 0); });
    connect(previous_, &QAbstractButton::clicked, this, [this] { showQuestion(question_ - 1); });
    connect(next_, &QAbstractButton::clicked, this,
            [this] { question_ + 1 < questions_.size() ? showQuestion(question_ + 1) : emit finished(); });
    connect(stage_, &GuideStage::changed, this, &LessonView::tell);
    connect(stage_, &GuideStage::chatWanted, this, [this] { chatTab_->setChecked(true); });
}

LessonView::~LessonView() {
    // Before the column, in which its chat lies.
    delete stage_;
}

QWidget* LessonView::layOutColumn() {
    constexpr int columnWidth = 348;
    auto* back = new TextButton(tr("‹ All questions"), 13);
    back->setObjectName("guideBack");
    connect(back, &QAbstractButton::clicked, this, &LessonView::finished);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(10, 6, 12, 2);
    top->setSpacing(gridUnit);
    top->addWidget(back);
    top->addStretch();
    for (TextButton* tab : {lessonTab_, chatTab_}) {
        tab->setIsTab(true);
        tab->setCheckable(true);
        tab->setAutoExclusive(true);
        tab->setFixedHeight(32);
        top->addWidget(tab);
    }
    chatTab_->setToolTip(
        tr("The chat of the Guide’s own sample model. Each check starts a new one, and none is kept."));
    panes_->addWidget(lesson_);
    panes_->addWidget(&stage_->chat());

    previous_->setObjectName("guidePrevious");
    next_->setObjectName("guideNext");
    next_->setProperty("primary", true);
    count_->setAlignment(Qt::AlignCenter);
    auto* bottom = new QHBoxLayout;
    bottom->setContentsMargins(14, 4, 14, 12);
    bottom->addWidget(previous_);
    bottom->addWidget(count_, 1);
    bottom->addWidget(next_);

    auto* side = new QWidget;
    side->setFixedWidth(columnWidth);
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(panes_, 1);
    column->addLayout(bottom);
    return side;
}

void LessonView::showQuestion(std::size_t index) {
    question_ = index;
    const GuideQuestion& question = questions_.at(index);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(14, 14, 14, gridUnit);
    column->setSpacing(6);
    addQuestionAndAnswer(*column, question, 14);
    column->addSpacing(14);
    column->addWidget(guideParagraph(tr("CHECK IT"), textFont(11, QFont::DemiBold), Label::Role::Quiet));
    cards_.clear();
    for (std::size_t check = 0; check < question.checks.size(); ++check) {
        column->addWidget(cards_.emplace_back(new CheckCard(check + 1, question.checks[check].title)));
        connect(cards_.back(), &QAbstractButton::clicked, this, [this, check] { showCheck(check); });
    }
    column->addStretch(1);
    column->addWidget(
        guideParagraph(tr("The view is live: click anything in it. It runs on the Guide’s own sample "
                          "model, and leaves yours as it was."),
                       textFont(12), Label::Role::Quiet));
    lesson_->setWidget(content);
    makeBare(*lesson_);
    lessonTab_->setChecked(true);
    count_->setText(tr("%1 of %2").arg(index + 1).arg(questions_.size()));
    previous_->setEnabled(index > 0);
    next_->setText(index + 1 < questions_.size() ? tr("Next question") : tr("Done"));
    showCheck(0);
}

void LessonView::showCheck(std::size_t index) {
    check_ = index;
    cards_[index]->setChecked(true);
    // The arrows go on from a card that they have reached.
    if (!cards_[index]->hasFocus()) {
        setFocus();
    }
    stage_->prepare(questions_[question_].checks[index].prepare);
}

void LessonView::tell() {
    const GuideCheck& check = questions_[question_].checks[check_];
    const bool isWorking = stage_->isWorking();
    const QString told = stage_->isPreparing() ? QString() : check.tell(*stage_);
    const QString sentence = !told.isEmpty() ? told
                             : isWorking     ? tr("The model is working…")
                                             : tr("You have moved on. Click here to set this view up again.");
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->setSentence(index == check_ ? sentence : QString());
    }
    const bool points = !told.isEmpty() && !check.subject.isEmpty();
    outline_->surround(points ? stage_->currentWidget()->findChild<QWidget*>(check.subject) : nullptr);
}

void LessonView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(0, 0, stage_->x() - 1, height(), theme().panel);
    painter.fillRect(stage_->x() - 1, 0, 1, height(), theme().line);
}

} // namespace lamella
