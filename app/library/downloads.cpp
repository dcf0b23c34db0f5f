#include "library/downloads.h"

#include "hub/hub.h"
#include "widgets/figures.h"

#include <QElapsedTimer>
#include <QSettings>
#include <QUrl>

#include <algorithm>
#include <cmath>
#include <deque>

namespace lamella {
namespace {

constexpr int downloadThreads = 32;
constexpr const char* downloadsGroup = "downloads";

/// Each has a key of its own, so that two running copies keep each other's.
QString downloadKey(const QString& name) {
    return QString(downloadsGroup) + '/' + QUrl::toPercentEncoding(name);
}

/// Thins a download's reports to ten a second, and measures its speed.
class Speedometer {
public:
    explicit Speedometer(std::uint64_t resumedFrom) : resumedFrom_(resumedFrom) { clock_.start(); }

    /// False if it is too soon after the last.
    bool record(std::uint64_t done) {
        constexpr qint64 pauseMilliseconds = 100;
        constexpr qint64 memoryMilliseconds = 5000;
        const qint64 now = clock_.elapsed();
        if (!marks_.empty() && now - marks_.back().first < pauseMilliseconds) {
            return false;
        }
        // What an earlier run left on disk arrives in no time, and a retry may start again.
        if (!marks_.empty() && (marks_.back().second < resumedFrom_ || done < marks_.back().second)) {
            marks_.clear();
        }
        marks_.emplace_back(now, done);
        while (marks_.size() > 2 && now - marks_[1].first > memoryMilliseconds) {
            marks_.pop_front();
        }
        return true;
    }

