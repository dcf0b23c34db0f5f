#include "lab/model_watch.h"

#include "shell/model_opener.h"

#include <utility>

namespace lamella {

ModelWatch::ModelWatch(const ModelOpener& opener, Action follow, Action unasked)
    : opener_(opener), follow_(std::move(follow)), unasked_(std::move(unasked)) {
    connect(&opener, &ModelOpener::changed, this, &ModelWatch::takeModel, Qt::QueuedConnection);
    QMetaObject::invokeMethod(this, &ModelWatch::takeModel, Qt::QueuedConnection);
}

void ModelWatch::whenReady(Action action) {
    waiting_ = std::move(action);
    if (isReady_ && !opener_.isOpening()) {
        std::exchange(waiting_, nullptr)();
    }
}

void ModelWatch::takeModel() {
    if (!opener_.current()) {
        return;
    }
    isReady_ = false;
    follow_();
    isReady_ = true;
    waiting_ ? std::exchange(waiting_, nullptr)() : unasked_();
}

} // namespace lamella
