#include "chat_rig.h"
#include "support/suite.h"

#include "chat/alternatives_card.h"
#include "chat/growing_text.h"
#include "session/generation.h"

#include <QApplication>
#include <QCheckBox>
#include <QDialog>
#include <QPushButton>

#include <cmath>

using namespace lamella;
using test::ChatRig;
using test::story;

class ChatBranchesTest : public QObject {
    Q_OBJECT

    static AlternativesCard* hover(ChatRig& rig, std::uint32_t token) {
        auto* card = rig.window.findChild<AlternativesCard*>("hover");
        QTest::mouseMove(
            rig.window.windowHandle(),
            rig.view().viewport()->mapTo(&rig.window, rig.view().tokenRect(token).center().toPoint()));
        const auto isFilled = [card] {
            return card->isVisible() && card->accessibleDescription().contains("Entropy");
        };
        return QTest::qWaitFor(isFilled, 60'000) ? card : nullptr;
    }

    /// The model's own continuation of the first `count` tokens.
    static Tokens greedyAfter(const Transcript& chat, std::size_t count) {
        Session session(chat.model, {});
        Sequence sequence;
        Generation direct(session, sequence,
                          {chat.tokens.begin(), chat.tokens.begin() + static_cast<std::ptrdiff_t>(count)},
                          {.sampling = {.temperature = 0}});
        while (direct.next()) {
        }
        return direct.tokens();
    }

private slots:
    void anAlternativeStartsABranchAndTheFirstStays() {
        ChatRig rig;
        rig.send("Sort: pear, apple, fig");
        const Transcript first = rig.transcript();
        const auto word = static_cast<std::uint32_t>(first.turns.back().contentBegin + 2);
        AlternativesCard* card = hover(rig, word);
        QVERIFY(card != nullptr && card->accessibleName().contains(QString("id %1").arg(first.tokens[word])));
        const TokenId second = rig.chat().reader().scoreAt(word)->alternatives[1].id;
        QTest::mouseClick(card, Qt::LeftButton, {}, card->rowRect(1).center().toPoint());
        rig.settle();
        const Tokens branch = rig.transcript().tokens;
        QCOMPARE(sharedLength(branch, first.tokens), word);
        QCOMPARE(branch[word], second);
        QCOMPARE(branch, greedyAfter(rig.transcript(), word + 1));
        QVERIFY(!card->isVisible());
        QCOMPARE(rig.bench.selection.token(), word - 1);

        rig.use(TurnAction::PreviousBranch);
        QCOMPARE(rig.transcript().tokens, first.tokens);
        QCOMPARE(rig.transcript().written, first.written);
        rig.press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(rig.transcript().tokens, branch);
    }

    void aBranchInAQuestionIsFinishedAndThenAnswered() {
        ChatRig rig;
        rig.send("Sort: pear, apple, fig");
        const auto word = static_cast<std::uint32_t>(rig.transcript().turns.front().contentEnd - 1);
        rig.chat().branch(word, rig.transcript().model->endTokens.front());
        rig.settle();
        QCOMPARE(rig.transcript().messages.front().content, "Sort: pear, apple,");
        QCOMPARE(rig.transcript().notes.front().branches, 2U);
        QVERIFY(isReply(rig.transcript().turns.back()) && rig.transcript().written.back());
    }

    void editingAndRegeneratingKeepEveryVersionAndTheDraft() {
        ChatRig rig;
        rig.send("Sort: pear, apple");
        const std::string firstReply = rig.lastText();
        rig.send("Repeat: owl, river");
        const Tokens both = rig.transcript().tokens;
        rig.type("unsent");
        rig.use(TurnAction::Edit, 0);
        QTest::keyClicks(rig.window.focusWidget(), ", fig");
        rig.press(Qt::Key_Return);
        rig.settle();
        QCOMPARE(rig.transcript().messages.size(), 2U);
        QCOMPARE(rig.transcript().messages.front().content, "Sort: pear, apple, fig");
        QVERIFY(rig.lastText() != firstReply);
        QCOMPARE(rig.draft(), "unsent");

        rig.press(Qt::Key_R, Qt::ControlModifier);
        rig.settle();
        QCOMPARE(rig.transcript().notes.back().branch, 1U);
        rig.use(TurnAction::PreviousBranch, 0);
        QCOMPARE(rig.transcript().tokens, both);

        rig.press(Qt::Key_E, Qt::ControlModifier);
        rig.press(Qt::Key_Escape);
        QCOMPARE(rig.window.findChild<QTextEdit*>("message")->toPlainText(), "unsent");
    }

    void everyTokenGetsTheModelsOwnProbabilityAndEntropy() {
        ChatRig rig;
        rig.send(story);
        QVERIFY(hover(rig, 2) != nullptr);
        rig.choose("tint", {"Entropy"});
        const Transcript& chat = rig.transcript();
        Session session(chat.model, {});
        Sequence sequence;
        for (std::uint32_t token = 1; token < chat.tokens.size(); ++token) {
            const auto logits = session.predict(sequence, std::span(chat.tokens).first(token));
            const double total = logSumExp(logits);
            double bits = 0;
            for (const float logit : logits) {
                bits -= std::exp(logit - total) * (logit - total) / std::log(2);
            }
            const TokenScore* score = rig.chat().reader().scoreAt(token);
            QVERIFY(score != nullptr);
            // One pass has a row for each token, and the other many, so they round differently.
            QVERIFY(std::abs(score->probability - std::exp(logits[chat.tokens[token]] - total)) < 0.02);
            QVERIFY(std::abs(rig.view().tint().of(token) - std::min(bits / 8, 1.0)) < 0.02);
        }
        rig.choose("tint", {"Probability"});
        QCOMPARE(rig.view().tint().of(5),
                 -std::log10(std::max<double>(rig.chat().reader().scoreAt(5)->probability, 1e-3)) / 3);
        rig.choose("tint", {"Attention"});
        const auto weights = rig.bench.inspector.inspection()
                                 ->trace.at(Tap::Pattern, rig.bench.selection.layer())
                                 .row(rig.bench.selection.head());
        QCOMPARE(rig.view().tint().of(3), std::sqrt(double{weights[3]}));
    }

    void aSystemPromptAppliesFromTheNextReply() {
        ChatRig rig;
        rig.send("Sort: pear, apple");
        rig.choose("chat-menu", {"System prompt"});
        QTest::keyClicks(rig.window.findChild<QTextEdit*>("system"), "Be brief");
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
        rig.window.activateWindow();
        rig.use(TurnAction::Regenerate);
        QCOMPARE(rig.transcript().textOf(rig.transcript().turns.front()), "Be brief");
        rig.use(TurnAction::PreviousBranch);
        QCOMPARE(rig.transcript().turns.front().role, "user");
    }

    void aChatModelCanContinuePlainText() {
        ChatRig rig;
        rig.choose("settings", {"Context", "64"});
        rig.click("Greedy");
        rig.window.findChild<QCheckBox*>("completion")->click();
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
        rig.window.activateWindow();
        rig.send("The red key");
        QVERIFY(!rig.transcript()
                     .model->tokenizer.decode(rig.transcript().tokens)
                     .starts_with("<|begin|><|im_start|>"));
        QVERIFY(rig.transcript().written[rig.transcript().turns.front().contentEnd]);
    }

    void aPastedReplyIsInspectedAsWritten() {
        ChatRig rig;
        rig.send(story);
        rig.choose("chat-menu", {"Paste a reply"});
        auto* dialog = rig.window.findChild<QDialog*>();
        dialog->findChild<QTextEdit*>("reply")->setPlainText("The blue key opens the garden.");
        dialog->findChildren<QPushButton*>().back()->click();
        rig.settle();
        const Transcript& chat = rig.transcript();
        QCOMPARE(chat.textOf(chat.turns.back()), "The blue key opens the garden.");
        QCOMPARE(chat.notes.back().branches, 2U);
        const auto garden = static_cast<std::uint32_t>(chat.turns.back().contentEnd - 2);
        rig.bench.inspector.pick(garden);
        rig.settle();
        QCOMPARE(rig.bench.inspector.inspection()->trace.position, garden - 1);
        QVERIFY(test::shownText(rig.window.chat()).contains("was given"));
    }

    void aStoppedReplyGoesOnWhereItWas() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        ChatRig rig(endless.folder.path());
        rig.startReply(story);
        rig.chat().startNew();
        rig.chat().open(rig.bench.chats.flush() ? rig.bench.chats.names().front() : QString());
        rig.settle();
        const Tokens stopped = rig.transcript().tokens;
        QVERIFY(rig.transcript().written.back());
        rig.chat().resume();
        rig.settle();
        QCOMPARE(rig.transcript().tokens.size(), rig.chat().context());
        QCOMPARE(sharedLength(stopped, rig.transcript().tokens), stopped.size());
        QCOMPARE(rig.chat().record().messages.size(), 2U);
    }

    void enterBelongsToAnInputMethodInTheMiddleOfAWord() {
        ChatRig rig;
        rig.type("a");
        QInputMethodEvent composing("zhong", {});
        QApplication::sendEvent(rig.window.focusWidget(), &composing);
        rig.press(Qt::Key_Return);
        QVERIFY(rig.transcript().messages.empty());
        QInputMethodEvent commit;
        commit.setCommitString("中文");
        QApplication::sendEvent(rig.window.focusWidget(), &commit);
        rig.press(Qt::Key_Return);
        QCOMPARE(rig.transcript().messages.front().content, "a中文");
    }
};

LAMELLA_SUITE(ChatBranchesTest);
#include "chat_branches_test.moc"
