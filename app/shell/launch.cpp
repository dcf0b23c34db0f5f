#include "shell/launch.h"

#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "chat/welcome.h"
#include "shell/main_window.h"
#include "shell/workbench.h"

#include <QFileInfo>

namespace lamella {

void launch(MainWindow& window, Workbench& bench, const QString& model, const std::string& device) {
    // A chat whose model is gone still reads, beside the sample.
    const QString latest = model.isEmpty() ? bench.conversation.showLatest() : QString();
    bench.opener.open(!model.isEmpty() ? model : QFileInfo::exists(latest) ? latest : "sample", device);
    window.offerFirstSteps();
    // Queued, so that the conversation has taken the model.
    const auto once = static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection);
    const auto giveSomethingToExplore = [&window, &bench] {
        if (bench.opener.isOnSample() && bench.chats.names().isEmpty()) {
            sendExample(window, bench);
        }
    };
    QObject::connect(&bench.engine, &Engine::opened, &window, giveSomethingToExplore, once);
}

void sendExample(MainWindow& window, const Workbench& bench) {
    const auto& open = bench.opener.current();
    if (open && bench.conversation.shown()->messages.empty()) {
        window.chat().messageBox().send(promptsFor(*open->model).front());
    }
}

} // namespace lamella
