#include "llama/forward.h"
#include "program/fusion.h"
#include "rig.h"
#include "seeded_model.h"
#include "support/suite.h"

using namespace lamella;

class PassesTest : public QObject {
    Q_OBJECT

    const std::shared_ptr<Model> model_ = test::seededModel(
        {.layers = 3, .hidden = 20, .ffn = 24, .heads = 4, .kvHeads = 2, .headDim = 8, .vocab = 40},
        DType::F32);

    Program program(PassKind kind, TapId captured, Range layers = {}) const {
        return fuse(
            recordForward(model_->spec, model_->weights, kind, std::vector<Probe>{{.at = captured}}, layers),
            DType::F32);
    }

    /// Runs one sequence's rows, and returns the captured tap of each, one after another.
    static std::vector<float> run(test::Rig& rig, const Program& program, std::span<const PassRow> rows,
                                  PageTable pages, std::span<const float> supplied = {}) {
        rig.run(program, {rows, {&pages, 1}, supplied});
        std::vector<float> values;
        for (std::uint32_t row = 0; row < rows.size(); ++row) {
            const std::span<const float> captured = rig.captured(program.captures.front().tensor, row, 0);
            values.insert(values.end(), captured.begin(), captured.end());
        }
        return values;
    }

    static BackendOptions backendOptions() {
        QFETCH_GLOBAL(const QString, device);
        return {.device = device.toStdString(), .exact = true};
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("device");
        QTest::newRow("vulkan") << "vulkan";
        QTest::newRow("cpu") << "cpu";
    }

    void layersRunInTwoPartsAsInOne() {
        test::Rig rig(model_, backendOptions(), DType::F32, 32);
        const auto pages = rig.newPages();
        const auto rows = rig.rowsFor(test::seededTokens(9, 40), 0, pages);
        const auto whole = run(rig, program(PassKind::Prefill, {Tap::Logits}), rows, pages);
        const auto residual =
            run(rig, program(PassKind::Prefill, {Tap::ResidualOut, 0}, {0, 1}), rows, pages);
        QVERIFY(run(rig, program(PassKind::Prefill, {Tap::Logits}, {1}), rows, pages, residual) == whole);
    }

    void onePassDecodesRowsOfDifferentSequences() {
        test::Rig rig(model_, backendOptions(), DType::F32, 64);
        const Program decode = program(PassKind::Decode, {Tap::Logits});
        const std::array pages{rig.newPages(), rig.newPages()};
        std::vector<PassRow> lastRows;
        std::vector<std::vector<float>> alone;
        for (const std::uint32_t sequence : {0U, 1U}) {
            const auto rows =
                rig.rowsFor(test::seededTokens(5 + 40 * sequence, 40, sequence), 0, pages.at(sequence));
            run(rig, program(PassKind::Prefill, {Tap::Logits}), rows, pages.at(sequence));
            alone.push_back(run(rig, decode, {&rows.back(), 1}, pages.at(sequence)));
            lastRows.push_back(rows.back());
            lastRows.back().sequence = sequence;
        }
        const std::array<PageTable, 2> tables{pages[0], pages[1]};
        rig.run(decode, {.rows = lastRows, .sequences = tables});
        for (const std::uint32_t row : {0U, 1U}) {
            LAMELLA_VERIFY_CLOSE(rig.captured(decode.captures.front().tensor, row, 0), alone[row], 0,
                                 "a row's logits");
        }
    }

    void aRowWithItsOwnPageLeavesTheCacheByteForByte() {
        test::Rig rig(model_, backendOptions(), DType::F32, 32);
        const auto pages = rig.newPages();
        const auto spare = rig.newPages();
        const auto rows = rig.rowsFor(test::seededTokens(20, 40), 0, pages);
        run(rig, program(PassKind::Prefill, {Tap::Logits}), rows, pages);
        const std::vector<std::byte> before = rig.read(pages);
        const PassRow other{.token = (rows[7].token + 1) % 40, .position = 7, .ownPage = spare.front().get()};
        run(rig, program(PassKind::Decode, {Tap::Logits}), {&other, 1}, pages);
        QVERIFY(rig.read(pages) == before);
    }
};

LAMELLA_SUITE(PassesTest);
#include "passes_test.moc"
