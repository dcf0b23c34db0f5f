#pragma once

#include "chat/chat_store.h"
#include "chat/conversation.h"
#include "chat/inspector.h"
#include "engine/engine.h"
#include "library/local_shelf.h"
#include "shell/model_opener.h"
#include "shell/selection.h"
#include "why/head_roles.h"

namespace lamella {

/// All the state behind a window, with no widget in it. It must outlive the window.
struct Workbench {
    /// With no `chatFolder`, chats are saved beside the settings.
    explicit Workbench(QSettings& store, const QString& chatFolder = {})
        : settings(store), chats(chatFolder.isEmpty() ? ChatStore::folderBeside(store) : chatFolder) {}

    /// For a page to put a notice before the user.
    std::function<void(const Notice&)> reporter() {
        return [this](const Notice& notice) { emit inspector.noticed(notice); };
    }

    QSettings& settings;
    ChatStore chats;
    LocalShelf shelf;
    Engine engine;
    Selection selection;
    ModelOpener opener{engine, settings};
    Conversation conversation{engine, chats};
    Inspector inspector{engine, conversation, selection};
    HeadRoles headRoles{engine, conversation, inspector};
};

} // namespace lamella
