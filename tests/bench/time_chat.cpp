// Times the real window: lamella-time-chat stop|stream|scroll MODEL. It needs a display; xvfb-run will do.

#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "chat/notice_card.h"
#include "chat/transcript_view.h"
#include "shell/main_window.h"
#include "shell/theme.h"
#include "shell/workbench.h"

#include <QAbstractButton>
#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QScrollBar>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>

#include <algorithm>

using namespace lamella;

namespace {

const QString storyRequest = "Write a long guide to making bread, with numbered steps and a table.";

double millisecondsOf(const std::function<void()>& work) {
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void waitWhile(const std::function<bool()>& isBusy) {
    while (isBusy()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void waitFor(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

void report(const std::string& what, std::vector<double> values, const char* unit) {
    std::ranges::sort(values);
    fmt::print("{}: median {:.1f} {}, from {:.1f} to {:.1f} in {} runs\n", what, values[values.size() / 2],
               unit, values.front(), values.back(), values.size());
}

class TimedWindow {
public:
    explicit TimedWindow(QString model) : model_(std::move(model)) {
        window_.resize(1440, 900);
        window_.show();
        bench_.opener.open(model_, "cpu");
        waitWhile([this] { return bench_.opener.isOpening(); });
        if (!chat_.isLive()) {
            throw Error("The model did not open.",
                        window_.chat().notices().accessibleDescription().toStdString());
        }
        window_.chat().messageBox().setSampling({.temperature = 0});
    }

    /// From the click until the engine has given up its pass.
    void timeStop() {
        for (const bool inPrefill : {true, false}) {
            std::vector<double> times;
            for (int run = 0; run < (inPrefill ? 10 : 5); ++run) {
                chat_.startNew();
                chat_.send(inPrefill ? storyRequest.repeated(20) : "a");
                waitWhile([&] { return !inPrefill && chat_.isReplying() && !chat_.shown()->written.back(); });
                waitFor(inPrefill ? 200 + 137 * run : 40 + 31 * run);
                if (!chat_.isReplying() || chat_.shown()->written.back().has_value() == inPrefill) {
                    throw Error("This model is too quick to be stopped there.");
                }
                times.push_back(millisecondsOf([this] {
                    QEventLoop loop;
                    QObject::connect(&bench_.engine, &Engine::replyEnded, &loop, &QEventLoop::quit);
                    window_.findChild<QAbstractButton*>("send")->click();
                    loop.exec();
                }));
            }
            report(inPrefill ? "Stop in prefill" : "Stop in decode", times, "ms");
        }
    }

    /// The same reply in turns, each timed from its first token to its last as they arrive.
    void timeStream() {
        std::vector<double> inWindow;
        std::vector<double> inTerminal;
        std::vector<double> shares;
        for (int run = 0; run < 5; ++run) {
            chat_.startNew();
            chat_.send(storyRequest);
            const std::uint32_t prompt = chat_.length();
            waitWhile([&] { return chat_.length() == prompt; });
            const std::uint32_t first = chat_.length();
            const double windowTime = millisecondsOf(
                [&] { waitWhile([&] { return chat_.isReplying() && chat_.length() < prompt + 200; }); });
            const std::uint32_t last = chat_.length();
            chat_.startNew();
            waitFor(100);
            inWindow.push_back((last - first) / windowTime * 1000);
            inTerminal.push_back((last - prompt - 1) / timeCommandLine(last - prompt) * 1000);
            shares.push_back(100 * inWindow.back() / inTerminal.back());
        }
        report("Window", inWindow, "tokens/s");
        report("Command line", inTerminal, "tokens/s");
        report("Window over command line", shares, "%");
    }

    void timeScroll() {
        const QString reply = QString("## Steps\n\n1. Mix the **flour** with `water`, and leave it to rest.\n"
                                      "2. Knead it for ten minutes, until the dough springs back.\n\n"
                                      "```python\nfor loaf in oven:\n    bake(loaf, minutes=40)\n```\n\n")
                                  .repeated(8);
        while (chat_.length() < 30'000 && chat_.addReply(storyRequest, reply)) {
            chat_.reader().cancel();
        }
        const QString name = chat_.fileName();
        chat_.startNew();
        bench_.chats.flush();
        const double opening = millisecondsOf([&] {
            chat_.open(name);
            chat_.reader().cancel();
            window_.repaint();
        });
        fmt::print("Opening {} tokens: {:.0f} ms\n", chat_.length(), opening);
        TranscriptView& view = window_.chat().transcriptView();
        for (const ChatView kind : {ChatView::Text, ChatView::Tokens}) {
            view.setView(kind);
            waitFor(100);
            for (const int step : {72, view.verticalScrollBar()->maximum() / 200}) {
                std::vector<double> frames(200);
                for (int frame = 0; frame < 200; ++frame) {
                    frames[frame] = millisecondsOf([&] {
                        view.verticalScrollBar()->setValue(frame * step);
                        QCoreApplication::processEvents();
                    });
                }
                report(
                    fmt::format("{} view, {} px a frame", kind == ChatView::Text ? "Text" : "Tokens", step),
                    frames, "ms");
            }
        }
    }

private:
    double timeCommandLine(std::uint32_t tokens) const {
        QProcess program;
        program.start(QCoreApplication::applicationDirPath() + "/lamella-cli",
                      {"generate", model_, "--device", "cpu", "--temperature", "0", "--max-tokens",
                       QString::number(tokens), "--chat", storyRequest});
        if (!program.waitForReadyRead()) {
            throw Error("lamella-cli wrote nothing.", program.readAllStandardError().toStdString());
        }
        double untilLastOutput = 0;
        for (bool hasMore = true; hasMore;) {
            const double wait = millisecondsOf([&] { hasMore = program.waitForReadyRead(); });
            untilLastOutput += hasMore ? wait : 0;
        }
        program.waitForFinished();
        return untilLastOutput;
    }

    QString model_;
    QTemporaryDir folder_;
    QSettings settings_{folder_.filePath("settings.ini"), QSettings::IniFormat};
    Workbench bench_{settings_};
    Conversation& chat_ = bench_.conversation;
    MainWindow window_{bench_};
};

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    const QMap<QString, void (TimedWindow::*)()> timings{{"stop", &TimedWindow::timeStop},
                                                         {"stream", &TimedWindow::timeStream},
                                                         {"scroll", &TimedWindow::timeScroll}};
    if (arguments.size() != 3 || !timings.contains(arguments[1])) {
        throw Error("Usage: lamella-time-chat stop|stream|scroll MODEL");
    }
    applyTheme(true);
    TimedWindow window(arguments[2]);
    (window.*timings[arguments[1]])();
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
