#include "first_run/walkthrough.h"

#include "first_run/outline.h"
#include "guide/lesson_view.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QPushButton>

namespace lamella {
namespace {

/// A lesson has pages of its own, whose parts go by the same names.
QWidget* findOutsideLesson(const QWidget& window, const QString& name) {
    const auto* lesson = window.findChild<LessonView*>();
    for (QWidget* widget : window.findChildren<QWidget*>(name)) {
        if (lesson == nullptr || !lesson->isAncestorOf(widget)) {
            return widget;
        }
    }
    return nullptr;
}

} // namespace

Walkthrough::Walkthrough(Workbench& bench, QWidget& window)
    : Card(&window), bench_(bench), outline_(new Outline(window)),
      title_(new Label({}, Label::Role::Heading)), count_(new Label({}, Label::Role::Quiet)),
      text_(new Label), back_(new QPushButton(tr("Back"))), next_(new QPushButton) {
    setObjectName("walkthrough");
    setMinimumHeight(70);
    auto* skip = new TextButton(tr("Skip the tour"), 12);
    text_->setObjectName("walkText");
    text_->setWordWrap(true);
    text_->setMinimumWidth(1);
    text_->setAlignment(Qt::AlignTop);
    next_->setObjectName("walkNext");
    back_->setObjectName("walkBack");
    next_->setProperty("primary", true);
    next_->setMinimumWidth(72);

    auto* heading = new QHBoxLayout;
    heading->addWidget(title_);
    heading->addWidget(count_, 1);
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addLayout(heading);
    words->addWidget(text_, 1);
    heading->setSpacing(gridUnit);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, gridUnit, 14, 6);
    layout->setSpacing(gridUnit);
    layout->addLayout(words, 1);
    layout->addWidget(skip);
    layout->addWidget(back_);
    layout->addWidget(next_);

    connect(skip, &TextButton::clicked, this, &Walkthrough::finish);
    connect(back_, &QPushButton::clicked, this, [this] { go(*stop_ - 1); });
    connect(next_, &QPushButton::clicked, this,
            [this] { *stop_ + 1 < stops_.size() ? go(*stop_ + 1) : finish(); });
    connect(&bench.selection, &Selection::changed, this, &Walkthrough::tell);
    connect(&bench.inspector, &Inspector::inspectionChanged, this, &Walkthrough::tell);
    connect(&bench.conversation, &Conversation::replyingChanged, this, &Walkthrough::tell);
    connect(&bench.opener, &ModelOpener::changed, this, &Walkthrough::tell);
    connect(&bench.engine, &Engine::memoryChanged, this, [this](const MemoryUse& use) {
        cachedTokens_ = use.cachedTokens;
        tell();
    });
    hide();
}

void Walkthrough::start() {
    go(0);
    // First, so that the window never has to hold this strip and the one that it replaces.
    emit underWayChanged();
    show();
    next_->setFocus();
}

void Walkthrough::finish() {
    stop_.reset();
    outline_->surround(nullptr);
    window()->setFocus();
    hide();
    emit underWayChanged();
}

void Walkthrough::go(std::size_t stop) {
    stop_ = stop;
    const WalkStop& now = stops_.at(stop);
    emit pageWanted(now.page);
    if (now.step) {
        bench_.selection.setStep(*now.step);
    }
    title_->setText(now.title);
    count_->setText(tr("%1 of %2").arg(stop + 1).arg(stops_.size()));
    back_->setEnabled(stop > 0);
    next_->setText(stop + 1 < stops_.size() ? tr("Next") : tr("Done"));
    outline_->surround(findOutsideLesson(*window(), now.subject));
    tell();
}

void Walkthrough::tell() {
    if (!stop_) {
        return;
    }
    const auto& open = bench_.opener.current();
    const auto& inspection = bench_.inspector.inspection();
    const Selection& selection = bench_.selection;
    if (!open || !inspection || inspection->model != open->model) {
        const bool isComing = bench_.conversation.isReplying() || bench_.inspector.isWaiting();
        text_->setText(isComing
                           ? tr("Waiting for the model…")
                           : tr("The tour follows one token. Send a message, or click a word in the chat."));
        return;
    }
    text_->setText(
        stops_.at(*stop_).tell({*open, *inspection, selection.layer(), selection.head(), cachedTokens_}));
}

} // namespace lamella
