#include "analysis/best_of_export.h"
#include "analysis/scoring.h"
#include "hub/hub.h"
#include "support/suite.h"

#include <nlohmann/json.hpp>

#include <numeric>
#include <random>
#include <sstream>

using namespace lamella;

namespace {

class BestOfTest : public QObject {
    Q_OBJECT

    const std::shared_ptr<const Model> sample_ = Model::open(locateModel("sample"));
    const SessionOptions device_{.device = "cpu", .threads = 1};
    const Tokens prompt_ = sample_->chatPrompt(std::vector<Message>{{"user", "Sort: pear, apple, fig"}}).ids;
    const GenerationOptions hot_{.sampling = {.temperature = 2.5F, .topK = 20, .seed = 7}, .maxTokens = 10};

    static SampledAnswer answerOf(Tokens tokens, std::string text, double each, double ratio = 0) {
        const std::size_t length = tokens.size();
        return {std::move(tokens), std::move(text), std::vector(length, each), std::vector(length, ratio),
                StopReason::EndToken};
    }

    /// Short and unlikely; long and fluent; the reward's favourite; a duplicate; the first's text again.
    const SampledAnswers written_{answerOf({1}, "=1+1", -2), answerOf({2, 3, 4, 5}, "b", -1, -1),
                                  answerOf({6, 7}, "c\n\"d\"", -3, 5), answerOf({2, 3, 4, 5}, "b", -1, -1),
                                  answerOf({8, 9}, "=1+1", -4, 1)};

private slots:
    void eachAnswerIsWhatItsSeedWritesAlone() {
        Session session(sample_, device_);
        Sequence sequence;
        std::uint64_t mostPages = 0;
        std::pair<std::uint64_t, std::uint64_t> reported;
        const SampledAnswers answers = sampleAnswers(
            session, sequence, prompt_, 40, hot_, {[&](auto done, auto total) {
                reported = {done, total};
            }},
            [&](const SampledAnswers&) { mostPages = std::max(mostPages, session.memory().plan.pages); });
        QVERIFY(reported.first == 400 && reported.second == 400);
        QCOMPARE(mostPages, 1 + Session::batchRows);
        QCOMPARE(session.memory().plan.pages, 1U);
        QVERIFY(std::ranges::any_of(answers, &SampledAnswer::isCutOff));
        QVERIFY(!std::ranges::all_of(answers, &SampledAnswer::isCutOff));
        GenerationOptions options = hot_;
        for (const SampledAnswer& answer : answers) {
            Generation alone(session, sequence, prompt_, options);
            while (alone.next()) {
            }
            QVERIFY(std::ranges::equal(alone.written(), answer.tokens));
            QVERIFY(alone.text() == answer.text && alone.stopReason() == answer.stopReason);
            ++options.sampling.seed;
        }
    }

    void likelihoodsAreTheModelsOwnAtAnyTemperature() {
        Session session(sample_, {.device = "cpu", .threads = 1, .exact = true});
        Sequence sequence;
        for (const SampledAnswer& answer : sampleAnswers(session, sequence, prompt_, 4, hot_)) {
            Tokens whole = prompt_;
            whole.insert(whole.end(), answer.tokens.begin(), answer.tokens.end());
            const std::vector<double> logs = scoreTokens(session, sequence, whole).logProbabilities;
            const double expected = std::accumulate(logs.end() - answer.tokens.size(), logs.end(), 0.0);
            QVERIFY(std::abs(answer.logProbability() - expected) < 1e-3);
        }
    }

    void aModelAgainstItselfRewardsNothing() {
        Session session(sample_, device_);
        Sequence sequence;
        SampledAnswers answers =
            sampleAnswers(session, sequence, prompt_, 6, {.sampling = {.temperature = 4}, .maxTokens = 10});
        QVERIFY(!canJudge(Judge::Reward, answers, {}));
        Sequence fresh;
        setLogRatios(answers, {readAnswers(session, sequence, prompt_, answers),
                               readAnswers(session, fresh, prompt_, answers)});
        const AnswerRanking ranking = rankAnswers(Judge::Reward, answers, {});
        QCOMPARE(ranking.scores, std::vector<double>(6));
        QVERIFY(!ranking.winner);
        LAMELLA_VERIFY_ERROR(preferencePairs("", answers, ranking), "prefers no one answer");
    }

