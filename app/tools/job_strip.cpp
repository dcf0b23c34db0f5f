#include "tools/job_strip.h"

#include "shell/theme.h"
#include "tools/time_guess.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QGridLayout>
#include <QPainter>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace lamella {

JobStrip::JobStrip(Engine& engine, std::string topic, QString runCaption, QWidget* parent)
    : QWidget(parent), engine_(engine), topic_(std::move(topic)), runCaption_(std::move(runCaption)),
      grid_(new QGridLayout(this)), button_(new QPushButton(runCaption_)),
      status_(new Label({}, Label::Role::Quiet)) {
    button_->setObjectName(QString::fromStdString(topic_) + "Run");
    status_->setObjectName(QString::fromStdString(topic_) + "Status");
    button_->setMinimumWidth(std::max(button_->sizeHint().width(), 76));
    // Even a problem that names a long path must not widen the window.
    status_->setMinimumWidth(1);
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(12);
    grid_->setVerticalSpacing(gridUnit);
    grid_->addWidget(button_, 0, 0);
    grid_->addWidget(status_, 0, 1);
    grid_->setColumnStretch(1, 2);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    connect(button_, &QAbstractButton::clicked, this, [this] { isRunning() ? cancel() : emit runWanted(); });
    connect(&engine, &Engine::started, this, [this](Request request) {
        if (request == request_) {
            isWaiting_ = false;
            runClock_.start();
            stageClock_.start();
            refresh();
        }
    });
    connect(&engine, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_) {
            advance(activity);
        }
    });
    connect(&engine, &Engine::failed, this, [this](Request request, const QString& error) {
        if (request == request_) {
            problem_ = error;
            stop();
        }
    });
    refresh();
}

JobStrip::~JobStrip() {
    engine_.cancel(topic_);
}

void JobStrip::addBeside(QWidget* field) {
    grid_->addWidget(field, 0, 2, Qt::AlignVCenter);
    showBeside(true);
}

void JobStrip::showBeside(bool shown) {
    grid_->itemAtPosition(0, 2)->widget()->setVisible(shown);
    grid_->setColumnStretch(2, shown ? 3 : 0);
}

void JobStrip::setSummary(const QString& text, double guessedSeconds) {
    summary_ = text;
    guess_ = guessedSeconds;
    refresh();
}

bool JobStrip::isQuick() const {
    constexpr double patience = 3;
    return guess_ * correction_ < patience;
}

void JobStrip::setRunnable(bool runnable) {
    runnable_ = runnable;
    refresh();
}

void JobStrip::showProblem(const QString& text) {
    problem_ = text;
    refresh();
}

void JobStrip::setTitle(const QString& title) {
    title_ = title;
    refresh();
}

void JobStrip::cancel() {
    if (isRunning()) {
        engine_.cancel(topic_);
        stop();
    }
}

void JobStrip::follow(const QString& title, Request request) {
    ++runs_;
    request_ = request;
    title_ = title;
    problem_.clear();
    fraction_ = 0;
    runGuess_ = guess_;
    isWaiting_ = true;
    refresh();
    emit runningChanged();
}

void JobStrip::advance(const Activity& activity) {
    const double fraction = activity.total == 0 ? 0 : std::min(1.0, 1.0 * activity.done / activity.total);
    if (fraction < std::exchange(fraction_, fraction)) {
        stageClock_.start();
    }
    refresh();
}

void JobStrip::finish() {
    // A short run is mostly fixed costs, and says little about a long one.
    if (const double seconds = runClock_.elapsed() / 1000.0; runGuess_ > 0.2) {
        correction_ = seconds / runGuess_;
    }
    stop();
}

void JobStrip::stop() {
    request_ = 0;
    refresh();
    emit runningChanged();
}

void JobStrip::refresh() {
    QStringList parts;
    if (isRunning()) {
        parts << title_ << (isWaiting_ ? tr("waiting for other work") : percentText(fraction_));
        if (const double seconds = stageClock_.elapsed() / 1000.0; seconds > 1 && fraction_ > 0) {
            parts << tr("%1 left").arg(durationText(seconds * (1 - fraction_) / fraction_));
        }
    } else if (!problem_.isEmpty()) {
        parts << problem_;
    } else {
        parts << summary_ << (guess_ > 0 ? durationText(guess_ * correction_) : QString());
        parts.removeAll(QString());
    }
    const bool showsProblem = !isRunning() && !problem_.isEmpty();
    status_->setText(parts.join(" · "));
    if (status_->wordWrap() != showsProblem) {
        status_->setWordWrap(showsProblem);
        grid_->removeWidget(status_);
        showsProblem ? grid_->addWidget(status_, 1, 0, 1, -1) : grid_->addWidget(status_, 0, 1);
    }
    status_->setElided(!showsProblem);
    status_->setForegroundRole(showsProblem ? QPalette::WindowText : QPalette::PlaceholderText);
    status_->setContentsMargins(showsProblem ? 10 : 0, 0, 0, isRunning() ? 6 : 0);
    button_->setText(isRunning() ? tr("Cancel") : runCaption_);
    button_->setProperty("primary", !isRunning());
    button_->setEnabled(isRunning() || runnable_);
    update();
}

void JobStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    const auto fill = [&painter](const QRectF& box, const QColor& color) {
        painter.setBrush(color);
        painter.drawRoundedRect(box, 2, 2);
    };
    const QRectF status = status_->geometry();
    if (isRunning()) {
        const QRectF track(status.left(), button_->geometry().bottom() - 3, status.width(), 4);
        fill(track, theme().line);
        fill(track.adjusted(0, 0, (fraction_ - 1) * track.width(), 0), theme().accent);
    } else if (!problem_.isEmpty()) {
        fill({status.topLeft(), QSizeF(3, status.height())}, theme().accent);
    }
}

} // namespace lamella
