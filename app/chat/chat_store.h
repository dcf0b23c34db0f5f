#pragma once

#include "conversation/record.h"

#include <QDateTime>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <functional>
#include <map>
#include <mutex>

class QSettings;

namespace lamella {

struct ChatSummary {
    /// Its file's.
    QString name;
    QString title;
    QString model;
    QDateTime updated;
    /// Every message of every branch, to search in.
    QString text;
    bool isUnreadable = false;
    bool isUnsaved = false;
};

/// The folder of saved chats, one file each. Files are written on a thread of their own, whole or not at all,
/// and only over what this program last read or wrote there.
class ChatStore : public QObject {
    Q_OBJECT

public:
    struct File;
    /// One chat's place in the folder.
    using Handle = std::shared_ptr<File>;

    explicit ChatStore(QString folder);
    ~ChatStore() override;
    static QString usualFolder();
    static QString folderBeside(const QSettings& settings);

    const QString& folder() const { return folder_; }
    /// The latest change first.
    QStringList names() const;
    QString nameOf(const Handle& file) const;

    static Handle create();
    /// Throws an Error for a file that cannot be read.
    std::pair<Handle, ChatRecord> load(const QString& name);
    /// A chat that cannot be written stays in memory, and is tried again every few seconds.
    void save(const Handle& file, ChatRecord record);
    void retry();
    /// Waits for what is being written. False if a chat is still unsaved.
    bool flush();
    /// Returns what undoes it and gives the chat's name. Both throw an Error if they cannot.
    std::function<QString()> remove(const QString& name);
    /// `listed` follows.
    void list();

signals:
    void listed(const std::vector<lamella::ChatSummary>& chats);
    /// Once, until `savedAll`.
    void saveFailed(const QString& reason);
    void savedAll();
    /// The file had changed, so the chat has moved to a new one.
    void savedAsCopy();

private:
    QString pathOf(const QString& name) const;
    Handle unsavedNamed(const QString& name) const;
    /// Nothing of it is left to write. Called with the mutex held.
    void settle(const Handle& file);
    // These run on other threads.
    void write(const Handle& file);
    std::vector<ChatSummary> summarise();

    QString folder_;
    /// Guards every File, and the next two.
    mutable std::mutex mutex_;
    std::vector<Handle> unsaved_;
    bool isFailing_ = false;
    /// By name, with the time and size of the file that each was made from.
    std::map<QString, std::pair<QString, ChatSummary>> summaries_;
    QStringList removed_;
    QTimer retryTimer_;
    QThreadPool writer_;
    QThreadPool lister_;
};

} // namespace lamella
