#include "chat/active_edits.h"

#include "base/error.h"

#include <algorithm>

namespace lamella {

void ActiveEdits::remove(const ModelEdit& edit) {
    ModelEdits rest = list();
    std::erase(rest, edit);
    replace(std::move(rest));
}

void ActiveEdits::replace(ModelEdits edits) {
    if (!canChange() || edits == list()) {
        return;
    }
    try {
        // Those that came with the chat's file are not checked, so that a faulty one can be removed.
        ModelEdits added = edits;
        std::erase_if(added, [this](const ModelEdit& edit) { return std::ranges::count(list(), edit) > 0; });
        checkEdits(edits.size() > mostEdits ? edits : added, model_->spec);
    } catch (const Error& error) {
        emit refused(QString::fromUtf8(error.what()));
        return;
    }
    history_.resize(place_ + 1);
    history_.push_back(std::move(edits));
    moveTo(place_ + 1);
}

void ActiveEdits::undo() {
    if (canUndo()) {
        moveTo(place_ - 1);
    }
}

void ActiveEdits::redo() {
    if (canRedo()) {
        moveTo(place_ + 1);
    }
}

void ActiveEdits::reset(ModelEdits edits, std::shared_ptr<const Model> model) {
    model_ = std::move(model);
    history_ = {std::move(edits)};
    place_ = 0;
    emit changed();
}

void ActiveEdits::moveTo(std::size_t place) {
    place_ = place;
    emit edited();
    emit changed();
}

} // namespace lamella
