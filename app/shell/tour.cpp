#include "shell/tour.h"

#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "chat/welcome.h"
#include "shell/main_window.h"
#include "shell/workbench.h"
#include "tools/job_strip.h"
#include "widgets/token_text.h"

#include <QAbstractButton>
#include <QCoreApplication>
#include <QDir>
#include <QSettings>
#include <QTemporaryDir>
#include <QThreadPool>

#include <algorithm>

namespace lamella {
namespace {

/// A greedy reply can repeat itself for ever.
constexpr std::size_t longestTourReply = 256;

class TourGuide : public QObject {
public:
    explicit TourGuide(Workbench& bench) {
        const auto note = [this](const Notice& notice) {
            if (notice.isProblem) {
                problem_ = notice.title + ". " + notice.text;
            }
        };
        connect(&bench.opener, &ModelOpener::noticed, this, note);
        connect(&bench.conversation, &Conversation::noticed, this, note);
        connect(&bench.inspector, &Inspector::noticed, this, note);
        connect(&bench.conversation, &Conversation::transcriptChanged, this, [&bench] {
            const std::vector<Turn>& turns = bench.conversation.transcript()->turns;
            if (!turns.empty() && turns.back().end - turns.back().contentBegin >= longestTourReply) {
                bench.conversation.stop();
            }
        });
    }

    void waitWhile(const std::function<bool()>& isBusy) const {
        while (isBusy()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        // The pages work some figures out in the background.
        do {
            QCoreApplication::processEvents();
        } while (QThreadPool::globalInstance()->activeThreadCount() > 0 &&
                 QThreadPool::globalInstance()->waitForDone());
        QCoreApplication::processEvents();
        if (!problem_.isEmpty()) {
            throw Error(problem_.toStdString());
        }
    }

private:
    QString problem_;
};

} // namespace

void runTour(const Tour& tour) {
    if (!QDir().mkpath(tour.folder)) {
        throw Error(tour.folder.toStdString(), "The folder cannot be made.",
                    "Choose one that you can write to.");
    }
    const QTemporaryDir scratch;
    QSettings settings(scratch.filePath("settings.ini"), QSettings::IniFormat);
    Workbench bench(settings);
    MainWindow window(bench);
    window.resize(tour.size);
    window.show();
    const TourGuide guide(bench);

    bench.opener.open(tour.model, tour.device);
    guide.waitWhile([&] { return !bench.conversation.transcript() && bench.opener.isOpening(); });
    const Model& model = *bench.conversation.transcript()->model;
    MessageBox& box = window.chat().messageBox();
    box.setSampling({.temperature = 0});
    box.send(tour.prompt.isEmpty() ? promptsFor(model).front() : tour.prompt);
    guide.waitWhile([&] { return bench.conversation.isReplying() || bench.inspector.isWaiting(); });

    for (const Message& message : bench.conversation.transcript()->messages) {
        fmt::print("{}: {}\n", message.role == "user" ? "You" : "Model",
                   terminalText(QString::fromStdString(message.content)));
    }
    for (QAbstractButton* tab : window.tabs()) {
        tab->click();
        window.grab();
        guide.waitWhile([&] { return bench.inspector.isWaiting() || bench.headRoles.isBusy(); });
        // One answer leads a page to ask for the next.
        window.grab();
        guide.waitWhile([&] {
            return bench.inspector.isWaiting() ||
                   std::ranges::any_of(window.findChildren<JobStrip*>(), &JobStrip::isRunning);
        });
        const QString path = QDir(tour.folder).absoluteFilePath(tab->objectName() + ".png");
        if (!window.grab().save(path)) {
            throw Error(path.toStdString(), "The picture cannot be written.",
                        "Choose a folder that you can write to.");
        }
        fmt::print("{}\n", path.toStdString());
    }
}

} // namespace lamella
