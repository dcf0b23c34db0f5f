#pragma once

#include "session/model.h"
#include "session/model_edit.h"

#include <QObject>

namespace lamella {

/// The changes to the model that the chat on show runs with, and the way back through them.
class ActiveEdits : public QObject {
    Q_OBJECT

public:
    const ModelEdits& list() const { return history_[place_]; }
    /// False while the chat's model is not open. Nothing below then has any effect.
    bool canChange() const { return model_ != nullptr; }

    /// In place of an edit of the same part. One that changes nothing, such as a factor of 1, removes it.
    void apply(const ModelEdit& edit) { replace(withEdit(list(), edit)); }
    void remove(const ModelEdit& edit);
    /// One step to undo.
    void replace(ModelEdits edits);

    bool canUndo() const { return canChange() && place_ > 0; }
    bool canRedo() const { return canChange() && place_ + 1 < history_.size(); }
    void undo();
    void redo();

    /// For another chat, with nothing to undo.
    void reset(ModelEdits edits, std::shared_ptr<const Model> model);

signals:
    /// By the user. `changed` follows.
    void edited();
    void changed();
    void refused(const QString& why);

private:
    void moveTo(std::size_t place);

    std::shared_ptr<const Model> model_;
    std::vector<ModelEdits> history_{ModelEdits()};
    std::size_t place_ = 0;
};

} // namespace lamella
