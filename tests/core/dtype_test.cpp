#include "base/dtype.h"
#include "support/suite.h"

#include <QFloat16>

#include <array>
#include <cmath>

using namespace lamella;

class DTypeTest : public QObject {
    Q_OBJECT

private slots:
    void namesParseInAnyCase() {
        QVERIFY(parseDType("BF16") == DType::BF16);
        QVERIFY(parseDType("q8_0") == DType::Q8_0);
        QVERIFY(!parseDType("f1"));
    }

    void blocksAreWhole() {
        QCOMPARE(bytesOf(DType::Q8_0, 32), 34U);
        QCOMPARE(bytesOf(DType::Q8_0, 33), 68U);
        QCOMPARE(bytesOf(DType::BF16, 3), 6U);
    }

    void everyHalfDecodesAsQtDoes() {
        for (std::uint32_t bits = 0; bits <= 0xffff; ++bits) {
            const std::array stored{static_cast<std::uint16_t>(bits)};
            std::array<float, 1> ours{};
            decode(DType::F16, std::as_bytes(std::span(stored)), ours);
            float theirs = 0;
            qFloatFromFloat16(&theirs, reinterpret_cast<const qfloat16*>(stored.data()), 1);
            QVERIFY(ours[0] == theirs || (std::isnan(ours[0]) && std::isnan(theirs)));
        }
    }
};

LAMELLA_SUITE(DTypeTest);
#include "dtype_test.moc"
