#include "chat/chat_store.h"

#include "base/error.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/wording.h"
#include "conversation/chat_file.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRandomGenerator>
#include <QSaveFile>
#include <QSettings>
#include <QStandardPaths>
#include <QThread>

#include <algorithm>
#include <utility>

namespace lamella {

struct ChatStore::File {
    QString name;
    /// Of what this program last read or wrote under that name.
    QByteArray digest;
    std::shared_ptr<const ChatRecord> unsaved;
};

namespace {

const QString removedSuffix = ".deleted";

QString freshChatName() {
    return QString("%1-%2.json")
        .arg(QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"))
        .arg(QRandomGenerator::global()->generate(), 8, 16, QChar('0'));
}

QByteArray chatDigest(const std::string& bytes) {
    return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha1);
}

bool holdsSomethingElse(const QString& path, const QByteArray& digest) {
    try {
        return QFileInfo::exists(path) && chatDigest(readFile(path.toStdString())) != digest;
    } catch (const Error&) {
        return true;
    }
}

/// Keeps another running copy from writing between a check and a write.
FileLock lockChats(const QString& folder) {
    const std::filesystem::path path = folder.toStdString();
    if (std::filesystem::create_directories(path)) {
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
    for (int attempt = 0; attempt < 200; ++attempt) {
        if (auto lock = FileLock::tryToTake(path / ".lock")) {
            return *lock;
        }
        QThread::msleep(10);
    }
    throw Error(Core::tr("Another copy of Lamella is holding the folder."));
}

void writeDurably(const QString& path, const std::string& bytes) {
    QSaveFile file(path);
    const auto size = static_cast<qint64>(bytes.size());
    // Before Qt 6.8.2, commit() misses an error in its own flush.
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), size) != size || !file.flush() ||
        !file.commit()) {
        throw Error(file.errorString().toStdString() + '.');
    }
}

ChatSummary summaryOf(const QString& name, const ChatRecord& record) {
    ChatSummary summary{.name = name,
                        .title = QString::fromStdString(record.caption()),
                        .model = QString::fromStdString(record.model.name),
                        .updated = QDateTime::fromSecsSinceEpoch(record.updated)};
    for (const StoredMessage& stored : record.messages) {
        summary.text += QString::fromStdString(stored.message.content) + '\n';
    }
    return summary;
}

ChatSummary summaryOf(const QFileInfo& file) {
    try {
        const std::string path = file.filePath().toStdString();
        return summaryOf(file.fileName(), parseChat(readFile(path), path));
    } catch (const Error&) {
        return {.name = file.fileName(),
                .title = file.fileName(),
                .updated = file.lastModified(),
                .isUnreadable = true};
    }
}

} // namespace

ChatStore::ChatStore(QString folder) : folder_(std::move(folder)) {
    writer_.setMaxThreadCount(1);
    lister_.setMaxThreadCount(1);
    retryTimer_.setInterval(5000);
    connect(&retryTimer_, &QTimer::timeout, this, &ChatStore::retry);
    connect(this, &ChatStore::saveFailed, &retryTimer_, qOverload<>(&QTimer::start));
    connect(this, &ChatStore::savedAll, &retryTimer_, &QTimer::stop);
    // A crash leaves them behind. A recent one may be another running copy's, which can still undo.
    for (const QFileInfo& file : QDir(folder_).entryInfoList({"*.json.*" + removedSuffix}, QDir::Files)) {
        if (file.metadataChangeTime().daysTo(QDateTime::currentDateTime()) > 7) {
            QFile::remove(file.filePath());
        }
    }
}

ChatStore::~ChatStore() {
    lister_.clear();
    lister_.waitForDone();
    for (const QString& path : removed_) {
        QFile::remove(path);
    }
    retry();
    flush();
}

QString ChatStore::usualFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/lamella/chats";
}

QString ChatStore::folderBeside(const QSettings& settings) {
    return QFileInfo(settings.fileName()).dir().filePath("chats");
}

QStringList ChatStore::names() const {
    return QDir(folder_).entryList({"*.json"}, QDir::Files, QDir::Time);
}

QString ChatStore::nameOf(const Handle& file) const {
    const std::scoped_lock lock(mutex_);
    return file->name;
}

ChatStore::Handle ChatStore::create() {
    return std::make_shared<File>(File{.name = freshChatName()});
}

std::pair<ChatStore::Handle, ChatRecord> ChatStore::load(const QString& name) {
    flush();
    if (const Handle file = unsavedNamed(name)) {
        return {file, *file->unsaved};
    }
    const std::string path = pathOf(name).toStdString();
    const std::string bytes = readFile(path);
    return {std::make_shared<File>(File{name, chatDigest(bytes)}), parseChat(bytes, path)};
}

