#include "operation_cases.h"
#include "seeded_model.h"
#include "session/session.h"
#include "support/suite.h"

using namespace lamella;

class KernelsTest : public QObject {
    Q_OBJECT

    static void check(const test::OperationCase& given) {
        QFETCH_GLOBAL(const QString, device);
        for (const bool exact : {true, false}) {
            // Scores take one path whatever the arithmetic, so one run of each is enough.
            test::OperationCase varied = given;
            varied.capturesScores = exact;
            test::checkCase(varied, {.device = device.toStdString(), .threads = 3, .exact = exact});
        }
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("device");
        for (const std::string& id : processorVariants()) {
            QTest::newRow(id.c_str()) << QString::fromStdString(id);
        }
    }

    void matchFloat64_data() {
        using enum DType;
        test::addOperationCases();
        QTest::newRow("more heads in a group than in a slice")
            << test::OperationCase{.spec = test::oneLayer(16, 16, {19, 1, 6}, 16, 40),
                                   .weightTypes = {BF16},
                                   .kvType = BF16,
                                   .prefills = {70}};
        QTest::newRow("several slabs and tiles of rows")
            << test::OperationCase{.spec = test::oneLayer(32, 1088, {1, 1, 32}, 16),
                                   .weightTypes = {BF16, Q8_0, BF16, Q4_0, BF16, BF16, BF16, BF16},
                                   .prefills = {401}};
        QTest::newRow("the widest head") << test::OperationCase{.spec = test::oneLayer(8, 8, {2, 1, 512}, 16),
                                                                .weightTypes = {F16},
                                                                .kvType = Q8_0,
                                                                .prefills = {35}};
    }

    void matchFloat64() {
        QFETCH(const test::OperationCase, given);
        check(given);
    }

    void aFewRowsAtOnceGetTheBitsThatEachGetsAlone() {
        using enum DType;
        QFETCH_GLOBAL(const QString, device);
        // Widths with a ragged end, and one on each side of where the order of the sums changes.
        for (const auto& [hidden, ffn, type] :
             {std::tuple(150U, 3100U, BF16), {70U, 3080U, F16}, {37U, 3090U, F32}, {64U, 96U, Q4_1}}) {
            const auto model = test::seededModel(test::oneLayer(hidden, ffn, {4, 2, 16}, 45), type);
            for (Weight& weight : model->weights) {
                weight.pairedHeadDim = weight.id.role == WeightRole::Query ? 16 : 0;
            }
            Session session(model, {.device = device.toStdString(), .threads = 2, .context = 64});
            const Tokens tokens = test::seededTokens(12, 45);
            Sequence alone;
            for (const TokenId token : tokens) {
                const std::span<const float> decoded = session.decode(alone, token);
                const std::vector<float> expected(decoded.begin(), decoded.end());
                Sequence together;
                LAMELLA_VERIFY_CLOSE(session.predict(together, alone.tokens()), expected, 0,
                                     "a short prompt");
            }
        }
    }
};

LAMELLA_SUITE(KernelsTest);
#include "kernels_test.moc"
