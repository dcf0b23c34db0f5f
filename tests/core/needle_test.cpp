#include "analysis/needle_results.h"
#include "hub/hub.h"
#include "support/suite.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

using namespace lamella;

class NeedleTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Model> model_ = Model::open(locateModel("sample"));

    std::shared_ptr<const Model> withoutTemplate() const {
        auto base = std::make_shared<Model>(*model_);
        base->chatTemplate.reset();
        return base;
    }

    NeedleResults run(const std::vector<NeedleCase>& cases, const NeedleWatch& watch = {}) const {
        Session session(model_, {.device = "cpu", .context = 1024, .exact = true});
        Sequence sequence;
        NeedleResults results;
        runNeedles(
            session, sequence, NeedlePlan(model_, cases),
            {[&](NeedleResult result) { results.add(std::move(result)); }, watch.progress, watch.pause});
        return results;
    }

    static std::size_t occurrences(const std::string& text, const std::string& word) {
        return QString::fromStdString(text).count(QString::fromStdString(word));
    }

private slots:
    void listsAreReadAsPeopleTypeThem() {
        QCOMPARE(parseNeedleLengths(" 4k,256  1024, 1K,\r\n"), (std::vector<std::uint32_t>{256, 1024, 4096}));
        QCOMPARE(parseNeedleDepths("1, 12.5%,0 .5"), (std::vector<double>{0, 0.125, 0.5, 1}));
        LAMELLA_VERIFY_ERROR(parseNeedleLengths("1,024"), "no comma inside");
        LAMELLA_VERIFY_ERROR(parseNeedleLengths("32,064"), "'064' is not a length");
        LAMELLA_VERIFY_ERROR(parseNeedleLengths("2M"), "from 32 to 1M");
        LAMELLA_VERIFY_ERROR(parseNeedleLengths(" , "), "1 to 16 lengths, not 0");
        for (const char* depth : {"50", "101%", "-0.1", "nan", "inf", "%", "0.5x"}) {
            LAMELLA_VERIFY_ERROR(parseNeedleDepths(depth), "is not a depth");
        }
    }

    void theUsualLengthsCrossTheTrainedOne() {
        for (const std::uint32_t trained : {512U, 2048U, 8192U, 40'960U, 131'072U}) {
            const ModelSpec spec{.trainedContext = trained};
            const auto lengths = needleLengthsUpTo(needleLengthPastTraining(spec), spec);
            QVERIFY(std::ranges::binary_search(lengths, trained));
            QVERIFY(lengths.front() < trained && lengths.back() >= 2 * trained && lengths.size() <= 8);
        }
    }

    void aReplyCountsOnlyIfItNamesTheAnswerFirst() {
        const NeedleStory story{.answer = "barn", .wrongAnswers = {"shed"}};
        for (const char* reply : {" barn.", " **Barn**", " door to the barn"}) {
            QVERIFY2(story.isAnsweredBy(reply), reply);
        }
        for (const char* reply :
             {"", " barnyard.", " shed and the barn.", " door. The barn", " door\nbarn"}) {
            QVERIFY2(!story.isAnsweredBy(reply), reply);
        }
    }

    void noPlaceInTheListOfRoomsIsFavoured() {
        std::set<std::size_t> places;
        for (std::uint32_t trial = 0; trial < needleRooms; ++trial) {
            const NeedleStory story = needleStory(2, trial, 7);
            places.insert(occurrences(story.rooms.substr(0, story.rooms.find(story.facts[1])), "."));
        }
        QCOMPARE(places.size(), needleRooms);
    }

    void everyPromptFillsItsLengthAndHoldsItsFactsOnce() {
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            const auto model = round % 2 == 0 ? model_ : withoutTemplate();
            const auto draw = [&random](std::uint32_t count) {
                return static_cast<std::uint32_t>(random() % count);
            };
            const NeedleCase asked{1 + draw(2), 160 + draw(2000), draw(9) / 8.0, draw(mostNeedleTrials)};
            const NeedlePrompt prompt = NeedlePlan(model, {&asked, 1}, random()).promptAt(0);
            const auto size = static_cast<double>(prompt.ids.size());
            QVERIFY(size + needleReplyTokens <= asked.length && size + needleReplyTokens + 20 > asked.length);
            const std::string text = model->tokenizer.decode(prompt.ids);
            QVERIFY(text.ends_with(prompt.story.lead));
            QCOMPARE(prompt.turns.back().end, prompt.ids.size());
            QCOMPARE(occurrences(text, " " + prompt.story.answer + "."), 1U);
            QCOMPARE(model->tokenizer.decode(prompt.answer), " " + prompt.story.answer);
            QCOMPARE(prompt.facts.size(), asked.facts);
            for (std::size_t fact = 0; fact < asked.facts; ++fact) {
                const Range at = prompt.facts[fact];
                const std::string held =
                    model->tokenizer.decode(std::span(prompt.ids).first(at.end).subspan(at.begin));
                QCOMPARE(QString::fromStdString(held).trimmed().toStdString(), prompt.story.facts[fact]);
            }
            // The story and the template take the rest.
            constexpr double slack = 100;
            QVERIFY(std::abs(prompt.facts[0].begin - asked.depth * size) < slack);
            const double apart = std::abs(1.0 * prompt.facts.back().begin - prompt.facts[0].begin);
            QVERIFY(asked.facts == 1 || std::abs(apart - size / 2) < slack);
        }
    }

    void aLengthThatCannotHoldTheStoryIsRefused() {
        const NeedleCase asked{.facts = 2, .length = 64};
        LAMELLA_VERIFY_ERROR(NeedlePlan(model_, {&asked, 1}), "A length of 64 is too short");
    }

    void eachSharedStartIsReadOnceAndChangesNoAnswer() {
        for (const std::uint32_t facts : {1U, 2U}) {
            const NeedleGrid grid{{128, 256, 384}, {0, 0.3, 0.5, 1}, facts, 2};
            const NeedlePlan plan(model_, grid.cases());
            std::set<Tokens> starts;
            for (std::size_t index = 0; index < plan.size(); ++index) {
                const Tokens ids = plan.promptAt(index).ids;
                for (auto end = ids.begin(); end != ids.end();) {
                    starts.emplace(ids.begin(), ++end);
                }
            }
            const NeedleResults together = run(grid.cases());
            std::size_t read = 0;
            for (const NeedleCase& asked : grid.cases()) {
                read += together.find(asked)->readTokens;
            }
            // Sentences that differ may still begin with the same word or two.
            QVERIFY2(read >= starts.size() && read <= starts.size() + 2 * plan.size(),
                     qPrintable(QString("%1 for %2").arg(read).arg(starts.size())));
            QVERIFY(std::abs(1.0 * plan.cost().readTokens - read) < 0.1 * read);
            QVERIFY(read < 0.7 * plan.cost().promptTokens);

            const NeedleCase asked{facts, 384, 0.5, 1};
            const NeedleResult alone = *run({asked}).find(asked);
            QCOMPARE(together.find(asked)->reply, alone.reply);
            QVERIFY(std::abs(std::log(together.find(asked)->probability / alone.probability)) < 1e-3);
        }
    }

    void theSampleFindsAFactUntilItsTrainedLength() {
        const NeedleGrid grid{{128, 1024}, {0.5, 0.75}, 1, 3};
        const NeedleResults results = run(grid.cases());
        QVERIFY(results.tallyByTraining(grid, model_->spec, false).found >= 5);
        QCOMPARE(results.tallyByTraining(grid, model_->spec, true).asked, 6U);
        QVERIFY(results.tallyByTraining(grid, model_->spec, true).found <= 1);

        const NeedleResult& result = *results.find({1, 128, 0.75, 0});
        QCOMPARE(result.reply, " " + result.story.answer + ".");
        QVERIFY(std::ranges::is_sorted(result.heads, std::greater(), &NeedleHead::share));
        const NeedleHead& first = result.heads.front();
        QVERIFY(first.share > 0.5 && result.facts[0].contains(first.favourite));
        QVERIFY(std::abs(std::accumulate(first.profile.begin(), first.profile.end(), 0.0) - 1) < 1e-4);
        QCOMPARE(occurrences(results.table(grid, model_->spec).text(), "\r\n"), 13U);
        QCOMPARE(occurrences(results.headTable(grid).text(), "\r\n"), 1 + 12 * rankedNeedleHeads);
    }

    void progressRisesToItsTotalAndAStopEndsTheRun() {
        const std::vector<NeedleCase> cases = NeedleGrid{{128, 256}}.cases();
        std::vector<double> shares;
        run(cases, {.progress = {[&](std::uint64_t done, std::uint64_t total) {
                        shares.push_back(1.0 * done / total);
                    }}});
        QVERIFY(std::ranges::is_sorted(shares) && shares.back() > 0.9);

        std::stop_source stop;
        int pauses = 0;
        const auto pause = [&] { ++pauses == 3 ? void(stop.request_stop()) : void(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 run(cases, {.progress = {.stop = stop.get_token()}, .pause = pause}));
        QCOMPARE(pauses, 3);
    }
};

LAMELLA_SUITE(NeedleTest);
#include "needle_test.moc"
