#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <map>
#include <stop_token>

namespace lamella {

/// What a piece of background work is given.
struct Errand {
    std::stop_token stop;
    /// Runs its argument on the window's thread, unless the errand has been cancelled by then.
    std::function<void(const std::function<void()>&)> deliver;
};

/// Work on files and servers that neither the window nor the open model waits for.
class Errands : public QObject {
public:
    explicit Errands(int threads);
    /// Cancels them all, and waits.
    ~Errands() override;

    /// Cancels the earlier errand of its topic. What `work` throws is delivered to `failed`.
    void run(const QString& topic, const std::function<void(const Errand&)>& work,
             const std::function<void(const QString& error)>& failed);
    void cancel(const QString& topic);

private:
    QThreadPool pool_;
    std::map<QString, std::stop_source> stops_;
};

} // namespace lamella
