#pragma once

#include "engine/engine.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QWidget>

class QGridLayout;
class QPushButton;

namespace lamella {

class Label;

/// The button that starts a tool's long job, with what it will cost; then its progress and Cancel; then what
/// went wrong, if anything did. Its parts are named `topic` + "Run" and `topic` + "Status".
class JobStrip : public QWidget {
    Q_OBJECT

public:
    JobStrip(Engine& engine, std::string topic, QString runCaption, QWidget* parent = nullptr);
    ~JobStrip() override;

    /// Shares the row with an input.
    void addBeside(QWidget* field);
    /// While that input is hidden, the summary has its room.
    void showBeside(bool shown);
    /// What the next run will do, and `guessSeconds` for it if there is a guess.
    void setSummary(const QString& text, double guessedSeconds = 0);
    /// Whether the next run is short enough to start unasked.
    bool isQuick() const;
    void setRunnable(bool runnable);
    /// It stays until the next run. Empty text takes it away.
    void showProblem(const QString& text);

    /// Engine::compute, in place of any run that is under way. The bar follows what `work` reports.
    template <class Work, class Done>
    void run(const QString& title, const SharedTranscript& transcript, const Work& work, const Done& done) {
        follow(title, engine_.compute(topic_, JobPace::Long, transcript, this, work, ending(done)));
    }
    /// The same with Engine::computeAlone.
    template <class Work, class Done>
    void runAlone(const QString& title, const Work& work, const Done& done) {
        follow(title, engine_.computeAlone(topic_, this, work, ending(done)));
    }
    /// For the next run's work to send results on the way. `take` gets them on this thread, while that run
    /// lasts.
    template <class Part>
    std::function<void(Part)> courier(const std::function<void(const Part&)>& take) {
        return [take, engine = &engine_, strip = QPointer(this), run = runs_ + 1](Part part) {
            QMetaObject::invokeMethod(engine, [take, strip, run, part = std::move(part)] {
                if (strip && strip->isRunning() && strip->runs_ == run) {
                    take(part);
                }
            });
        };
    }
    /// The run under way is not the one that the summary describes, so its time corrects no estimate.
    void leaveUntimed() { runGuess_ = 0; }
    void setTitle(const QString& title);
    void cancel();
    bool isRunning() const { return request_ != 0; }

signals:
    void runWanted();
    void runningChanged();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    template <class Done>
    auto ending(const Done& done) {
        return [this, done](const auto& result) {
            finish();
            done(result);
        };
    }
    void follow(const QString& title, Request request);
    void advance(const Activity& activity);
    void finish();
    void stop();
    void refresh();

    Engine& engine_;
    std::string topic_;
    QString runCaption_;
    QGridLayout* grid_;
    QPushButton* button_;
    Label* status_;
    QString summary_;
    QString problem_;
    QString title_;
    bool runnable_ = true;
    bool isWaiting_ = false;
    Request request_ = 0;
    std::uint64_t runs_ = 0;
    double fraction_ = 0;
    double guess_ = 0;
    /// The guess that the run under way began with, and how far off the last one was.
    double runGuess_ = 0;
    double correction_ = 1;
    QElapsedTimer runClock_;
    /// Since the count last began anew.
    QElapsedTimer stageClock_;
};

} // namespace lamella
