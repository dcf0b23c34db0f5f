#include "fault_layer/faults.h"
#include "support/suite.h"
#include "window_rig.h"

#include <QSignalSpy>

using namespace lamella;

/// The window and its engine on a Vulkan device that really returns errors.
class RecoveryTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t replyTokens = 40;
    /// So high a temperature makes each token depend on its own draw.
    static constexpr Sampling sampling{.temperature = 30, .seed = 1};

    std::optional<test::Faults> faults_;
    std::optional<test::WindowRig> rig_;
    /// A prompt that leaves little room in the cache's first page.
    SharedTranscript prompt_;
    Tokens undisturbed_;

    Engine& engine() { return rig_->bench.engine; }

    std::pair<Tokens, ReplyEnd> reply(const SharedTranscript& transcript) {
        Tokens written;
        std::optional<ReplyEnd> end;
        const QObject receiver;
        connect(&engine(), &Engine::wrote, &receiver, [&](Request, const ReplyPart& part) {
            for (const ScoredToken& token : part.tokens) {
                written.push_back(token.id);
            }
        });
        connect(&engine(), &Engine::replyEnded, &receiver, [&](Request, const ReplyEnd& how) { end = how; });
        engine().reply({transcript, sampling, replyTokens});
        [&] { QTRY_VERIFY_WITH_TIMEOUT(end, 120'000); }();
        return {written, end.value_or(ReplyEnd())};
    }

private slots:
    void initTestCase() {
        faults_.emplace();
        rig_.emplace(test::WindowRig::noModel);
        rig_->bench.opener.open("sample", "vulkan");
        rig_->settle();
        rig_->send(test::story);
        prompt_ = rig_->bench.conversation.transcript();
        QVERIFY(prompt_->tokens.size() < 64 && prompt_->tokens.size() + replyTokens > 64);
        const auto [written, end] = reply(prompt_);
        QCOMPARE(end.ending, Ending::Length);
        undisturbed_ = written;
    }

    void cleanup() { faults_->disarm(); }

    void cleanupTestCase() {
        rig_.reset();
        faults_.reset();
    }

    void aReplyKeepsItsSeedAndItsLimit_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<int>("call");
        QTest::newRow("lost at once") << "submit" << 1;
        QTest::newRow("lost in a wait") << "wait" << 15;
        QTest::newRow("no room for a page") << "memory" << 1;
    }

    void aReplyKeepsItsSeedAndItsLimit() {
        QFETCH(QString, kind);
        QFETCH(int, call);
        faults_->arm(kind, call, call);
        const auto [written, end] = reply(prompt_);
        QVERIFY(faults_->struck());
        QCOMPARE(end.error, "");
        QCOMPARE(end.ending, Ending::Length);
        QCOMPARE(written, undisturbed_);
    }

    void aTokenStillOpens() {
        faults_->arm("wait", 1, 1);
        rig_->bench.selection.setToken(5);
        rig_->settle();
        QVERIFY(faults_->struck());
        QCOMPARE(rig_->bench.inspector.inspection()->trace.position, 5U);
        QCOMPARE(rig_->notice(), "");
    }

    void aPagesJobRunsAgain() {
        faults_->arm("submit", 1, 1);
        std::optional<TokenId> likeliestNext;
        engine().compute(
            "test", JobPace::Long, prompt_, this,
            [](JobContext& job) {
                Sequence fork = job.sequence;
                const auto question =
                    std::span(job.transcript.tokens).first(job.transcript.tokens.size() - 1);
                return likeliest(job.session.predict(fork, question), 1).front().id;
            },
            [&](const std::shared_ptr<const TokenId>& id) { likeliestNext = *id; });
        QTRY_VERIFY_WITH_TIMEOUT(likeliestNext, 120'000);
        QVERIFY(faults_->struck());
        QCOMPARE(*likeliestNext, prompt_->tokens.back());
    }

    void aLastingFailureKeepsTheTextAndTryingAgainFinishesIt() {
        Conversation& chat = rig_->bench.conversation;
        const std::string whole = chat.shown()->messages.back().content;
        QSignalSpy notices(&chat, &Conversation::noticed);
        faults_->arm("submit", 6, test::Faults::lasting);
        chat.regenerate(chat.shown()->messages.size() - 1);
        rig_->settle();
        const std::string part = chat.shown()->messages.back().content;
        QVERIFY2(!part.empty() && part != whole && whole.starts_with(part), part.c_str());
        QCOMPARE(notices.size(), 1);
        QVERIFY2(rig_->notice().contains("could not reply") && rig_->notice().contains("device failed"),
                 qPrintable(rig_->notice()));

        faults_->disarm();
        rig_->click("Try again");
        rig_->settle();
        QCOMPARE(chat.shown()->messages.back().content, whole);
    }
};

LAMELLA_SUITE(RecoveryTest);
#include "recovery_test.moc"