    void aCancelledOrImpossibleRunFreesItsForks() {
        Session session(sample_, {.device = "cpu", .threads = 1, .context = 64});
        Sequence sequence;
        std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, sampleAnswers(session, sequence, prompt_, 8, hot_, {.stop = stop.get_token()},
                                     [&](const SampledAnswers&) { stop.request_stop(); }));
        QCOMPARE(session.memory().plan.pages, 1U);
        LAMELLA_VERIFY_ERROR(sampleAnswers(session, sequence, Tokens(64, 5), 2, hot_), "fills the context");
        LAMELLA_VERIFY_ERROR(sampleAnswers(session, sequence, prompt_, 2, {.maxTokens = 0}),
                             "at least one token");
        LAMELLA_VERIFY_ERROR(sampleAnswers(session, sequence, prompt_, 0, hot_), "Ask for 1 to 1,024");
        for (const SampledAnswer& answer : sampleAnswers(session, sequence, Tokens(62, 5), 3, hot_)) {
            QVERIFY(answer.tokens.size() <= 2 && answer.stopReason);
        }
    }

    void eachJudgeHasItsOwnWinner() {
        const std::vector<AnswerRanking> rankings = rankByEachJudge(written_, {.beta = 0.5, .picks = {4, 3}});
        QCOMPARE(rankings[0].scores, (std::vector<double>{-2, -4, -6, -4, -8}));
        QCOMPARE(rankings[1].scores, (std::vector<double>{-2, -1, -3, -1, -4}));
        QCOMPARE(rankings[2].scores, (std::vector<double>{0, -2, 5, -2, 1}));
        QCOMPARE(rankings[3].places, (std::vector<std::uint32_t>{3, 2, 3, 2, 1}));
        const std::array winners{0U, 1U, 2U, 4U};
        QVERIFY(std::ranges::equal(rankings, winners, {}, &AnswerRanking::winner));
        QCOMPARE(rankings[1].order, (std::vector<std::uint32_t>{1, 0, 2, 4}));
        QCOMPARE(rankings[0].lengthCorrelation.value(), -1 / std::sqrt(95.0));
        QCOMPARE(rankByEachJudge(written_, {}).size(), 3U);
        LAMELLA_VERIFY_ERROR(rankAnswers(Judge::Hand, written_, {.picks = {5}}), "no answer 5");
    }

    void placesFollowScoresWhateverTheAnswers() {
        std::mt19937 random(11);
        for (int round = 0; round < 200; ++round) {
            SampledAnswers answers(1 + random() % 9);
            for (SampledAnswer& answer : answers) {
                const TokenId id = random() % 4;
                answer = answerOf(Tokens(1 + random() % 3, id), "", -1.0 - id);
            }
            for (const AnswerRanking& ranking : rankByEachJudge(answers, {.picks = {0}})) {
                for (std::size_t index = 0; index < answers.size(); ++index) {
                    const auto better = std::ranges::count_if(ranking.order, [&](std::uint32_t other) {
                        return ranking.scores[other] > ranking.scores[index];
                    });
                    QCOMPARE(ranking.places[index], better + 1);
                }
                QVERIFY(std::abs(ranking.lengthCorrelation.value_or(0)) <= 1 + 1e-12);
            }
        }
    }

    void pairsSetTheWinnerAgainstEachOtherTextOnce() {
        const auto linesOf = [&](const PairPrompt& prompt, Judge judge) {
            std::istringstream text(preferencePairs(prompt, written_, rankAnswers(judge, written_, {})));
            std::vector<nlohmann::json> lines;
            for (std::string line; std::getline(text, line);) {
                lines.push_back(nlohmann::json::parse(line));
            }
            return lines;
        };
        const auto raw = linesOf("Once", Judge::Likelihood);
        QCOMPARE(raw.size(), 2U);
        QVERIFY(raw[0]["prompt"] == "Once" && raw[0]["chosen"] == "=1+1" && raw[0]["rejected"] == "c\n\"d\"");
        QVERIFY(raw[1]["rejected"] == "b" && raw[1]["score_rejected"] == -4);

        Model withSystem = *sample_;
        withSystem.systemPrompt = "Be brief.";
        const auto chat = linesOf(chatAsSeen(withSystem, {{"user", "Hi"}}), Judge::PerToken).front();
        QCOMPARE(chat["prompt"].dump(),
                 R"([{"content":"Be brief.","role":"system"},{"content":"Hi","role":"user"}])");
        QCOMPARE(chat["chosen"].dump(), R"([{"content":"b","role":"assistant"}])");

        const SampledAnswers same{written_[1], written_[3]};
        LAMELLA_VERIFY_ERROR(preferencePairs("", same, rankAnswers(Judge::Likelihood, same, {})), "the same");
    }

    void theTableKeepsAFormulaAsText() {
        const std::string text = answerTable(written_, 100, {}).text();
        QVERIFY(text.starts_with("answer,seed,text,tokens,cut_off,duplicate_of,likelihood_score,"));
        QVERIFY2(text.find("\n0,100,\"'=1+1\",1,false,,-2,1,") != std::string::npos, text.c_str());
        QVERIFY(text.find("\n3,103,\"b\",4,false,1,-4,2,") != std::string::npos);
    }
};

} // namespace

LAMELLA_SUITE(BestOfTest);
#include "best_of_test.moc"
