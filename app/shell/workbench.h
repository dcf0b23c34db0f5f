#pragma once

#include "chat/conversation.h"
#include "chat/inspector.h"
#include "engine/engine.h"
#include "shell/model_opener.h"
#include "shell/selection.h"

namespace lamella {

/// All the state behind a window, with no widget in it. It must outlive the window.
struct Workbench {
    explicit Workbench(QSettings& store) : settings(store) {}

    QSettings& settings;
    Engine engine;
    Selection selection;
    ModelOpener opener{engine, settings};
    Conversation conversation{engine};
    Inspector inspector{engine, conversation, selection};
};

} // namespace lamella
