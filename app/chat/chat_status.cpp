#include "chat/chat_status.h"

#include "chat/chat_dialogs.h"
#include "chat/conversation.h"
#include "chat/inspector.h"
#include "chat/notice_card.h"
#include "shell/selection.h"
#include "widgets/figures.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFileInfo>

namespace lamella {

ChatStatus::ChatStatus(Conversation& conversation, Inspector& inspector, Selection& selection,
                       QWidget& opening, QBoxLayout& layout, QWidget& pane)
    : QObject(&pane), conversation_(conversation), opening_(opening), pane_(pane),
      reading_(new NoticeCard(NoticeCard::Kind::Work, &pane)),
      absent_(new NoticeCard(NoticeCard::Kind::Message)),
      unsaved_(new NoticeCard(NoticeCard::Kind::Message)) {
    reading_->setObjectName("reading");
    absent_->setObjectName("absent");
    unsaved_->setObjectName("unsaved");
    for (NoticeCard* card : {reading_, absent_, unsaved_}) {
        card->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        layout.addWidget(card);
    }
    ChatReader* reader = &conversation.reader();
    // The selected token would go on reading the chat by itself.
    reading_->present({.choices = {{tr("Cancel"), [reader, &selection] {
                                        reader->cancel();
                                        selection.setToken(std::nullopt);
                                    }}}});
    reading_->hide();
    // A short chat is read before a card could be.
    readingDelay_.setSingleShot(true);
    readingDelay_.setInterval(250);
    connect(&readingDelay_, &QTimer::timeout, reading_, &QWidget::show);
    connect(reader, &ChatReader::progressed, this, &ChatStatus::showReading);
    connect(&inspector, &Inspector::progressed, this, [this, &inspector](const Activity& activity) {
        if (activity.stage == Activity::Stage::Reading && inspector.isWaiting()) {
            showReading(activity.done, activity.total);
        }
    });
    const auto hideReading = [this, reader] {
        if (!reader->isBusy()) {
            readingDelay_.stop();
            reading_->hide();
        }
    };
    connect(reader, &ChatReader::idled, this, hideReading);
    connect(&inspector, &Inspector::inspectionChanged, this, hideReading);
    connect(&conversation, &Conversation::switched, this, &ChatStatus::showAbsence);
    connect(&conversation.store(), &ChatStore::saveFailed, this, [this](const QString& reason) {
        saveProblem_ = reason;
        showUnsaved(!unsaved_->isHidden());
    });
    connect(&conversation.store(), &ChatStore::savedAll, unsaved_, &QWidget::hide);
    opening.installEventFilter(this);
    // The pane is not in its window yet.
    QTimer::singleShot(0, this, [this] { pane_.window()->installEventFilter(this); });
    showAbsence();
}

bool ChatStatus::eventFilter(QObject* watched, QEvent* event) {
    if (watched == &opening_ &&
        (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent)) {
        showAbsence();
    } else if (event->type() == QEvent::Close && watched != &opening_ && !mayClose_) {
        conversation_.store().retry();
        if (!conversation_.store().flush()) {
            showUnsaved(true);
            event->ignore();
            return true;
        }
    }
    return false;
}

void ChatStatus::showReading(std::size_t done, std::size_t total) {
    reading_->setProgress(tr("The model is reading the chat"),
                          tr("%1 of %2 tokens").arg(countText(done), countText(total)),
                          static_cast<double>(done) / static_cast<double>(total));
    if (!readingDelay_.isActive()) {
        readingDelay_.start();
    }
}

void ChatStatus::showAbsence() {
    const ChatRecord& record = conversation_.record();
    if (conversation_.isLive() || record.messages.empty() || !opening_.isHidden()) {
        absent_->hide();
        return;
    }
    const QString name = QString::fromStdString(record.model.name + " (" + record.model.format + ')');
    const QString path = QString::fromStdString(record.model.path);
    const SharedTranscript& open = conversation_.transcript();
    Notice notice{.title = tr("This chat can only be read")};
    if (!record.unsupported.empty()) {
        notice.text = QString::fromStdString(record.unsupported);
    } else if (!QFileInfo::exists(path)) {
        notice.text =
            tr("Its model, %1, is no longer at %2. Open it from where it is now to go on.").arg(name, path);
    } else if (conversation_.openModel().path == record.model.path) {
        notice.text = tr("The files of its model, %1, have changed since.").arg(name);
    } else {
        notice.text = tr("Its model, %1, is not open.").arg(name);
        notice.choices.push_back(
            {tr("Open its model"), [this] { conversation_.open(conversation_.fileName()); }});
    }
    if (open) {
        notice.choices.push_back({tr("Copy to the open model"), [this] { conversation_.copyToOpenModel(); }});
    }
    absent_->present(notice);
}

void ChatStatus::showUnsaved(bool isClosing) {
    Notice notice{
        .title = tr("A chat could not be saved"),
        .text = tr("%1 Make room in %2, or check its permissions. Lamella keeps the chat and goes on trying.")
                    .arg(saveProblem_, conversation_.store().folder()),
        .isProblem = true,
        .choices = {{tr("Export…"), [this] { askToExport(conversation_, ChatExport::Messages, &pane_); }}}};
    if (isClosing) {
        notice.choices.push_back({tr("Close without it"), [this] {
                                      mayClose_ = true;
                                      pane_.window()->close();
                                  }});
    }
    pane_.show();
    unsaved_->present(notice);
}

} // namespace lamella
