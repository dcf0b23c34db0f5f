#include "operation_cases.h"
#include "rig.h"
#include "seeded_model.h"
#include "support/suite.h"

using namespace lamella;

class VariantsTest : public QObject {
    Q_OBJECT

    using enum DType;
    using enum DeviceKind;
    using enum KernelVariant;

    static void addCase(const char* name, test::OperationCase given) {
        given.capturesScores = false;
        QTest::newRow(name) << given;
    }

private slots:
    void integerDotsMatchFloat64_data() {
        QTest::addColumn<test::OperationCase>("given");
        addCase("K formats", {test::oneLayer(256, 512, {4, 1, 64}, 16),
                              {Q6_K, Q4_K, Q3_K, Q5_K, Q2_K, IQ4_XS, Q6_K, Q4_K},
                              F16,
                              Discrete,
                              {6}});
        addCase("formats of 32, with biases", {test::withEveryOption(test::oneLayer(96, 160, {3, 1, 32}, 19)),
                                               {Q5_1, Q4_0, Q4_1, Q5_0, IQ4_NL, Q5_1, Q8_0, Q5_0},
                                               F16,
                                               Discrete,
                                               {35}});
        addCase("large matrices, and a part of a second slab",
                {test::oneLayer(32, 4256, {1, 1, 32}, 2051), {Q8_0}, F16, Integrated, {70}});
    }

    void integerDotsMatchFloat64() {
        LAMELLA_NEEDS_VARIANT(IntegerDots);
        QFETCH(const test::OperationCase, given);
        test::checkCase(given, {.device = "vulkan", .without = {MatrixCores}});
    }

    void matrixCoresMatchFloat64_data() {
        QTest::addColumn<test::OperationCase>("given");
        addCase("odd widths", {test::withEveryOption(test::oneLayer(43, 173, {11, 1, 10}, 301)),
                               {BF16, F32, F16},
                               F16,
                               Integrated,
                               {140}});
        addCase(
            "quantised",
            {test::oneLayer(256, 512, {4, 1, 64}, 16), {Q6_K, Q4_K, Q3_K, Q5_0, Q8_0}, F16, Discrete, {70}});
        addCase("quantised, in large tiles",
                {test::oneLayer(32, 288, {2, 1, 16}, 16), {Q5_0}, F32, Integrated, {70}});
    }

    void matrixCoresMatchFloat64() {
        LAMELLA_NEEDS_VARIANT(MatrixCores);
        QFETCH(const test::OperationCase, given);
        test::checkCase(given, {.device = "vulkan", .without = {MatrixCores2}});
    }

    void attentionOnMatrixCoresMatchesFloat64_data() {
        QTest::addColumn<test::OperationCase>("given");
        addCase("large tiles, then slices",
                {test::oneLayer(16, 16, {6, 2, 32}, 16), {F16}, F16, Integrated, {300, 5}});
        addCase("wide heads, q8_0 cache",
                {test::oneLayer(16, 16, {2, 2, 128}, 16), {F16}, Q8_0, Discrete, {45}});
        addCase("window and hidden positions", {test::oneLayer(32, 24, {4, 2, 16}, 16, 170),
                                                {F16},
                                                F16,
                                                Discrete,
                                                {12, 230},
                                                test::editsOfEveryKind(32)});
    }

    void attentionOnMatrixCoresMatchesFloat64() {
        LAMELLA_NEEDS_VARIANT(MatrixCores);
        QFETCH(const test::OperationCase, given);
        test::checkCase(given, {.device = "vulkan", .without = {MatrixCores2}});
    }

    void attentionInRegistersMatchesFloat64_data() { attentionOnMatrixCoresMatchesFloat64_data(); }

    void attentionInRegistersMatchesFloat64() {
        LAMELLA_NEEDS_VARIANT(MatrixCores2);
        QFETCH(const test::OperationCase, given);
        test::checkCase(given, {.device = "vulkan"});
    }

    void theEnvironmentChoosesKernels() {
        const auto restore = qScopeGuard([] { qunsetenv("LAMELLA_KERNELS"); });
        qputenv("LAMELLA_KERNELS", " discrete  no-matrix-cores no-integer-dots");
        const auto backend = openBackend({.device = "vulkan"});
        QVERIFY(backend->device().kernelVariants.empty());
        QCOMPARE(backend->traits().prefillRows, traitsOf(Discrete).prefillRows);
        qputenv("LAMELLA_KERNELS", "no-matrix-core");
        LAMELLA_VERIFY_ERROR(openBackend({}), "unknown word \"no-matrix-core\"");
    }

    void exactArithmeticUsesNoVariant() {
        QVERIFY(openBackend({.device = "vulkan", .exact = true, .tunedFor = Discrete})
                    ->device()
                    .kernelVariants.empty());
    }
};

LAMELLA_SUITE(VariantsTest);
#include "variants_test.moc"
