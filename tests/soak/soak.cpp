#include "soak.h"

#include "guide/guide_stage.h"
#include "live_heap.h"
#include "shell/theme_choice.h"
#include "tools/job_strip.h"
#include "widgets/sketch.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QLineEdit>
#include <QPixmapCache>
#include <QRegularExpression>
#include <QTest>
#include <QTextDocument>

namespace lamella::test {
namespace {

void runEvents() {
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

/// These have limits, but would take many rounds to reach them.
void levelCaches() {
    QApplication::clipboard()->clear();
    for (int line = 0; line < 5000; ++line) {
        textWidth(QString::number(line), QFont());
    }
}

/// A field's undo history is the user's, like a result.
void forgetUndoHistory(const QWidget& window) {
    for (auto* field : window.findChildren<QLineEdit*>()) {
        const QSignalBlocker silence(field);
        field->setText(field->text());
    }
    for (auto* text : window.findChildren<QTextDocument*>()) {
        text->clearUndoRedoStacks();
    }
}

/// A change of model is what makes the tools let go of their results.
void forgetResults(Workbench& bench) {
    for (const char* model : {"sample-base", "sample"}) {
        bench.opener.open(model);
        QVERIFY2(QTest::qWaitFor([&] { return !bench.opener.isOpening(); }, 120'000),
                 "opening a model hangs");
        bench.conversation.startNew();
    }
    bench.chats.flush();
    for (const QString& name : bench.chats.names()) {
        QFile::remove(QDir(bench.chats.folder()).filePath(name));
    }
    bench.chats.list();
}

Holdings presentHoldings() {
    const LiveHeap heap = liveHeap();
    Holdings held{{smallBlocks, heap.inSmallBlocks / 1024},
                  {allBlocks, (heap.inSmallBlocks + heap.inLargeBlocks) / 1024}};
    for (const QWidget* top : QApplication::topLevelWidgets()) {
        if (top->parent() == nullptr) {
            ++held[top->metaObject()->className()];
            for (const QObject* object : top->findChildren<QObject*>()) {
                ++held[QString("%1/%2").arg(object->parent()->metaObject()->className(),
                                            object->metaObject()->className())];
            }
        }
    }
    return held;
}

} // namespace

Soak::Soak(std::uint32_t seed) : monkey_(rig_.window, seed) {
    // Clearing it will not do: Qt 6.4 then keeps every key.
    QPixmapCache::setCacheLimit(0);
    endless_.forgetEndToken();
    rig_.bench.opener.open(endless_.folder.path());
    rig_.settle();
    findStops();
    keepTally();
}

void Soak::findStops() {
    for (const char* page : {"block", "why", "memory", "lab", "library", "guide"}) {
        visit({page});
        const qsizetype before = stops_.size();
        for (auto* tool : rig_.window.findChildren<QAbstractButton*>(QRegularExpression("Tab$"))) {
            if (tool->isVisible()) {
                stops_.append({page, tool});
            }
        }
        if (stops_.size() == before) {
            stops_.append({page});
        }
    }
}

void Soak::keepTally() {
    const auto count = [this](const auto* sender, auto signal, const char* name) {
        tally_[name] = 0;
        QObject::connect(sender, signal, &listener_, [this, name] { ++tally_[name]; });
    };
    Workbench& bench = rig_.bench;
    count(&bench.conversation, &Conversation::replyEnded, "replies");
    count(&bench.conversation, &Conversation::switched, "chats switched");
    count(&bench.conversation.edits(), &ActiveEdits::edited, "edits");
    count(&bench.opener, &ModelOpener::changed, "models opened");
    count(&bench.engine, &Engine::inspected, "tokens inspected");
    for (const auto* strip : rig_.window.findChildren<JobStrip*>()) {
        count(strip, &JobStrip::runningChanged, "jobs begun or ended");
    }
}

void Soak::visit(const Stop& stop) {
    monkey_.closeMenusAndDialogs();
    rig_.window.showPage(stop.page);
    if (stop.tool != nullptr) {
        stop.tool->click();
    }
    runEvents();
}

void Soak::restoreSettings() {
    rig_.bench.opener.change([](SessionOptions& options) { options = {}; });
    rig_.settle();
    Conversation& chat = rig_.bench.conversation;
    chat.startNew();
    chat.setSettings({.sampling = {.temperature = 0}});
    chat.setCompletion(false);
}

void Soak::startReply() {
    ModelOpener& opener = rig_.bench.opener;
    if (!opener.current() && !opener.isOpening()) {
        opener.open(endless_.folder.path());
    }
    QVERIFY2(QTest::qWaitFor([&] { return !opener.isOpening(); }, 120'000), "opening a model hangs");
    Conversation& chat = rig_.bench.conversation;
    const std::size_t messages = chat.shown()->messages.size();
    if (chat.canWrite() && messages > 0 && chat.record().messages.size() < 20 && monkey_.below(4) != 0) {
        chat.regenerate(messages - 1);
    }
    if (!chat.isReplying() && !(chat.isLive() && chat.length() < 200 && chat.send(story))) {
        chat.startNew();
        chat.send("Repeat: owl, river");
    }
}

void Soak::pressRunButton() {
    auto buttons = rig_.window.findChildren<QAbstractButton*>(QRegularExpression("Run$"));
    buttons.removeIf([](const QAbstractButton* button) { return !button->isVisible(); });
    if (!buttons.isEmpty()) {
        monkey_.oneOf(buttons)->click();
    }
}

/// What takes several steps in the right order, and so would seldom come about by chance.
void Soak::actWithPurpose() {
    Conversation& chat = rig_.bench.conversation;
    const std::uint32_t length = chat.length();
    switch (monkey_.below(10)) {
    case 0:
        rig_.bench.opener.open(monkey_.oneOf(QStringList{"sample", "sample-base", endless_.folder.path(),
                                                         endless_.folder.path(), "/no/such/model"}));
        break;
    case 1:
        chooseTheme(monkey_.oneOf(std::array{ThemeChoice::Light, ThemeChoice::Dark}));
        break;
    case 2:
        chat.edits().apply(monkey_.oneOf(std::array{headEdit(1, 0), layerEdit(2, 0.5F), windowEdit(16, 4),
                                                    hidingEdit({2, 5}), steeringEdit(1, "owl", "fig", 2)}));
        break;
    case 3:
        if (chat.isLive() && length > 1) {
            chat.branch(1 + monkey_.below(length - 1), 40 + monkey_.below(200));
        }
        break;
    case 4:
        if (chat.isLive() && length > 0) {
            chat.edit(monkey_.below(std::ssize(chat.shown()->messages)), "Sort: pear, apple, fig");
        }
        break;
    case 5:
    case 6:
        if (length > 0) {
            rig_.bench.inspector.pick(monkey_.below(length));
        }
        break;
    default:
        pressRunButton();
    }
}

void Soak::act() {
    monkey_.below(12) == 0 && !monkey_.isInMenuOrDialog() ? actWithPurpose() : monkey_.act();
    runEvents();
}

void Soak::run(int actions) {
    Conversation& chat = rig_.bench.conversation;
    qsizetype stop = -1;
    for (int done = 0; done < actions && !QTest::currentTestFailed(); ++done) {
        if (const qsizetype due = done * stops_.size() / actions; due != stop) {
            stop = due;
            visit(stops_.at(stop));
        }
        for (int tries = 0; !chat.isReplying(); ++tries) {
            QVERIFY2(tries < 3, qPrintable("no reply can be started: " + rig_.notice()));
            if (tries == 1) {
                // It may have left a context too small for any question.
                restoreSettings();
            }
            startReply();
        }
        act();
        if (monkey_.below(40) == 0) {
            chat.stop();
            for (int idle = 0; idle < 8; ++idle) {
                QTest::qWait(10);
                act();
            }
        }
    }
}

void Soak::waitForEngine() {
    rig_.settle();
    const auto isDone = std::make_shared<bool>();
    rig_.bench.engine.compute(
        "soak", JobPace::Long, rig_.bench.conversation.transcript(), &listener_,
        [](JobContext&) { return true; }, [isDone](const auto&) { *isDone = true; });
    QVERIFY2(QTest::qWaitFor([&] { return *isDone; }, 120'000), "the engine hangs");
    rig_.settle();
    runEvents();
}

Holdings Soak::rest() {
    Workbench& bench = rig_.bench;
    Conversation& chat = bench.conversation;
    visit(stops_.front());
    rig_.window.showNormal();
    rig_.window.resize(1440, 900);
    chooseTheme(ThemeChoice::Dark);
    forgetResults(bench);
    if (auto* stage = rig_.window.findChild<GuideStage*>()) {
        forgetResults(stage->bench());
    }
    restoreSettings();
    chat.send(story);
    for (const Stop& stop : std::as_const(stops_)) {
        visit(stop);
        waitForEngine();
    }
    forgetUndoHistory(rig_.window);
    levelCaches();
    Holdings held = presentHoldings();
    bench.opener.open(endless_.folder.path());
    return held;
}

} // namespace lamella::test