    double bytesPerSecond() const {
        const double seconds = static_cast<double>(marks_.back().first - marks_.front().first) / 1000;
        return seconds < 1 ? 0 : static_cast<double>(marks_.back().second - marks_.front().second) / seconds;
    }

private:
    std::uint64_t resumedFrom_;
    QElapsedTimer clock_;
    std::deque<std::pair<qint64, std::uint64_t>> marks_;
};

QString timeLeftText(double seconds) {
    if (seconds < 90) {
        return Downloads::tr("%1 s left").arg(std::ceil(seconds));
    }
    return seconds < 2 * 3600 ? Downloads::tr("%1 min left").arg(std::round(seconds / 60))
                              : Downloads::tr("%1 h left").arg(std::round(seconds / 3600));
}

} // namespace

Downloads::Downloads(QSettings& settings) : settings_(settings), errands_(downloadThreads) {
    settings.beginGroup(downloadsGroup);
    for (const QString& key : settings.childKeys()) {
        const QStringList bytes = settings.value(key).toStringList();
        const std::uint64_t total = bytes.value(1).toULongLong();
        downloads_[QUrl::fromPercentEncoding(key.toUtf8())] = {
            .done = std::min<std::uint64_t>(bytes.value(0).toULongLong(), total), .total = total};
    }
    settings.endGroup();
}

Downloads::~Downloads() {
    for (const QString& name : std::as_const(underWay_)) {
        save(name);
    }
}

const Download* Downloads::find(const QString& name) const {
    const auto found = downloads_.find(name);
    return found == downloads_.end() ? nullptr : &found->second;
}

std::optional<double> Downloads::runningFraction() const {
    Download all;
    for (const auto& [name, download] : downloads_) {
        if (download.isRunning) {
            all = {.isRunning = true, .done = all.done + download.done, .total = all.total + download.total};
        }
    }
    return all.isRunning ? std::optional(all.fraction()) : std::nullopt;
}

void Downloads::start(const QString& name) {
    enlist(name);
    locate(name);
}

void Downloads::locate(const QString& name) {
    if (underWay_.contains(name)) {
        emit changed(name);
        return;
    }
    underWay_.insert(name);
    const std::uint64_t resumedFrom = find(name) != nullptr ? find(name)->done : 0;
    const auto work = [this, name, resumedFrom](const Errand& errand) {
        Speedometer meter(resumedFrom);
        const auto report = [&](std::uint64_t done, std::uint64_t total) {
            if (meter.record(done) || done == total) {
                errand.deliver(
                    [=, this, speed = meter.bytesPerSecond()] { advance(name, done, total, speed); });
            }
        };
        const std::string path = locateModel(name.toStdString(), ModelFiles::All, {report, errand.stop});
        errand.deliver([=, this] { finish(name, QString::fromStdString(path)); });
    };
    errands_.run(name, work, [this, name](const QString& error) { halt(name, error); });
    if (const auto found = downloads_.find(name); found != downloads_.end()) {
        found->second = {.isRunning = true, .done = found->second.done, .total = found->second.total};
        emit changed(name);
    }
}

void Downloads::cancel(const QString& name) {
    if (underWay_.contains(name)) {
        errands_.cancel(name);
        halt(name, {});
    }
}

void Downloads::discard(const QString& name) {
    cancel(name);
    forget(name);
    const QString repository = name.section(':', 0, 0);
    const auto sharesFolder = [&](const auto& other) { return other.first.section(':', 0, 0) == repository; };
    if (std::ranges::none_of(downloads_, sharesFolder)) {
        errands_.run(
            name,
            [name](const Errand& errand) {
                discardUnfinishedFiles(name.toStdString(), {.stop = errand.stop});
            },
            [this, name](const QString& error) {
                enlist(name);
                halt(name, error);
            });
    }
}

Download& Downloads::enlist(const QString& name) {
    if (downloads_.try_emplace(name, Download{.isRunning = underWay_.contains(name)}).second) {
        save(name);
        emit listChanged();
    }
    return downloads_.at(name);
}

bool Downloads::forget(const QString& name) {
    if (downloads_.erase(name) == 0) {
        return false;
    }
    settings_.remove(downloadKey(name));
    emit listChanged();
    return true;
}

void Downloads::advance(const QString& name, std::uint64_t done, std::uint64_t total, double bytesPerSecond) {
    enlist(name) = {.isRunning = true, .done = done, .total = total, .bytesPerSecond = bytesPerSecond};
    emit changed(name);
}

void Downloads::finish(const QString& name, const QString& path) {
    underWay_.remove(name);
    emit arrived(name, path, find(name) != nullptr);
    forget(name);
}

void Downloads::halt(const QString& name, const QString& error) {
    underWay_.remove(name);
    if (const auto found = downloads_.find(name); found != downloads_.end()) {
        found->second = {.done = found->second.done, .total = found->second.total, .error = error};
        save(name);
        emit changed(name);
    }
    emit stopped(name, error);
}

void Downloads::save(const QString& name) {
    const Download* download = find(name);
    if (download == nullptr) {
        return;
    }
    // One that stopped before anything arrived, such as a mistyped id, has nothing to resume.
    if (download->total == 0 && !download->error.isEmpty()) {
        settings_.remove(downloadKey(name));
    } else {
        settings_.setValue(downloadKey(name),
                           QStringList{QString::number(download->done), QString::number(download->total)});
    }
}

QString progressText(const Download& download) {
    QString amount = Downloads::tr("%1 of %2").arg(bytesText(download.done), bytesText(download.total));
    if (!download.isRunning) {
        const QString state = download.error.isEmpty() ? Downloads::tr("Cancelled") : Downloads::tr("Failed");
        return download.total == 0 ? state : Downloads::tr("%1 at %2").arg(state, amount);
    }
    if (download.total == 0) {
        return Downloads::tr("Connecting…");
    }
    if (download.done == download.total) {
        return Downloads::tr("Verifying the checksum…");
    }
    if (download.bytesPerSecond < 1) {
        return amount;
    }
    const double seconds = static_cast<double>(download.total - download.done) / download.bytesPerSecond;
    return Downloads::tr("%1 · %2/s · %3")
        .arg(amount, bytesText(static_cast<std::uint64_t>(download.bytesPerSecond)), timeLeftText(seconds));
}

} // namespace lamella
