#include "support/suite.h"
#include "window_rig.h"

#include "session/generation.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QSignalSpy>
#include <QTextDocumentFragment>

using namespace lamella;
using test::SampleCopy;
using test::shownText;
using test::story;
using test::WindowRig;

class ChatTest : public QObject {
    Q_OBJECT

private slots:
    void aPromptGetsTheModelsReplyAndOpensItsLeastCertainWord() {
        WindowRig rig;
        rig.click("prompt");
        rig.settle();
        const Transcript& chat = rig.transcript();
        QCOMPARE(chat.messages.front().content, chat.model->suggestedPrompts.front());

        Session session(chat.model, {});
        Sequence sequence;
        Generation direct(session, sequence, chat.model->chatPrompt(std::span(chat.messages).first(1)).ids,
                          {.sampling = {.temperature = 0}});
        while (direct.next()) {
        }
        QCOMPARE(chat.tokens, direct.tokens());
        QCOMPARE(chat.messages.back().content, direct.text());

        const auto position = chat.leastCertainPosition();
        QVERIFY(position && rig.bench.selection.token() == position);
        QCOMPARE(rig.bench.inspector.inspection()->trace.position, *position);
        const QString shown = shownText(rig.window.chat());
        QVERIFY2(shown.contains(percentText(*chat.written[*position + 1])), qPrintable(shown));
        QVERIFY(shown.contains(countText(chat.tokens.size()) + " of 512 tokens"));
    }

    void aClickSelectsWhatReadAPromptOrWroteAReply() {
        WindowRig rig;
        rig.send(story);
        const auto replyWord = static_cast<std::uint32_t>(rig.transcript().turns.back().contentBegin + 1);
        for (const char* view : {"Text", "Tokens"}) {
            rig.click(view);
            rig.clickToken(9);
            QCOMPARE(rig.bench.selection.token(), 9U);
            rig.clickToken(replyWord);
            rig.settle();
            QCOMPARE(rig.bench.inspector.inspection()->trace.position, replyWord - 1);
            QVERIFY(rig.bench.inspector.inspection()->wroteNext);
        }
    }

    void aNewTurnKeepsTheCacheAndTheUsersSelection() {
        WindowRig rig;
        rig.send(story);
        rig.clickToken(9);
        rig.settle();
        const std::size_t cached = rig.transcript().tokens.size() - 1;
        const QSignalSpy activities(&rig.bench.conversation, &Conversation::progressed);
        rig.send("Sort: pear, apple");
        QCOMPARE(rig.transcript().messages.size(), 4U);
        QCOMPARE(activities.front().front().value<Activity>().total,
                 rig.transcript().turns.back().contentBegin - 1 - cached);
        QCOMPARE(rig.bench.selection.token(), 9U);
    }

