#pragma once

#include <QObject>

#include <functional>

namespace lamella {

class ModelOpener;

/// Brings a Lab tool each model that opens, once the chat has taken it up, and holds a run back until then.
class ModelWatch : public QObject {
public:
    using Action = std::function<void()>;

    /// For each model, `follow` is called, and then what waits for one, or else `unasked`.
    ModelWatch(const ModelOpener& opener, Action follow, Action unasked);

    /// False until `follow` has returned.
    bool isReady() const { return isReady_; }
    /// At once if a model is ready. It replaces one that still waits.
    void whenReady(Action action);
    void dropWaiting() { waiting_ = nullptr; }

private:
    void takeModel();

    const ModelOpener& opener_;
    Action follow_;
    Action unasked_;
    Action waiting_;
    bool isReady_ = false;
};

} // namespace lamella