void ChatStore::save(const Handle& file, ChatRecord record) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(file->unsaved, std::make_shared<const ChatRecord>(std::move(record)))) {
        unsaved_.push_back(file);
    }
    writer_.start([this, file] { write(file); });
}

void ChatStore::retry() {
    const std::scoped_lock lock(mutex_);
    for (const Handle& file : unsaved_) {
        writer_.start([this, file] { write(file); });
    }
}

bool ChatStore::flush() {
    writer_.waitForDone();
    const std::scoped_lock lock(mutex_);
    return unsaved_.empty();
}

std::function<QString()> ChatStore::remove(const QString& name) {
    flush();
    const QString aside =
        pathOf(name) + '.' + QString::number(QRandomGenerator::global()->generate()) + removedSuffix;
    const auto move = [](const QString& from, const QString& to) {
        if (QFile file(from); !file.rename(to)) {
            throw Error(from.toStdString(),
                        Core::tr("cannot be moved ({}).", file.errorString().toStdString()),
                        Core::tr("Check the folder's permissions."));
        }
    };
    const bool isOnDisk = QFileInfo::exists(pathOf(name));
    if (isOnDisk) {
        move(pathOf(name), aside);
        removed_.append(aside);
    }
    const Handle file = unsavedNamed(name);
    std::shared_ptr<const ChatRecord> unsaved;
    if (file) {
        const std::scoped_lock lock(mutex_);
        unsaved = file->unsaved;
        settle(file);
    }
    return [=, this] {
        // Another running copy may have saved it again.
        QString restored = QFileInfo::exists(pathOf(name)) ? freshChatName() : name;
        if (isOnDisk) {
            move(aside, pathOf(restored));
        }
        if (unsaved) {
            save(std::make_shared<File>(File{restored, file->digest}), *unsaved);
        }
        return restored;
    };
}

void ChatStore::list() {
    flush();
    lister_.clear();
    lister_.start([this] { emit listed(summarise()); });
}

QString ChatStore::pathOf(const QString& name) const {
    return QDir(folder_).filePath(name);
}

ChatStore::Handle ChatStore::unsavedNamed(const QString& name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(unsaved_, name, &File::name);
    return found == unsaved_.end() ? nullptr : *found;
}

void ChatStore::write(const Handle& file) {
    std::unique_lock lock(mutex_);
    File next = *file;
    lock.unlock();
    if (!next.unsaved) {
        return;
    }
    try {
        const std::string bytes = serialiseChat(*next.unsaved);
        const FileLock folderLock = lockChats(folder_);
        if (holdsSomethingElse(pathOf(next.name), next.digest)) {
            next.name = freshChatName();
        }
        writeDurably(pathOf(next.name), bytes);
        next.digest = chatDigest(bytes);
    } catch (const std::exception& error) {
        lock.lock();
        if (!std::exchange(isFailing_, true)) {
            emit saveFailed(QString::fromUtf8(error.what()));
        }
        return;
    }
    lock.lock();
    file->digest = next.digest;
    if (std::exchange(file->name, next.name) != next.name) {
        emit savedAsCopy();
    }
    if (file->unsaved == next.unsaved) {
        settle(file);
    }
}

void ChatStore::settle(const Handle& file) {
    file->unsaved.reset();
    std::erase(unsaved_, file);
    if (unsaved_.empty() && std::exchange(isFailing_, false)) {
        // Queued from any thread, since the mutex is held.
        QMetaObject::invokeMethod(this, &ChatStore::savedAll, Qt::QueuedConnection);
    }
}

std::vector<ChatSummary> ChatStore::summarise() {
    std::vector<ChatSummary> chats;
    std::unique_lock lock(mutex_);
    for (const Handle& file : unsaved_) {
        chats.push_back(summaryOf(file->name, *file->unsaved));
        chats.back().isUnsaved = isFailing_;
    }
    lock.unlock();
    const auto inMemory = static_cast<std::ptrdiff_t>(chats.size());
    // Those of deleted files are not carried over.
    auto earlier = std::exchange(summaries_, {});
    for (const QFileInfo& file : QDir(folder_).entryInfoList({"*.json"}, QDir::Files)) {
        if (std::ranges::count(chats.begin(), chats.begin() + inMemory, file.fileName(), &ChatSummary::name) >
            0) {
            continue;
        }
        const QString stamp = QString("%1 %2").arg(file.lastModified().toMSecsSinceEpoch()).arg(file.size());
        auto& known = summaries_[file.fileName()] = std::move(earlier[file.fileName()]);
        if (known.first != stamp) {
            known = {stamp, summaryOf(file)};
        }
        chats.push_back(known.second);
    }
    std::ranges::sort(chats, [](const ChatSummary& first, const ChatSummary& second) {
        return std::tie(first.updated, first.name) > std::tie(second.updated, second.name);
    });
    return chats;
}

} // namespace lamella
