#include "chat/conversation.h"

#include "base/files.h"
#include "base/wording.h"
#include "conversation/chat_file.h"
#include "conversation/compose.h"

#include <QFileInfo>

#include <algorithm>
#include <utility>

namespace lamella {

Conversation::Conversation(Engine& engine, ChatStore& store)
    : engine_(engine), store_(store), reader_(engine) {
    connect(&engine, &Engine::opened, this, [this](Request, const OpenModel& open) { adopt(open); });
    connectReplies();
    connect(&edits_, &ActiveEdits::edited, this, &Conversation::followEdits);
    connect(&edits_, &ActiveEdits::refused, this, [this](const QString& why) {
        emit noticed({.title = tr("The edit was not made"), .text = why, .isProblem = true});
    });
    connect(&reader_, &ChatReader::rebuilt, this, &Conversation::restarted);
    connect(&reader_, &ChatReader::failed, this, [this](const QString& error) {
        emit noticed({.title = tr("The model could not read the chat"),
                      .text = error,
                      .isProblem = true,
                      .choices = {{tr("Try again"), [this] { reader_.rebuild(); }}}});
    });
    connect(&store, &ChatStore::savedAsCopy, this, [this] {
        emit noticed(
            {.title = tr("The chat was saved as a copy"),
             .text = tr("Its file had changed, perhaps in another window. Both versions are in the list.")});
        emit recordChanged();
    });
}

Conversation::~Conversation() {
    const QSignalBlocker silence(this);
    const QSignalBlocker readerSilence(reader_);
    attempt({}, [this] { abandonReply(); });
}

std::uint32_t Conversation::length() const {
    return static_cast<std::uint32_t>(shown_->tokens.size());
}

void Conversation::startNew() {
    switchTo(ChatStore::create(), emptyRecord());
    if (model_) {
        engine_.clearCache();
    }
}

void Conversation::open(const QString& name) {
    const auto read = [&] { load(name); };
    if (name != fileName() && !attempt(tr("The chat could not be opened"), read)) {
        return;
    }
    const QString path = QString::fromStdString(record_.model.path);
    if (!isLive() && record_.unsupported.empty() && record_.model.path != identity_.path &&
        QFileInfo::exists(path)) {
        emit modelWanted(path);
    }
}

QString Conversation::showLatest() {
    for (const QString& name : store_.names()) {
        try {
            load(name);
            return QString::fromStdString(record_.model.path);
        } catch (const Error&) {
            // The list shows it as unreadable.
            continue;
        }
    }
    return {};
}

void Conversation::rename(const QString& name, const QString& title) {
    attempt(tr("The chat could not be renamed"), [&] {
        auto [file, record] = name == fileName() ? std::pair(file_, record_) : store_.load(name);
        if (!record.unsupported.empty()) {
            throw Error(record.unsupported);
        }
        record.title = title.trimmed().toStdString();
        if (file == file_) {
            record_.title = record.title;
        }
        store_.save(file, std::move(record));
    });
    emit recordChanged();
}

void Conversation::remove(const QString& name) {
    const bool isShown = name == fileName();
    if (isShown) {
        abandonReply();
    }
    std::function<QString()> restore;
    if (!attempt(tr("The chat could not be deleted"), [&] { restore = store_.remove(name); })) {
        return;
    }
    std::erase_if(leftOff_, [&](const auto& entry) { return entry.second == name; });
    if (isShown) {
        startNew();
    }
    restorers_.emplace_back([=, this] {
        if (const QString restored = restore(); isShown) {
            open(restored);
        }
    });
    offerUndoOfDeletion();
    emit recordChanged();
}

void Conversation::offerUndoOfDeletion() {
    const auto undo = [this] {
        const std::function<void()> restore = std::move(restorers_.back());
        restorers_.pop_back();
        if (attempt(tr("The chat could not be restored"), restore) && !restorers_.empty()) {
            offerUndoOfDeletion();
        }
        emit recordChanged();
    };
    const bool isOne = restorers_.size() == 1;
    emit noticed(
        {.title = isOne ? tr("A chat was deleted") : tr("%1 chats were deleted").arg(restorers_.size()),
         .text = isOne ? QString() : tr("Undo brings them back one at a time, the latest first."),
         .choices = {{tr("Undo"), undo}}});
}

void Conversation::import(const QString& path) {
    attempt(tr("The file could not be imported"), [&] {
        const std::string file = path.toStdString();
        if (const std::string bytes = readFile(file); isStoredChat(bytes)) {
            ChatRecord record = parseChat(bytes, file);
            if (!record.unsupported.empty()) {
                throw Error(record.unsupported);
            }
            switchTo(ChatStore::create(), std::move(record));
            save();
            open(fileName());
        } else {
            ChatRecord record = emptyRecord();
            record.settings.system.clear();
            record.isCompletion = model_ && !model_->chatTemplate;
            startWith(readMessages(file), std::move(record));
        }
    });
}

void Conversation::copyToOpenModel() {
    attempt(tr("The chat could not be copied"), [&] {
        ChatRecord record = emptyRecord();
        record.title = record_.title;
        record.settings.system.clear();
        record.isCompletion = record_.isCompletion || (model_ && !model_->chatTemplate);
        startWith(record_.plainMessages(), std::move(record));
    });
}

void Conversation::startFrom(const Transcript& transcript, const QString& title) {
    const ChatRecord usual = emptyRecord();
    ChatRecord record = usual;
    record.title = title.toStdString();
    record.isCompletion = transcript.isCompletion;
    record.settings.system.clear();
    startChat(std::move(record), transcript);
    nextRecord_ = usual;
}

void Conversation::setSettings(const ChatSettings& settings) {
    record_.settings = settings;
    save();
    emit recordChanged();
}

void Conversation::setCompletion(bool isCompletion) {
    if (model_ && model_->chatTemplate && record_.messages.empty()) {
        record_.isCompletion = isCompletion;
        showRecord();
        emit recordChanged();
    }
}

void Conversation::showBranch(std::size_t message, int step) {
    const std::vector<MessageId> siblings = record_.siblingsOf(record_.branch().at(message));
    const std::size_t place = shown_->notes[message].branch + static_cast<std::size_t>(step);
    if (place < siblings.size()) {
        abandonReply();
        record_.current = record_.newestAfter(siblings[place]);
        save();
        showRecord();
    }
}

void Conversation::adopt(const OpenModel& open) {
    context_ = open.context;
    if (model_ == open.model) {
        reader_.forgetScores();
        publish(*shown_);
        emit restarted();
        reader_.rebuild();
        if (std::exchange(awaitedContext_, std::nullopt) == context_ && retry_) {
            std::exchange(retry_, nullptr)();
        }
        return;
    }
    abandonReply();
    const QString former = isLive() && !record_.messages.empty() ? fileName() : QString();
    const ModelIdentity formerModel = std::exchange(identity_, open.identity);
    model_ = open.model;
    if (!isLive() && !record_.messages.empty()) {
        switchTo(file_, record_);
        return;
    }
    leftOff_[formerModel.path] = former;
    if (const QString name = leftOff_[identity_.path];
        !name.isEmpty() && attempt(tr("The chat could not be opened"), [&] { load(name); })) {
        return;
    }
    switchTo(ChatStore::create(), emptyRecord());
    if (!former.isEmpty()) {
        emit noticed(
            {.title = tr("Your chat is kept"),
             .text = tr("It is in the list of chats, with %1.").arg(QString::fromStdString(formerModel.name)),
             .choices = {{tr("Go back"), [this, former] { this->open(former); }},
                         {tr("Copy it here"), [this, former] {
                              if (attempt(tr("The chat could not be opened"), [&] { load(former); })) {
                                  copyToOpenModel();
                              }
                          }}}});
    }
}

void Conversation::load(const QString& name) {
    auto [file, record] = store_.load(name);
    switchTo(std::move(file), std::move(record));
}

ChatRecord Conversation::emptyRecord() const {
    if (nextRecord_ && shown_->model == model_) {
        return *nextRecord_;
    }
    ChatRecord record{.model = identity_};
    if (model_ && shown_->model == model_) {
        record.settings = record_.settings;
        record.isCompletion = record_.isCompletion;
    } else if (model_) {
        record.settings.sampling = model_->sampling;
        record.isCompletion = !model_->chatTemplate;
    }
    return record;
}

void Conversation::switchTo(ChatStore::Handle file, ChatRecord record) {
    abandonReply();
    emit aboutToReplace(0);
    nextRecord_.reset();
    file_ = std::move(file);
    record_ = std::move(record);
    showRecord();
    edits_.reset(record_.edits, shown_->model);
    emit switched();
    emit recordChanged();
}

void Conversation::showRecord() {
    retry_ = nullptr;
    const bool belongs = model_ && record_.belongsTo(*model_, identity_);
    if (belongs) {
        record_.model = identity_;
    }
    publish(record_.transcript(belongs ? model_ : nullptr));
    if (length() > 0) {
        reader_.rebuild();
    } else if (model_) {
        emit restarted();
    }
}

void Conversation::followEdits() {
    abandonReply();
    record_.edits = edits_.list();
    save();
    showRecord();
}

void Conversation::publish(Transcript next) {
    if (const std::size_t shared = sharedLength(shown_->tokens, next.tokens); shared < length()) {
        emit aboutToReplace(shared);
    }
    shown_ = std::make_shared<const Transcript>(std::move(next));
    if (model_) {
        transcript_ = isLive() ? shown_ : std::make_shared<const Transcript>(Transcript{.model = model_});
        reader_.follow(transcript_, context_);
        emit transcriptChanged();
    }
    emit shownChanged();
}

void Conversation::startWith(std::vector<Message> messages, ChatRecord record) {
    if (!model_) {
        throw Error(Core::tr("No model is open."), Core::tr("Open the one that is to read the messages."));
    }
    if (!record.isCompletion && messages.size() > 1 && messages.front().role == "system") {
        record.settings.system = messages.front().content;
        messages.erase(messages.begin());
    }
    const Transcript empty{.model = model_, .isCompletion = record.isCompletion};
    const Transcript first = asWritten(empty, std::move(messages), record.settings.system);
    startChat(std::move(record), first);
}

void Conversation::startChat(ChatRecord record, const Transcript& first) {
    record.addBranch(first, 0);
    record.updated = QDateTime::currentSecsSinceEpoch();
    switchTo(ChatStore::create(), std::move(record));
    save();
}

void Conversation::save() {
    if (record_.messages.empty() || !record_.unsupported.empty()) {
        return;
    }
    if (record_.created == 0) {
        record_.created = record_.updated;
    }
    sinceSave_.start();
    store_.save(file_, record_);
}

bool Conversation::attempt(const QString& title, const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        emit noticed({.title = title, .text = QString::fromUtf8(error.what()), .isProblem = true});
        return false;
    }
}

} // namespace lamella
