#include "operation_cases.h"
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
};

LAMELLA_SUITE(KernelsTest);
#include "kernels_test.moc"
