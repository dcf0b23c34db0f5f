#include "library/errands.h"

namespace lamella {

Errands::Errands(int threads) {
    pool_.setMaxThreadCount(threads);
}

Errands::~Errands() {
    for (auto& entry : stops_) {
        entry.second.request_stop();
    }
    pool_.waitForDone();
}

void Errands::run(const QString& topic, const std::function<void(const Errand&)>& work,
                  const std::function<void(const QString&)>& failed) {
    cancel(topic);
    const std::stop_token stop = stops_[topic].get_token();
    const auto deliver = [this, stop](const std::function<void()>& take) {
        QMetaObject::invokeMethod(this, [stop, take] {
            if (!stop.stop_requested()) {
                take();
            }
        });
    };
    pool_.start([work, failed, errand = Errand{stop, deliver}] {
        try {
            if (!errand.stop.stop_requested()) {
                work(errand);
            }
        } catch (const std::exception& error) {
            errand.deliver([failed, text = QString::fromUtf8(error.what())] { failed(text); });
        }
    });
}

void Errands::cancel(const QString& topic) {
    if (auto found = stops_.extract(topic)) {
        found.mapped().request_stop();
    }
}

} // namespace lamella
