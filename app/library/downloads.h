#pragma once

#include "library/errands.h"

#include <QSet>

#include <cstdint>
#include <map>
#include <optional>

class QSettings;

namespace lamella {

struct Download {
    bool isRunning = false;
    /// In bytes; both 0 until the server has answered.
    std::uint64_t done = 0;
    std::uint64_t total = 0;
    /// Over the last few seconds; 0 until it is known.
    double bytesPerSecond = 0;
    /// Why it stopped, unless it was cancelled.
    QString error;

    double fraction() const {
        return total == 0 ? 0 : static_cast<double>(done) / static_cast<double>(total);
    }
};

/// Brings models' files to hand, several at once. An unfinished download is remembered in the settings.
class Downloads : public QObject {
    Q_OBJECT

public:
    explicit Downloads(QSettings& settings);
    ~Downloads() override;

    /// The unfinished ones, by Hub id.
    const std::map<QString, Download>& all() const { return downloads_; }
    /// Null if there is none.
    const Download* find(const QString& name) const;
    /// Of the bytes of all that are running; nothing if none is.
    std::optional<double> runningFraction() const;

    /// Starts or resumes the download of a Hub id.
    void start(const QString& name);
    /// The same for any MODEL argument. It becomes one of `all` only if it turns out to need downloading.
    void locate(const QString& name);
    /// What has arrived is kept.
    void cancel(const QString& name);
    /// Forgets it, and deletes what has arrived.
    void discard(const QString& name);

signals:
    /// One was added or removed.
    void listChanged();
    void changed(const QString& name);
    /// `path` is what `Model::open` takes.
    void arrived(const QString& name, const QString& path, bool wasDownloaded);
    /// `error` is empty when it was cancelled.
    void stopped(const QString& name, const QString& error);

private:
    Download& enlist(const QString& name);
    bool forget(const QString& name);
    void advance(const QString& name, std::uint64_t done, std::uint64_t total, double bytesPerSecond);
    void finish(const QString& name, const QString& path);
    void halt(const QString& name, const QString& error);
    void save(const QString& name);

    QSettings& settings_;
    std::map<QString, Download> downloads_;
    QSet<QString> underWay_;
    Errands errands_;
};

/// For example "1.2 GiB of 4.68 GiB · 11 MiB/s · 5 min left".
QString progressText(const Download& download);

} // namespace lamella
