#include "analysis/preference.h"
#include "analysis/scoring.h"
#include "hub/hub.h"
#include "support/suite.h"

#include <cmath>
#include <numbers>
#include <random>

using namespace lamella;

class PreferenceTest : public QObject {
    Q_OBJECT

    const ModelSetup sample_{Model::open(locateModel("sample")),
                             {.device = "cpu", .threads = 1, .exact = true}};
    const ModelSetup base_{Model::open(locateModel("sample-base")), sample_.options};
    const PreferenceInput input_{
        sample_.model->chatPrompt(std::vector<Message>{{"user", "Sort: pear, apple, fig"}}).ids,
        answerTokens(*sample_.model, "Here: apple, fig, pear."), answerTokens(*sample_.model, "Here: pear.")};

private slots:
    void theExampleLowersTheLossAndThePreferredAnswer() {
        const DpoTerms terms = DpoExample().terms();
        QVERIFY(terms.ratio.chosen < 0);
        QCOMPARE(terms.delta, std::log(4));
        QCOMPARE(terms.probability, 0.8);
        QCOMPARE(QString::number(terms.loss, 'f', 4), "0.2231");
    }

    void theLossHoldsAtAnyMargin() {
        QCOMPARE(dpoLoss(-5000), 5000.0);
        QCOMPARE(dpoLoss(50) / std::exp(-50), 1.0);
        std::mt19937 random(3);
        for (int round = 0; round < 500; ++round) {
            const double margin = std::uniform_real_distribution(-800.0, 800.0)(random);
            QVERIFY(std::abs(dpoLoss(-margin) - dpoLoss(margin) - margin) < 1e-9);
        }
        for (const double beta : {0.0, -1.0, 1001.0, std::nan("")}) {
            LAMELLA_VERIFY_ERROR(dpoTerms({}, {}, beta), "Beta must be above 0");
        }
    }

    void aModelAgainstItselfGivesLnTwo() {
        ModelPair pair({sample_, sample_}, input_.length(), Loading::Together);
        const DpoTerms terms = scorePreference(pair, input_).terms(0.1);
        QVERIFY(terms.delta == 0 && terms.policy.chosen > terms.policy.rejected);
        QCOMPARE(terms.loss, std::numbers::ln2);
    }

    void anAnswerScoresAsItDoesInTheWholeText() {
        ModelPair pair({sample_, base_}, input_.length(), Loading::InTurn);
        const Preference preference = scorePreference(pair, input_);
        Tokens whole = input_.prompt;
        whole.insert(whole.end(), input_.rejected.begin(), input_.rejected.end());
        Sequence fresh;
        const Score score = scoreTokens(pair.use(Side::Second).session, fresh, whole);
        const std::vector<double>& logs = preference.rejected.second.logProbabilities;
        QCOMPARE(logs.size(), input_.rejected.size());
        for (std::size_t index = 0; index < logs.size(); ++index) {
            QVERIFY(std::abs(logs[index] - score.logProbabilities[input_.prompt.size() - 1 + index]) < 1e-4);
        }
        QVERIFY(preference.terms(0.1).loss < std::numbers::ln2);
    }

    void anAnswerGetsOneEndOfTurnAndKeepsMarkupAsText() {
        Model model = *sample_.model;
        const TokenId end = model.endTokens.front();
        const Tokens tokens = answerTokens(model, "a" + model.tokenizer.displayPiece(end));
        QVERIFY(tokens.back() == end && std::ranges::count(tokens, end) == 1);
        QCOMPARE(answerTokens(model, ""), Tokens{end});
        // As in Llama 3, whose first end token ends a text and not a turn.
        model.endTokens.insert(model.endTokens.begin(), 999);
        QCOMPARE(endOfTurnToken(model), end);
        model.chatTemplate.reset();
        QCOMPARE(endOfTurnToken(model), 999U);
        model.endTokens.clear();
        LAMELLA_VERIFY_ERROR(endOfTurnToken(model), "names no end token");
    }

    void exportedTextNeverStartsAFormula() {
        CsvTable table({"text", "number"});
        for (const char* text : {"=1+1", " =A1", "+1", "-x", "@a", "\t=1", "a=\"b\",\nc", " ", ""}) {
            table.add({text, -1.5});
        }
        table.add({std::optional<int>(), true});
        QCOMPARE(table.text(),
                 "text,number\r\n\"'=1+1\",-1.5\r\n\"' =A1\",-1.5\r\n\"'+1\",-1.5\r\n"
                 "\"'-x\",-1.5\r\n\"'@a\",-1.5\r\n\"'\t=1\",-1.5\r\n\"a=\"\"b\"\",\nc\",-1.5\r\n"
                 "\" \",-1.5\r\n\"\",-1.5\r\n,true\r\n");
    }
};

LAMELLA_SUITE(PreferenceTest);
#include "preference_test.moc"
