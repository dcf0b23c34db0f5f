#include "support/suite.h"

#include "analysis/patch_map.h"
#include "base/arithmetic.h"
#include "hub/hub.h"
#include "session/operation_timing.h"

#include <cmath>

using namespace lamella;

class PatchingTest : public QObject {
    Q_OBJECT

    Tokens promptWith(const std::string& room) const {
        const Message question{"user", "The red key opens the garden. The blue key opens the " + room +
                                           ". What does the blue key open?"};
        Tokens tokens = model_->chatPrompt(std::array{question}).ids;
        const Tokens begun = model_->tokenizer.encode("The blue key opens the");
        tokens.insert(tokens.end(), begun.begin(), begun.end());
        return tokens;
    }

    /// By a whole run with the patch as an edit, and nothing reused.
    float gapWith(const PatchCell& cell, Tap tap) {
        Sequence clean;
        std::vector<Probe> probes;
        for (std::uint32_t position = 0; position < task_.clean.size(); ++position) {
            if (cell.part == PatchPart::Heads || position == cell.column) {
                const Trace trace = session_->inspect(clean, task_.clean, position);
                const auto unit = cell.part == PatchPart::Heads ? std::optional(cell.column) : std::nullopt;
                const std::span<const float> values = trace.at(tap, cell.layer).row(unit.value_or(0));
                probes.push_back({.kind = ProbeKind::Replace,
                                  .at = {tap, cell.layer},
                                  .positions = {position, position + 1},
                                  .unit = unit,
                                  .values = {values.begin(), values.end()}});
            }
        }
        Sequence patched = Sequence().edited(probes);
        const std::span<const float> logits = session_->predict(patched, task_.corrupt);
        return logits[cell.outcome.target.id] - logits[cell.outcome.against.id];
    }

    std::shared_ptr<const Model> model_;
    std::optional<Session> session_;
    PatchTask task_;
    /// GCC 12 wrongly warns about a local one.
    std::stop_source stop_;

private slots:
    void initTestCase() {
        model_ = Model::open(locateModel("sample"));
        session_.emplace(model_, SessionOptions{.device = "cpu", .exact = true});
        task_ = {promptWith("cellar"), promptWith("library")};
    }

    void aSweepAgreesWithWholeRuns() {
        Patcher patcher(*session_, task_);
        QCOMPARE(model_->tokenizer.piece(patcher.clean().target.id), " cellar");
        QCOMPARE(model_->tokenizer.piece(patcher.clean().against.id), " library");
        constexpr std::array parts{PatchPart::Residual, PatchPart::Attention, PatchPart::FeedForward,
                                   PatchPart::Heads};
        constexpr std::array taps{Tap::ResidualIn, Tap::AttentionOut, Tap::FeedForwardOut, Tap::Mixed};
        PatchMaps maps;
        std::pair<std::uint64_t, std::uint64_t> reported;
        patcher.sweep(
            parts, [&](const std::vector<PatchCell>& cells) { addPatches(maps, cells, task_, model_->spec); },
            {.onAdvance = [&](std::uint64_t done, std::uint64_t total) {
                reported = {done, total};
            }});
        QCOMPARE(reported.first, reported.second);
        for (const PatchPart part : parts) {
            QVERIFY(maps.at(part).isComplete());
            const std::vector<PatchCell> cells = maps.at(part).strongest(SIZE_MAX);
            for (std::size_t index = 0; index < cells.size(); index += 1 + index / 2) {
                QVERIFY(std::abs(cells[index].outcome.gap -
                                 gapWith(cells[index], taps.at(static_cast<std::size_t>(part)))) < 2e-3F);
            }
        }
        // The embedding of the one word that differs is the whole difference.
        const PatchMap& residual = maps.at(PatchPart::Residual);
        QVERIFY(std::abs(residual.at(0, task_.firstDifference())->outcome.recovery - 1) < 1e-4F);
        QCOMPARE(residual.at(2, task_.firstDifference() - 1)->outcome.recovery, 0.0F);
        const std::string row =
            fmt::format(R"("residual",0,{},," cellar"," library",)", task_.firstDifference());
        QVERIFY(patchTable(maps, task_, model_->tokenizer).text().find(row) != std::string::npos);
    }

    void patchesOfSeveralLayersShareTheirPasses() {
        Patcher patcher(*session_, task_);
        const std::vector<OperationTiming> operations =
            session_->timed([&] { patcher.sweep(std::array{PatchPart::Heads}, [](const auto&) {}); });
        const ModelSpec& spec = model_->spec;
        QCOMPARE(std::ranges::count(operations, "logits", &OperationTiming::name),
                 ceilDiv(spec.layers * spec.heads, Session::batchRows));
    }

    void aSweepStopsWhenItIsCancelled() {
        int visits = 0;
        const auto visit = [&](const std::vector<PatchCell>&) { visits += stop_.request_stop() ? 1 : 100; };
        QVERIFY_THROWS_EXCEPTION(Cancelled, Patcher(*session_, task_)
                                                .sweep(std::array{PatchPart::Heads, PatchPart::Residual},
                                                       visit, {.stop = stop_.get_token()}));
        QCOMPARE(visits, 1);
    }

    void aTaskWithNoAnswerIsRefused() {
        LAMELLA_VERIFY_ERROR(Patcher(*session_, {task_.clean, {1, 2}}), "the corrupted one 2");
        LAMELLA_VERIFY_ERROR(Patcher(*session_, {task_.clean, task_.clean}), "are the same");
        LAMELLA_VERIFY_ERROR(Patcher(*session_, {task_.clean, task_.corrupt, 5, 5}), "same token");
        LAMELLA_VERIFY_ERROR(Patcher(*session_, {task_.clean, task_.corrupt, 5, 1024}), "no token 1024");

        // Two tokens that the corruption moves alike.
        Sequence sequence;
        const std::span<const float> seen = session_->predict(sequence, task_.clean);
        const std::vector<float> clean(seen.begin(), seen.end());
        const std::span<const float> corrupt = session_->predict(sequence, task_.corrupt);
        TokenId alike = 1;
        while (std::abs(clean.at(alike) - clean[0] - corrupt[alike] + corrupt[0]) > 0.005F) {
            ++alike;
        }
        LAMELLA_VERIFY_ERROR(Patcher(*session_, {task_.clean, task_.corrupt, alike, 0}),
                             "nothing to recover");
    }

    void anAnswerIsTheNextWord() {
        const Tokenizer& tokenizer = model_->tokenizer;
        for (const char* typed : {"cellar", " cellar", "cellar door", "\" cellar\""}) {
            QCOMPARE(answerToken(tokenizer, "It opens the", typed), tokenizer.find(" cellar"));
        }
        QCOMPARE(answerToken(tokenizer, "It opens the cellar", "."), tokenizer.find("."));
        QCOMPARE(answerToken(tokenizer, "It opens.", "\"x\""), tokenizer.find("x"));
        QVERIFY(!answerToken(tokenizer, "It opens the", ""));
    }
};

LAMELLA_SUITE(PatchingTest);
#include "patching_test.moc"