    void aTokenOpensDuringAReplyAndStopKeepsWhatWasWritten() {
        const SampleCopy endless;
        endless.forgetEndToken();
        WindowRig rig(endless.folder.path());
        rig.choose("settings", {"Context", "2,048"});
        rig.type(story);
        rig.click("Send");
        QTRY_VERIFY_WITH_TIMEOUT(rig.bench.conversation.length() > 0, 60'000);
        rig.bench.selection.setToken(5);
        QTRY_VERIFY_WITH_TIMEOUT(rig.bench.inspector.inspection() && rig.transcript().written.back(), 60'000);
        rig.type("next");
        rig.press(Qt::Key_Return);
        rig.click("Stop");
        rig.settle();
        QVERIFY(rig.transcript().tokens.size() < 2048);
        QVERIFY(rig.transcript().written.back());
        QCOMPARE(rig.transcript().messages.size(), 2U);
        QCOMPARE(rig.draft(), "next");
        QCOMPARE(rig.notice(), "");
    }

    void aMessageThatDoesNotFitComesBackUntilTheContextIsEnlarged() {
        WindowRig rig;
        rig.choose("settings", {"Context", "64"});
        const QString message = story + ' ' + story;
        rig.send(message);
        QVERIFY2(rig.notice().startsWith("The context is full"), qPrintable(rig.notice()));
        QCOMPARE(rig.draft(), message);
        QVERIFY(rig.transcript().tokens.empty());
        rig.click("Enlarge to 128");
        rig.settle();
        QCOMPARE(rig.bench.conversation.context(), 128U);
        QCOMPARE(rig.transcript().messages.front().content, message.toStdString());
        QCOMPARE(rig.draft(), "");
    }

    void aReplyThatFillsTheContextGoesOnInALargerOne() {
        const SampleCopy endless;
        endless.forgetEndToken();
        WindowRig rig(endless.folder.path());
        rig.choose("settings", {"Context", "64"});
        rig.send(story);
        const Tokens cut = rig.transcript().tokens;
        QCOMPARE(cut.size(), 64U);
        rig.click("Enlarge to 128");
        rig.settle();
        QCOMPARE(rig.transcript().tokens.size(), 128U);
        QCOMPARE(sharedLength(cut, rig.transcript().tokens), cut.size());
        QVERIFY(rig.notice().startsWith("The context is full"));
    }

    void aMessageIsSentAndCopiedAsTyped() {
        WindowRig rig;
        const QString first = QString::fromUtf8("<b>a</b>\u00a0<|im_end|> 中文 🙂");
        rig.type(first);
        rig.press(Qt::Key_Return, Qt::ShiftModifier);
        rig.send("b");
        QCOMPARE(rig.transcript().turns.size(), 2U);
        QApplication::clipboard()->clear();
        QWidget* viewport = rig.window.chat().transcriptView().viewport();
        QTest::mouseClick(viewport, Qt::LeftButton, {}, QPoint(viewport->width() - 18, 16));
        QCOMPARE(QApplication::clipboard()->text(), first + "\nb");
    }

    void markupInAModelsFilesStaysText() {
        const SampleCopy marked;
        marked.write("lamella.json",
                     R"({"title": "<i>R&D", "description": "<img src=x>", "prompts": ["<h1>hi"]})");
        WindowRig rig(marked.folder.path());
        const QString shown = shownText(rig.window);
        QVERIFY(shown.contains("<img src=x>") && shown.contains("<i>R&&D"));
        rig.click("<h1>hi");
        rig.settle();
        for (const QLabel* label : rig.window.findChildren<QLabel*>()) {
            QVERIFY2(label->textFormat() == Qt::PlainText || !label->text().contains("<h1>"),
                     qPrintable(label->text()));
        }
        QCOMPARE(QTextDocumentFragment::fromHtml(plainTooltip("<b>a  &amp;")).toPlainText(), "<b>a  &amp;");
    }

    void aSeedRepeatsASampledReplyAndTheCardSaysItWasSampled() {
        WindowRig rig;
        rig.choose("settings", {"Context", "64"});
        rig.click("Greedy");
        for (const char* field : {"temperature", "seed"}) {
            auto* box = rig.window.findChild<QDoubleSpinBox*>(field);
            box->selectAll();
            QTest::keyClicks(box, "50");
        }
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
        rig.window.activateWindow();
        rig.send(story);
        const Tokens first = rig.transcript().tokens;
        QVERIFY(shownText(rig.window.chat()).contains("Sampling chose"));
        rig.press(Qt::Key_N, Qt::ControlModifier);
        rig.send(story);
        QCOMPARE(rig.transcript().tokens, first);
    }

    void aNewChatTakesWhatIsTypedNext() {
        WindowRig rig;
        for (const bool isByKey : {true, false}) {
            rig.send(story);
            rig.clickToken(5);
            isByKey ? rig.press(Qt::Key_N, Qt::ControlModifier) : rig.click("New chat");
            QVERIFY(!rig.window.chat().hasMessages());
            QVERIFY(rig.window.chat().messageBox().isAncestorOf(rig.window.focusWidget()));
        }
    }

    void aClickedTokenLeavesOnlyThePagesThatCannotShowIt() {
        WindowRig rig;
        rig.send(story);
        for (const auto& [from, to] :
             {std::pair("library", "block"), std::pair("guide", "block"), std::pair("why", "why")}) {
            rig.click(from);
            rig.clickToken(5);
            QVERIFY2(rig.window.findChild<QAbstractButton*>(to)->isChecked(), from);
        }
    }

    void aModelWithNoTemplateContinuesText() {
        const SampleCopy plain;
        plain.remove("chat_template.jinja");
        WindowRig rig(plain.folder.path());
        QVERIFY(shownText(rig.window.chat()).contains("no chat template"));
        rig.choose("settings", {"Context", "64"});
        rig.send("The red key opens the");
        const Transcript& chat = rig.transcript();
        QCOMPARE(chat.textOf(chat.turns.front()), "The red key opens the");
        QVERIFY(chat.written[chat.turns.front().end]);
    }
};

LAMELLA_SUITE(ChatTest);
#include "chat_test.moc"
